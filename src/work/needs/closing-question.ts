// Finds the question, if any, with which an agent's reply ends its turn. No host marks one, so it is read from
// the text. A question far from the end is the agent's own reasoning, or has been answered by what follows.

/** Only the reply's end is read, so that a long one costs no more than a short one. */
const READ_CHARS_MAX = 4000;
/** How many lines of prose are searched, counted from the end. Options in a list between them are free. */
const CLOSING_LINES = 3;

const FENCE = /^\s*(```|~~~)/;
/** Headings, quotations and tables are not said to the person. */
const NOT_SAID = /^\s*(#{1,6} |>|\||[-*_]{3,}\s*$)/;
const LIST_MARKER = /^\s*(?:[-*+•]|\(?(?:\d{1,2}|[A-Za-z])[.)])\s+/;
const SENTENCE_END = /(?<=[.!?]\)?)\s+(?![a-z])|(?<=[。！？])/;
/** A question mark in code or in quotes is not the end of the agent's own sentence. */
const ASKS = /[?？؟]\)?$/;
const TO_THE_PERSON = /\b(you|your|I|me|we|us|should|shall|which|prefer|want|ok|okay|proceed)\b/i;
/** Requests for an answer that have no question mark. "Let me know if…" only offers, and is not among them. */
const REQUESTS =
  /^(please (confirm|choose|pick|clarify|provide|specify|advise|tell me)|(please )?(let me know|tell me) (which|whether|how you|what you)|I need (you to|your (input|decision|approval|confirmation))|(I'm |I am )?(waiting for|awaiting) your)\b/i;
const COURTESY =
  /\b(anything else|any (other |further |more )?questions|what else can I|(how|what) (can|may) I help)\b/i;

export function closingQuestion(reply: string): string | undefined {
  const lines = closingLines(reply);
  const sentences = lines.flatMap(({ text, isItem }) =>
    text.split(SENTENCE_END).map((sentence) => ({ text: sentence.trim(), isItem })),
  );
  const lastProse = sentences.findLast(({ isItem }) => !isItem);
  const questions = sentences.filter((sentence) => {
    const { text } = sentence;
    if (COURTESY.test(text)) return false;
    // A question that prose follows may be rhetorical, as in "Why did it fail? The cache was old."
    const isClosing = sentence === lastProse || sentence === sentences.at(-1);
    return ASKS.test(text) ? isClosing || TO_THE_PERSON.test(text) : REQUESTS.test(text);
  });
  return questions.map(({ text }) => text).join(" ") || undefined;
}

/** The reply's last lines of prose, with the list items among them, and without Markdown's markers. */
function closingLines(reply: string): { text: string; isItem: boolean }[] {
  const found: { text: string; isItem: boolean }[] = [];
  let [proseLines, isInCode] = [0, false];
  for (const line of reply.slice(-READ_CHARS_MAX).split("\n").reverse()) {
    if (FENCE.test(line)) isInCode = !isInCode;
    else if (!isInCode && line.trim() && !NOT_SAID.test(line)) {
      const plain = line.replace(/\*\*|__/g, "");
      const isItem = LIST_MARKER.test(plain) || /^\s/.test(plain);
      found.unshift({ text: plain.replace(LIST_MARKER, "").trim(), isItem });
      if (!isItem && ++proseLines === CLOSING_LINES) break;
    }
  }
  return found;
}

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
/** Matches a span of code, which is kept as it is, or text in bold. */
const CODE_OR_BOLD = /(`[^`]*`)|(?<![\w/*])\*\*([^*]+)\*\*/g;
/** A question mark in code, quotes or brackets is not the end of the agent's own sentence. */
const ASKS = /[?？؟]$/;
const TO_THE_PERSON = /\b(you|your|I|me|we|us|should|shall|which|prefer|want|ok|okay|proceed)\b/i;
/** Requests for an answer that have no question mark. "Let me know if…" only offers, and is not among them. */
const REQUESTS = [
  /\bplease (confirm|choose|pick|clarify|provide|share|send|paste|specify|advise|approve|decide|tell)\b/i,
  /^(confirm|choose|pick|reply with)\b/i,
  /\b(let me know|tell me) (which|whether|how|what|when|once|where)\b/i,
  /\bI need (you to|your)\b|\b(waiting for|awaiting) your\b/i,
];
const COURTESY =
  /\b(anything else|any (other |further |more )?questions|what else can I|(how|what) (can|may) I help)\b/i;

interface Piece {
  text: string;
  isItem: boolean;
}

/** Returns the reply's closing questions as one line, with the options that a list after them gives. */
export function closingQuestion(reply: string): string | undefined {
  const sentences = closingLines(reply).flatMap(({ text, isItem }) =>
    text.split(SENTENCE_END).map((sentence, index, all) => ({
      text: sentence.trim(),
      isItem,
      endsItem: isItem && index === all.length - 1,
    })),
  );
  const lastProse = sentences.findLast(({ isItem }) => !isItem);
  const questions = sentences.filter((sentence) => {
    const { text, isItem } = sentence;
    if (COURTESY.test(text)) return false;
    if (!ASKS.test(text)) return !isItem && REQUESTS.some((request) => request.test(text));
    // A question that its own answer follows is rhetorical, as in "Why did it fail? The cache was old."
    return sentence === lastProse || sentence.endsItem || TO_THE_PERSON.test(text);
  });
  const last = questions.at(-1);
  if (!last) return undefined;
  const options = last.isItem ? [] : itemsAtStart(sentences.slice(sentences.indexOf(last) + 1));
  return [questions.map(({ text }) => text).join(" "), ...options].join(" | ");
}

function itemsAtStart(pieces: readonly Piece[]): string[] {
  const end = pieces.findIndex(({ isItem }) => !isItem);
  return pieces.slice(0, end < 0 ? undefined : end).map(({ text }) => text);
}

/** The reply's last lines of prose, with the list items among them, and without Markdown's markers. */
function closingLines(reply: string): Piece[] {
  const found: Piece[] = [];
  let [proseLines, isInCode] = [0, false];
  for (const line of reply.slice(-READ_CHARS_MAX).split("\n").reverse()) {
    if (FENCE.test(line)) isInCode = !isInCode;
    else if (!isInCode && line.trim() && !NOT_SAID.test(line)) {
      const plain = line.replace(CODE_OR_BOLD, "$1$2");
      const isItem = LIST_MARKER.test(plain) || /^\s/.test(plain);
      found.unshift({ text: plain.replace(LIST_MARKER, "").trim(), isItem });
      if (!isItem && ++proseLines === CLOSING_LINES) break;
    }
  }
  return found;
}

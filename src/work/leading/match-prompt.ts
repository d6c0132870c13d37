// Decides whether a prompt plainly asks for one of the listed tasks. A wrong match points an agent to work that
// nobody gave it, so a doubtful one counts as none.
import { stemsOf } from "../../core/search/stems.ts";

/** A prompt states its request first. What follows is often a pasted log, which has any words by chance. */
const PROMPT_CHARS_MAX = 2000;
/** A task's id on the board, its id in a Spec Kit plan, or its issue's number. */
const REFERENCE = /\bT-(\d{1,6})\b|\b(T\d{3,6})\b|(?<!\w)#(\d{1,7})\b/gi;
const SENTENCE_END = /(?<=[.!?])\s+|\n/;
/** A sentence that asks about something, where "Can you add…?" asks for it. */
const ENQUIRY = /^(?!(can|could|would|will|please|let)\b).*\?$|^(why|what|how|explain|review)\b/i;
/** The words with which requests and titles begin. They say that there is work, and not which. */
const LEAD_IN = new Set(
  stemsOf(`add implement create build make write fix update set up support please start take work need want
    let go ahead now next new task`),
);
/** The share of words that must match. Of up to three words, that is all. */
const SHARE_MIN = 0.75;
/** A title's words must stand together in the prompt: within this many times their own number. */
const SPREAD_MAX = 2;
/** A request may be shorter than a title, but must have at least these first words of it. */
const HEAD_WORDS = 2;

export interface ListedTask {
  number: number;
  title: string;
  issue: string | null;
}

/** Returns the tasks that the prompt names by an id, or else the one whose title it matches best. */
export function tasksAskedFor(prompt: string, tasks: readonly ListedTask[]): ListedTask[] {
  const text = prompt.slice(0, PROMPT_CHARS_MAX);
  const named = new Set([...text.matchAll(REFERENCE)].flatMap((reference) => taskNamed(reference, tasks)));
  if (named.size > 0) return [...named];

  const sentences = text
    .split(SENTENCE_END)
    .filter((sentence) => sentence.trim() && !ENQUIRY.test(sentence.trim()));
  const [words, first] = [wordsOf(sentences.join(" ")), wordsOf(sentences[0] ?? "")];
  const request = LEAD_IN.has(first[0] ?? "") ? subjectOf(first) : [];
  const scored = tasks.map((task) => {
    const title = subjectOf(wordsOf(task.title));
    const found = Math.max(wordsRepeated(title, words), wordsOfShortForm(title, request));
    // The more words match the better, and among equals the title that has fewer others.
    return { task, score: found && found + found / title.length };
  });
  const [best, second] = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return best && best.score !== second?.score ? [best.task] : [];
}

/** Each Spec Kit plan has a T001, so an id that several tasks share names none. */
function taskNamed(
  [, number, planId, issueNumber]: RegExpMatchArray,
  tasks: readonly ListedTask[],
): ListedTask[] {
  const found = tasks.filter(({ number: own, issue }) => {
    if (number) return own === Number(number);
    return planId
      ? issue?.startsWith(`${planId.toUpperCase()} `)
      : /[#/](\d+)$/.exec(issue ?? "")?.[1] === issueNumber;
  });
  return found.length === 1 ? found : [];
}

/** Compounds are split, so that "rate-limit" in a title matches "rate limit" in a prompt. */
function wordsOf(text: string): string[] {
  return stemsOf(text.replace(/[-_/.]/g, " "));
}

/** The words after the lead-in, each once. */
function subjectOf(words: readonly string[]): string[] {
  const start = words.findIndex((word) => !LEAD_IN.has(word));
  return start < 0 ? [] : [...new Set(words.slice(start))];
}

/** How many of the title's words the prompt repeats, close together. 0 if that is too few. */
function wordsRepeated(title: readonly string[], prompt: readonly string[]): number {
  // One word, as in "Refunds", turns up in many prompts. It counts only if the prompt says nothing else.
  if (title.length <= 1) return Number(title.length === 1 && subjectOf(prompt).join() === title[0]);
  if (countIn(title, prompt) === 0) return 0;
  const stretches = prompt.map((_, start) => prompt.slice(start, start + title.length * SPREAD_MAX));
  return Math.max(...stretches.map((stretch) => countIn(title, stretch)));
}

/**
 * People shorten a title, as with "Create the User model" for "Create User model in src/models/user.py". Such a
 * request has the title's first words, and hardly any of its own.
 */
function wordsOfShortForm(title: readonly string[], request: readonly string[]): number {
  const hasHead =
    title.length > HEAD_WORDS && title.slice(0, HEAD_WORDS).every((word) => request.includes(word));
  return hasHead ? countIn(request, title) : 0;
}

/** How many of `words` are among `others`, or 0 if that is less than `SHARE_MIN` of them. */
function countIn(words: readonly string[], others: readonly string[]): number {
  const found = words.filter((word) => others.includes(word)).length;
  return found >= words.length * SHARE_MIN ? found : 0;
}

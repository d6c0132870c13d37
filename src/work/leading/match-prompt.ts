// Decides whether a prompt plainly asks for one of the listed tasks. A wrong match sends an agent to claim
// work that nobody gave it, so a doubtful one counts as none.
import { stemsOf } from "../../core/search/stems.ts";

/** A prompt states its request first. What follows is often a pasted log, which has any words by chance. */
const PROMPT_CHARS_MAX = 2000;
const TASK_ID = /\bT-(\d{1,6})\b/gi;
/** Words that any request has, and that say nothing about which task is meant. */
const GENERIC = new Set(
  stemsOf(
    "add implement create build make write fix update support please task work start take next new go ahead now let up",
  ),
);
/** Of a long title, this share of the words is enough. A title of up to three words must be there in full. */
const SHARE_MIN = 0.75;
/** The title's words must stand together: at most this many other words for each of them may come between. */
const GAP_WORDS = 1;

interface Listed {
  number: number;
  title: string;
}

/** Returns the task that the prompt names by its id, or else the one whose title it repeats best. */
export function taskAskedFor<T extends Listed>(prompt: string, tasks: readonly T[]): T | undefined {
  const text = prompt.slice(0, PROMPT_CHARS_MAX);
  const numbers = [...text.matchAll(TASK_ID)].map(([, number]) => Number(number));
  if (numbers.length > 0)
    return numbers.map((number) => tasks.find((task) => task.number === number)).find(Boolean);
  const words = tellingWords(text);
  const scored = tasks.map((task) => ({
    task,
    score: scoreOf([...new Set(tellingWords(task.title))], words),
  }));
  const [best, second] = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return best && best.score !== second?.score ? best.task : undefined;
}

/** Compounds are split, so that "rate-limit" in a title matches "rate limit" in a prompt. */
function tellingWords(text: string): string[] {
  return stemsOf(text.replace(/[-_/.]/g, " ")).filter((word) => !GENERIC.has(word));
}

/** 0 for no match. Otherwise the more words match the higher, and a whole title is above part of another. */
function scoreOf(title: readonly string[], prompt: readonly string[]): number {
  // One word, as in "Refunds", turns up in many prompts. It counts only if the prompt says nothing else.
  if (title.length <= 1) return Number(title.length === 1 && prompt.length === 1 && prompt[0] === title[0]);
  const needed = Math.ceil(title.length * SHARE_MIN);
  if (title.filter((word) => prompt.includes(word)).length < needed) return 0;
  const span = title.length * (1 + GAP_WORDS);
  const counts = prompt.map((_, start) => {
    const stretch = prompt.slice(start, start + span);
    return title.filter((word) => stretch.includes(word)).length;
  });
  const found = Math.max(...counts);
  return found >= needed ? found + found / title.length : 0;
}

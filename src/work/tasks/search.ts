// Finds tasks by their id, or by words of their title and issue in any order.
import { type Task, taskLabel } from "../../../coord/tasks/task.ts";
import { termsOf, wordsOf } from "../../core/search/tokens.ts";
import { correctedQueries, correctionsOf, type Typo, wordsPresentIn } from "../../core/search/typos.ts";

export interface FoundTasks {
  /** The exact ones, and then the others in the order in which they were given. */
  tasks: Task[];
  /** Those whose id or whole title is the query. */
  exact: ReadonlySet<Task>;
  /** The corrections that were made, because no task has the words as they were typed. */
  typos: Typo[];
}

interface TaskSearchOptions {
  /** Whether the query may also begin inside a word, so that "port" finds "import". */
  isInsideWords?: boolean;
  forgivesTypos?: boolean;
}

const TASK_ID = /^T-?(\d{1,9})$/i;

const fold = (text: string): string => text.normalize("NFKC").toLowerCase();
const textOf = ({ number, title, issue }: Task): string => `${taskLabel(number)} ${title}\n${issue ?? ""}`;

export function searchTasks(
  tasks: readonly Task[],
  query: string,
  { isInsideWords = false, forgivesTypos = true }: TaskSearchOptions,
): FoundTasks {
  const phrase = fold(query.trim());
  const id = Number(TASK_ID.exec(phrase)?.[1]);
  const exact = new Set(tasks.filter(({ number, title }) => number === id || fold(title) === phrase));
  const hasWords = matcherFor(query);
  const matches = (task: Task): boolean =>
    hasWords(task) || (isInsideWords && fold(textOf(task)).includes(phrase));
  // An id is not the start of a longer one: T-100 does not ask for T-1000.
  const mentionsId = (task: Task): boolean => task.filedAs === id || termsOf(textOf(task)).has(phrase);
  const others = tasks.filter((task) => !exact.has(task) && (Number.isNaN(id) ? matches : mentionsId)(task));
  const asTyped = { tasks: [...exact, ...others], exact, typos: [] };
  if (asTyped.tasks.length > 0 || tasks.length === 0 || !forgivesTypos) return asTyped;

  const readings = correctedQueries(query, correctionsOf(query, wordsPresentIn(tasks.map(textOf))))
    .map(({ text, typos }) => ({ typos, found: tasks.filter(matcherFor(text)) }))
    .filter(({ found }) => found.length > 0);
  const found = new Set(readings.flatMap((reading) => reading.found));
  return { tasks: [...found], exact, typos: readings.flatMap(({ typos }) => typos) };
}

/** Gives a test of whether each word of the query begins a word of a task, or a part of one. */
function matcherFor(query: string): (task: Task) => boolean {
  const words = wordsOf(query);
  return (task) => {
    const plain = fold(textOf(task));
    // Most tasks fail this test, which is much quicker than splitting them into words.
    if (words.length === 0 || !words.every((word) => plain.includes(word))) return false;
    const terms = [...termsOf(textOf(task))];
    // A path, or a word of a script without spaces, may begin anywhere.
    return words.every(
      (word) =>
        /[-./\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(word) ||
        terms.some((term) => term.startsWith(word)),
    );
  };
}

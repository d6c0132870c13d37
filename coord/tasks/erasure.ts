// What is left of a task when its text is erased. Boards, the team's list and a restore all use these functions,
// so each arrives at the same stub. A task is never deleted, since its number and its dependents must stay.
import { type Task, taskLabel } from "./task.ts";

/** Stands in for a title or a reason that `waysign forget` has erased everywhere. */
export const FORGOTTEN = "(forgotten)";
/** Stands in for one that retention has erased from the team's list. A board that has the text keeps it. */
export const EXPIRED = "(expired)";

export type Mark = typeof FORGOTTEN | typeof EXPIRED;

/** What one `waysign forget` has erased of the tasks. It is a stored format, and holds no erased text. */
export interface Erasure {
  id: string;
  /** The uids of the tasks that are forgotten as a whole, and take no text ever again. */
  taskIds: string[];
  /** Single lines, each by its `lineKey`. A title or a description goes with the line that wrote it. */
  lineIds: string[];
  planIds: string[];
  /** Posts and mail. */
  messageIds: string[];
  /** Set if a board must also erase what it had written then, and has yet to send. */
  span?: Span;
}

/** Without any condition it covers everything. */
export interface Span {
  /** A machine's name. */
  host?: string;
  since?: string;
  /** The end of the period, which is exclusive. */
  until?: string;
}

export function isInSpan({ host, since, until }: Span, machine: string, atMs: number): boolean {
  return (
    (!host || host.toLowerCase() === machine.toLowerCase()) &&
    (!since || atMs >= Date.parse(since)) &&
    (!until || atMs < Date.parse(until))
  );
}

/** The ids of all erasures so far. */
export interface Forgotten {
  has(id: string): boolean;
  /** Whether the task, or any of its lines, is forgotten. */
  touches(taskUid: string): boolean;
}

export const lineKey = (taskUid: string, lineId: string): string => `${taskUid}:${lineId}`;

/** The task of a task's uid or of a `lineKey`. */
export const taskOfKey = (key: string): string => key.split(":", 1)[0] ?? key;

export const touchedUids = ({ taskIds, lineIds }: Pick<Erasure, "taskIds" | "lineIds">): string[] => [
  ...new Set([...taskIds, ...lineIds.map(taskOfKey)]),
];

export const isLineForgotten = (forgotten: Forgotten, taskUid: string, { id }: LineTexts): boolean =>
  forgotten.has(taskUid) || forgotten.has(lineKey(taskUid, id));

// These are the parts of a task's fields, of a log line and of a plan that erasing concerns.
interface Texts {
  title: string;
  description: string;
  issue: string | null;
}

interface LineTexts {
  id: string;
  kind: string;
  edit: Partial<Texts> | null;
  reason: string;
}

interface PlanTexts {
  title: string | null;
  tasks: { uid: string; snapshot: unknown }[];
}

const TEXTS = ["title", "description", "issue"] as const;

/** Erases those of the texts that `fields` has and `isErased` picks. */
export function erasedFields<Fields extends Partial<Texts>>(
  fields: Fields,
  mark: Mark,
  isErased: (name: keyof Texts) => boolean = () => true,
): Fields {
  const stubs = { title: fields.title === FORGOTTEN ? FORGOTTEN : mark, description: "", issue: null };
  const names = TEXTS.filter((name) => name in fields && isErased(name));
  return { ...fields, ...Object.fromEntries(names.map((name) => [name, stubs[name]])) };
}

/** Keeps who did what and when, so the log replays as before. */
export function erasedLine<Line extends LineTexts>(line: Line, mark: Mark): Line {
  return {
    ...line,
    worktree: null,
    branch: null,
    uncommitted: [],
    edit: line.edit && erasedFields(line.edit, mark),
    reason: line.reason === FORGOTTEN ? FORGOTTEN : mark,
  };
}

type HeadTexts = Pick<Task, "uid" | "number" | "filedAs" | "fileName"> & { fields: Texts };

/** A file's name without any word of the title. */
export const wordlessFileName = ({ uid, number, filedAs }: HeadTexts): string =>
  `${taskLabel(filedAs ?? number)}-${uid}.md`;

/** Erases a task's forgotten lines, and each text that one of them was the last to write. `log` is in order. */
export function erasedTask<Head extends HeadTexts, Line extends LineTexts>(
  head: Head,
  log: readonly Line[],
  forgotten: Forgotten,
  mark: Mark = FORGOTTEN,
): { head: Head; log: Line[] } {
  const isErased = (line: Line | undefined): boolean =>
    line ? isLineForgotten(forgotten, head.uid, line) : forgotten.has(head.uid);
  const added = log.find(({ kind }) => kind === "added");
  const fields = erasedFields(head.fields, mark, (name) =>
    isErased(log.findLast(({ edit }) => edit && name in edit) ?? added),
  );
  return {
    head: { ...head, fields, fileName: isErased(added) ? wordlessFileName(head) : head.fileName },
    log: log.map((line) => (isErased(line) ? erasedLine(line, mark) : line)),
  };
}

export const DIGEST_PREFIX = "erased:";
const DIGEST_DIGITS = 16;

export const isDigest = (text: string): boolean => text.startsWith(DIGEST_PREFIX);

/** What a plan's entry keeps of an erased text. By it an import knows the task, and does not add it again. */
export function digestOf(text: string): string {
  if (isDigest(text)) return text;
  // Hooks load this file, and would pay milliseconds for an import of node:crypto.
  const digest = process.getBuiltinModule("node:crypto").hash("sha256", text);
  return DIGEST_PREFIX + digest.slice(0, DIGEST_DIGITS);
}

/** Erases the entries of the tasks that `isErased` picks, and with the last of them the plan's title. */
export function erasedPlan<Plan extends PlanTexts>(plan: Plan, isErased: (taskUid: string) => boolean): Plan {
  const erased = new Set(plan.tasks.filter(({ uid }) => isErased(uid)));
  if (erased.size === 0) return plan;
  const tasks = plan.tasks.map((entry) => {
    if (!erased.has(entry)) return entry;
    const snapshot = entry.snapshot as { title: string; issue?: string | null };
    const { title, issue } = snapshot;
    return {
      ...entry,
      snapshot: { ...snapshot, title: digestOf(title), ...(issue && { issue: digestOf(issue) }) },
    };
  });
  return { ...plan, tasks, title: erased.size === tasks.length ? null : plan.title };
}

/** A shorter title, such as "Tests", is too likely to occur by chance. It counts only in quotation marks. */
const TELLING_TITLE_CHARS_MIN = 10;

/** A task whose title is being erased, with that title. */
export interface Untitled extends Pick<Task, "uid" | "number" | "title"> {
  isWhole: boolean;
}

/**
 * Gives a test for whether a post or a message goes with these tasks. It does if it was sent with one, quotes
 * its title, or has the label of one that is forgotten as a whole.
 */
export function isAboutAny(
  tasks: readonly Untitled[],
): (message: { text: string; taskUid: string | null }) => boolean {
  const uids = new Set(tasks.map(({ uid }) => uid));
  const labels = new Set(tasks.flatMap(({ number, isWhole }) => (isWhole ? taskLabel(number) : [])));
  const quotes = tasks
    .filter(({ title }) => title !== FORGOTTEN && title !== EXPIRED)
    .map(({ title }) => (title.length < TELLING_TITLE_CHARS_MIN ? JSON.stringify(title) : title));
  return ({ text, taskUid }) =>
    uids.has(taskUid ?? "") ||
    (text.match(/\bT-\d+\b/g) ?? []).some((label) => labels.has(label)) ||
    quotes.some((quote) => text.includes(quote));
}

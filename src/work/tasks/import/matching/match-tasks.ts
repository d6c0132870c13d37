// Decides which task on the board each of a plan's tasks is.
import type { Task } from "../../../../../coord/tasks/task.ts";
import { groupedBy } from "../../../../core/groups.ts";
import { slug } from "../../../../core/text/text.ts";
import { TITLE_CHARS_MAX } from "../../limits.ts";
import { unnumbered } from "../outline-number.ts";
import { FORMATS, isClosed, type Plan, type PlanTask } from "../plan.ts";
import type { KnownPlan, Snapshot } from "../snapshot.ts";

export interface BoardTasks {
  byUid: ReadonlyMap<string, Task>;
  /** Those that no plan has: they were added by hand, or came in task files. */
  unplanned: readonly Task[];
}

/** Returns the uid of each task that the board already has. The surest signs are tried first. */
export function matchTasks(
  { format, tasks }: Pick<Plan, "format" | "tasks">,
  { snapshots }: KnownPlan,
  board: BoardTasks,
): Map<PlanTask, string> {
  const { isTracker, reusesIds } = FORMATS[format];
  const matches = new Matches(tasks);
  function byKey(keyOf: (task: PlanTask | Snapshot) => string | undefined, accepts?: Acceptance): void {
    const candidates = [...snapshots].map(([uid, snapshot]): Candidate => [uid, keyOf(snapshot)]);
    matches.pair(keyOf, candidates, accepts);
  }
  const isSimilar: Acceptance = (task, uid) => areSimilar(task.title, snapshots.get(uid)?.title ?? "");
  // If new work were taken for a task that is done, nobody would ever do it.
  const hidesNoWork: Acceptance = (task, uid) =>
    isClosed(task.status) || board.byUid.get(uid)?.status !== "done";
  const keepsItsId: Acceptance = (task, uid) => !reusesIds || hidesNoWork(task, uid) || isSimilar(task, uid);

  byKey(({ id, title }) => `${id}\n${title}`);
  // In a file, titles come before ids, since inserting one task renumbers those after it.
  if (!isTracker) byKey(({ tag, title }) => `${tag}\n${title}`);
  if (format === "markdown") byKey(({ title }) => unnumbered(title));
  byKey(({ id }) => id, keepsItsId);

  const unplanned = board.unplanned.map(({ uid, title }): Candidate => [uid, title]);
  matches.pair(({ fullTitle }) => fullTitle, unplanned);
  // A tracker's issue may well have the title of something that was finished long ago.
  const isSameWork: Acceptance = (task, uid) =>
    !isTracker || hidesNoWork(task, uid) || board.byUid.get(uid)?.issue === task.issue;
  matches.pair(({ title }) => title, unplanned, isSameWork);

  // A task without an id has been reworded if a similar one was in its place.
  const placeNow = placesOf(tasks, (task) => matches.uids.get(task));
  const placeBefore = placesOf([...snapshots.keys()], (uid) => (matches.taken.has(uid) ? uid : undefined));
  matches.pair(
    (task) => (task.id ? undefined : placeNow.get(task)),
    [...placeBefore],
    (task, uid) => isSimilar(task, uid) && hidesNoWork(task, uid),
  );
  return matches.uids;
}

type Candidate = [uid: string, key: string | undefined];
type Acceptance = (task: PlanTask, uid: string) => boolean;

class Matches {
  readonly uids = new Map<PlanTask, string>();
  readonly taken = new Set<string>();
  readonly #tasks: readonly PlanTask[];

  constructor(tasks: readonly PlanTask[]) {
    this.#tasks = tasks;
  }

  /** Pairs the tasks and the candidates that are still free by their keys. Repeated keys pair in order. */
  pair(
    keyOf: (task: PlanTask) => string | undefined,
    candidates: readonly Candidate[],
    accepts?: Acceptance,
  ): void {
    const free = groupedBy(candidates.toReversed(), ([uid, key]) => (this.taken.has(uid) ? undefined : key));
    for (const task of this.#tasks) {
      const key = this.uids.has(task) ? undefined : keyOf(task);
      const uid = key && free.get(key)?.pop()?.[0];
      if (!uid || accepts?.(task, uid) === false) continue;
      this.uids.set(task, uid);
      this.taken.add(uid);
    }
  }
}

/** Says where each unmatched item is: after which matched one. */
function placesOf<Item>(
  items: readonly Item[],
  matchOf: (item: Item) => string | undefined,
): Map<Item, string> {
  const places = new Map<Item, string>();
  let place = "start";
  for (const item of items) {
    const match = matchOf(item);
    if (match) place = match;
    else places.set(item, place);
  }
  return places;
}

/** Whether most words of the shorter title are in the other. */
function areSimilar(one: string, other: string): boolean {
  const wordsOf = (title: string): Set<string> =>
    new Set(slug(unnumbered(title), TITLE_CHARS_MAX).split("-"));
  const [words, otherWords] = [wordsOf(one), wordsOf(other)];
  return [...words].filter((word) => otherWords.has(word)).length * 2 > Math.min(words.size, otherWords.size);
}

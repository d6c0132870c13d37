// Works out what each task of a plan waits for: what the plan states, and what its nesting and phases imply.
import { batchesOf } from "../../../../core/batches.ts";
import { groupedBy } from "../../../../core/groups.ts";
import { clip } from "../../../../core/text/text.ts";
import { LINKED_PHASE_TASKS_MAX, PREREQUISITES_MAX, TITLE_CHARS_MAX } from "../../limits.ts";
import { isClosed, type Phase, type PlanTask, prerequisiteCounter, type Skipped } from "../plan.ts";
import { cycleTest } from "./cycles.ts";

/** Leaves room in a checkpoint's title for the words around the name of what it checks. */
const CHECKED_CHARS_MAX = TITLE_CHARS_MAX - 50;
/** How far up a task looks for prerequisites. It needs a bound, since two may be each other's parent. */
const INHERITED_LEVELS_MAX = 10;

export interface OrderedTasks {
  /** Each task with those that it waits for, without a cycle. Checkpoints follow the plan's own tasks. */
  needs: Map<PlanTask, Set<PlanTask>>;
  skipped: Skipped[];
}

export function orderTasks(tasks: readonly PlanTask[]): OrderedTasks {
  const graph = new TaskGraph(tasks);
  const skipped: Skipped[] = [];
  const skip = (task: PlanTask, id: string, why: string): void =>
    void skipped.push({ what: `${nameOf(task)} after ${id}`, why });
  // If two tasks have one id, it names the first.
  const byId = new Map(tasks.toReversed().map((task) => [task.id, task]));

  const stated = new Map<PlanTask, Set<PlanTask>>();
  for (const task of tasks) {
    const ids = [...new Set(task.after)];
    stated.set(task, new Set(ids.flatMap((id) => byId.get(id) ?? [])));
    graph.link(task, stated.get(task));
    for (const id of ids)
      if (!byId.has(id) && !isClosed(task.status)) skip(task, id, `the plan has no ${id}`);
  }
  linkParts(graph, stated, ({ parentId, parentIndex = -1 }) =>
    parentId ? byId.get(parentId) : tasks[parentIndex],
  );
  linkPhases(graph, tasks);

  // What the plan only implies gives way first. In a cycle that is left, some task waits for itself or for a
  // later one, and that link goes.
  graph.unlinkOnCycles((task, need) => !stated.get(task)?.has(need));
  const positions = new Map(tasks.map((task, index) => [task, index]));
  const isForward = (task: PlanTask, need: PlanTask): boolean =>
    (positions.get(need) ?? 0) >= (positions.get(task) ?? 0);
  for (const [task, need] of graph.unlinkOnCycles(isForward))
    skip(task, nameOf(need), "that would make a cycle");

  graph.gatherLongLists();
  return { needs: graph.needs, skipped };
}

const nameOf = ({ id, title }: PlanTask): string => id ?? title;

/** A task waits for its parts, and they wait for whatever it is said to wait for. */
function linkParts(
  graph: TaskGraph,
  stated: ReadonlyMap<PlanTask, Set<PlanTask>>,
  parentOf: (task: PlanTask) => PlanTask | undefined,
): void {
  for (const task of stated.keys()) {
    const parent = parentOf(task);
    if (!parent) continue;
    graph.link(parent, [task]);
    let ancestor: PlanTask | undefined = parent;
    for (let depth = 0; ancestor && depth < INHERITED_LEVELS_MAX; depth++, ancestor = parentOf(ancestor)) {
      const outside = [...(stated.get(ancestor) ?? [])].filter((need) => parentOf(need) !== ancestor);
      graph.link(task, outside);
    }
  }
}

function linkPhases(graph: TaskGraph, tasks: readonly PlanTask[]): void {
  const earlier = new Map<Phase, PlanTask[]>();
  const checkpoints = new Map<Phase, PlanTask>();
  /** The phases that no other waits for yet. To wait for these is to wait for all earlier ones. */
  const latest = new Set<Phase>();

  function endOf(phase: Phase, waitingCount: number): PlanTask[] {
    const members = earlier.get(phase) ?? [];
    const count = members.length;
    if (count <= PREREQUISITES_MAX && Math.min(count, waitingCount) <= LINKED_PHASE_TASKS_MAX) return members;
    const checkpoint = checkpoints.get(phase) ?? graph.addCheckpoint(phase.title, members);
    checkpoints.set(phase, checkpoint);
    return [checkpoint];
  }

  for (const [phase, members] of groupedBy(tasks, (task) => task.phase)) {
    const stated = [...(phase.after ?? [])];
    const isStated = stated.length > 0 && stated.every((other) => earlier.has(other));
    for (const other of isStated ? stated : [...latest]) {
      const needs = endOf(other, members.length);
      for (const task of members) graph.link(task, needs);
      latest.delete(other);
    }
    earlier.set(phase, members);
    latest.add(phase);
  }
}

class TaskGraph {
  readonly needs: Map<PlanTask, Set<PlanTask>>;
  readonly #count = prerequisiteCounter();

  constructor(tasks: readonly PlanTask[]) {
    this.needs = new Map(tasks.map((task) => [task, new Set()]));
  }

  link(task: PlanTask, needs: Iterable<PlanTask> = []): void {
    for (const need of needs) {
      this.#count(1);
      this.needs.get(task)?.add(need);
    }
  }

  /** Removes the links that lie on a cycle and pass the test, and returns them. */
  unlinkOnCycles(givesWay: (task: PlanTask, need: PlanTask) => boolean): [PlanTask, PlanTask][] {
    const isOnCycle = cycleTest(this.needs);
    const removed: [PlanTask, PlanTask][] = [];
    for (const [task, needs] of this.needs) {
      for (const need of needs)
        if (isOnCycle(task, need) && givesWay(task, need) && needs.delete(need)) removed.push([task, need]);
    }
    return removed;
  }

  /** Adds a task that stands for `members`, so that others can wait for it in place of them all. */
  addCheckpoint(what: string, members: readonly PlanTask[], suffix = ""): PlanTask {
    const checkpoint: PlanTask = {
      title: `Checkpoint: ${clip(what.replace(/^Checkpoint: /, ""), CHECKED_CHARS_MAX)}${suffix}`,
      description:
        "There is nothing to build. Finish this once its prerequisites are done, since others wait.",
      status: members.every(({ status }) => isClosed(status)) ? "done" : "todo",
    };
    this.needs.set(checkpoint, new Set(members));
    return checkpoint;
  }

  /** Puts checkpoints between a task and its prerequisites, where it has more than the board allows. */
  gatherLongLists(): void {
    for (const [task, needs] of this.needs) {
      let list = [...needs];
      while (list.length > PREREQUISITES_MAX) {
        list = [...batchesOf(list, PREREQUISITES_MAX)].map(({ batch }, index) =>
          this.addCheckpoint(task.title, batch, `, part ${index + 1}`),
        );
        this.needs.set(task, new Set(list));
      }
    }
  }
}

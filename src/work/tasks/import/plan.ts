// The plan that every format is read into, and the error for one that cannot be imported.
import type { Priority } from "../../../../coord/tasks/task.ts";
import { WaysignError } from "../../../core/errors.ts";
import { PLAN_PREREQUISITES_MAX, PLAN_TASKS_MAX } from "../limits.ts";

interface FormatTraits {
  name: string;
  /** Its ids hold across all its exports, and an export may have only some of the tasks. */
  isTracker: boolean;
  /** An id can pass to another task, because tasks are renumbered or deleted. */
  reusesIds: boolean;
}

export const FORMATS = {
  markdown: { name: "Markdown or text", isTracker: false, reusesIds: true },
  "task-master": { name: "Task Master", isTracker: false, reusesIds: true },
  backlog: { name: "Backlog.md", isTracker: true, reusesIds: true },
  beads: { name: "beads", isTracker: true, reusesIds: false },
  github: { name: "GitHub issues", isTracker: true, reusesIds: false },
} satisfies Record<string, FormatTraits>;

export type PlanFormat = keyof typeof FORMATS;
export type PlanStatus = "todo" | "doing" | "blocked" | "deferred" | "done" | "cancelled";

export interface Plan {
  format: PlanFormat;
  /** What tells it from other plans: its first heading, or its tracker's repository or folder. */
  title?: string;
  tasks: PlanTask[];
  skipped: Skipped[];
}

/** A field is undefined if the file says nothing of it. An import then leaves it as it is on the board. */
export interface PlanTask {
  /** Its id in the plan, such as T014 or #12. */
  id?: string;
  /** Its tag, in a Task Master file. Each tag is a list of its own. */
  tag?: string;
  title: string;
  /** The title with the id and the marks that the plan puts around it. */
  fullTitle?: string;
  description?: string;
  status?: PlanStatus;
  /** A status that its project has made up, as written. */
  unknownStatus?: string;
  priority?: Priority;
  issue?: string | null;
  /** The ids of the tasks that it is said to wait for. */
  after?: string[];
  /** The id of the task that it is a part of. */
  parentId?: string | null;
  /** The index of the task that it is nested under, in a format where tasks need no ids. */
  parentIndex?: number;
  phase?: Phase;
  updatedAtMs?: number;
}

/** The tasks of one phase share this object, since two phases may have the same title. */
export interface Phase {
  title: string;
  /** The phases that the plan says it waits for. Without this, it waits for all earlier ones. */
  after?: Set<Phase>;
}

/** Something in the plan that did not reach the board. */
export interface Skipped {
  what: string;
  why: string;
}

export const isClosed = (status: PlanStatus | undefined): boolean =>
  status === "done" || status === "cancelled";

/** Whether the dates of two versions of a task show that the first is the older one. */
export function isOutdated(
  { updatedAtMs }: Partial<PlanTask>,
  other: Partial<PlanTask> | undefined,
): boolean {
  return updatedAtMs !== undefined && updatedAtMs < (other?.updatedAtMs ?? 0);
}

/** `cause` never quotes the plan, which has not been redacted yet. */
export function badPlan(cause: string, next: string, line?: number): WaysignError {
  return new WaysignError("bad_input", {
    message: line === undefined ? `${cause}.` : `Bad plan on line ${line}: ${cause}.`,
    next: `Nothing was imported. ${next}`,
    details: { line },
  });
}

export function planTooLarge(countMax: number, things: string): WaysignError {
  return new WaysignError("too_large", {
    message: `A plan has at most ${countMax} ${things}.`,
    next: "Nothing was imported. Split it, or export only the open tasks.",
  });
}

export function checkTaskCount(count: number): void {
  if (count > PLAN_TASKS_MAX) throw planTooLarge(PLAN_TASKS_MAX, "tasks");
}

/** Returns a function that adds up prerequisites as they are found, and throws once there are too many. */
export function prerequisiteCounter(): (count: number) => void {
  let total = 0;
  return (count) => {
    total += count;
    if (total > PLAN_PREREQUISITES_MAX) throw planTooLarge(PLAN_PREREQUISITES_MAX, "prerequisites");
  };
}

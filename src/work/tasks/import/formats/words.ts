// What trackers and people call statuses and priorities.
import type { Priority } from "../../../../../coord/tasks/task.ts";
import type { PlanStatus, PlanTask } from "../plan.ts";

const STATUS_WORDS: Record<PlanStatus, string[]> = {
  todo: ["todo", "open", "pending", "new", "ready", "backlog", "planned", "notstarted"],
  doing: ["doing", "inprogress", "started", "wip", "hooked", "review", "inreview", "testing"],
  blocked: ["blocked", "waiting"],
  deferred: ["deferred", "draft", "onhold", "postponed"],
  done: ["done", "closed", "complete", "completed", "finished", "resolved"],
  cancelled: ["cancelled", "canceled", "wontdo", "wontfix", "notplanned", "duplicate", "dropped", "skipped"],
};

const PRIORITY_WORDS: Record<Priority, string[]> = {
  urgent: ["urgent", "critical", "highest", "p0"],
  high: ["high", "p1"],
  normal: ["normal", "medium", "p2"],
  low: ["low", "lowest", "p3", "p4", "p5", "p6", "p7", "p8", "p9"],
};

export const statusCalled = lookUpIn(STATUS_WORDS);
export const priorityCalled = lookUpIn(PRIORITY_WORDS);

/** The fields for a tracker's status, which may be one that the project has made up. */
export function statusFields(word: string | null | undefined): Pick<PlanTask, "status" | "unknownStatus"> {
  if (!word) return {};
  const status = statusCalled(word);
  return status ? { status } : { unknownStatus: word };
}

/** Only letters and digits count, so "In Progress", "in_progress" and "🚧 in-progress" are one word. */
function lookUpIn<Meaning extends string>(
  table: Record<Meaning, string[]>,
): (word: string | null | undefined) => Meaning | undefined {
  const meanings = Object.keys(table) as Meaning[];
  return (word) => {
    const bare = word?.toLowerCase().replace(/[^a-z\d]/g, "") ?? "";
    return meanings.find((meaning) => table[meaning].includes(bare));
  };
}

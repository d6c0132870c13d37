// The part of `waysign forget` that concerns tasks.
import { randomId } from "../../../coord/ids.ts";
import { purgeErasedText } from "../../../coord/purge.ts";
import { applyErasure } from "../../../coord/tasks/erase.ts";
import { logOf } from "../../../coord/tasks/log.ts";
import { type Task, taskByNumber, taskLabel } from "../../../coord/tasks/task.ts";
import { WaysignError } from "../../core/errors.ts";
import type { KnowledgeContext, ProjectKnowledge } from "../../knowledge/context.ts";
import type { TaskSelection } from "../../knowledge/deletion/forget-tasks.ts";
import { type ForgottenTasks, noForgottenTasks } from "../../knowledge/model/tombstones.ts";
import { syncState } from "../../knowledge/sync-state.ts";

type Project = Pick<ProjectKnowledge, "knowledge" | "projectId">;

/** Counts what the selection covers in the project's list, and with `erases` erases it. */
export async function forgetInList(
  { actor }: KnowledgeContext,
  { knowledge, projectId }: Project,
  selection: TaskSelection,
  erases: boolean,
): Promise<ForgottenTasks> {
  try {
    return await knowledge.forgetTasks({ projectId, selection, id: erases ? randomId() : undefined, actor });
  } catch (error) {
    // An older service lacks the call, and keeps no list.
    if (error instanceof WaysignError && error.code === "not_found") return noForgottenTasks();
    throw error;
  }
}

/**
 * Forgets one task: in the team's list if that has it, and otherwise on this board alone. In the board's own
 * project the number is the board's, which differs from the list's on a board that does not share.
 */
export async function forgetTask(
  context: KnowledgeContext,
  project: Project,
  number: number,
  erases: boolean,
): Promise<ForgottenTasks & { title?: string; isOnlyHere: boolean }> {
  const { board } = context;
  const { projectId: ownId, hasSharedTasks } = syncState.read(board) ?? {};
  const own = ownId === project.projectId ? taskByNumber(board, number) : undefined;
  const title = erases ? undefined : own?.title;
  if (!own || hasSharedTasks) {
    const found = await forgetInList(context, project, own ? { uid: own.uid } : { number }, erases);
    if (found.tasks > 0) return { ...found, title, isOnlyHere: false };
  }
  if (own) return { ...forgetOnBoard(context, own, erases), title, isOnlyHere: true };
  throw new WaysignError("not_found", {
    message: `There is no task ${taskLabel(number)} to forget.`,
    next: "Nothing changed. See the tasks with `waysign task list`.",
  });
}

function forgetOnBoard({ board }: KnowledgeContext, task: Task, erases: boolean): ForgottenTasks {
  const { uid, number, holder, status } = task;
  const open = status === "done" ? [] : [{ id: taskLabel(number), holder, isCancelled: true }];
  const found = { ...noForgottenTasks(), tasks: 1, lines: logOf(board, task).length, open };
  if (!erases) return found;
  applyErasure(
    board,
    { id: randomId(), taskIds: [uid], lineIds: [], planIds: [], messageIds: [], ageMs: 0 },
    "",
  );
  purgeErasedText(board);
  return found;
}

// What a task's new holder is shown, so that it can continue where the previous one stopped.
import { agentById, currentWorktreeOf } from "../../../coord/agents/agent.ts";
import { postsBy } from "../../../coord/agents/posts.ts";
import { logOf } from "../../../coord/tasks/log.ts";
import type { Task } from "../../../coord/tasks/task.ts";
import { currentBranch } from "../../core/git/repository.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type PostView, postView } from "../posts/views.ts";
import { HANDOVER } from "./limits.ts";
import { uncommittedPaths, worktreeAt } from "./unmerged-work.ts";
import { type LogView, logView } from "./views.ts";

export interface Handover {
  agent: string;
  branch: string | null;
  worktree: string | null;
  /**
   * How many files are uncommitted in that worktree, and the first few of them. Null if it cannot be read.
   */
  uncommitted: { files: number; paths: string[] } | null;
  /** Oldest first. */
  posts: PostView[];
  log: LogView[];
}

/**
 * Returns the handover to the task's present holder from the previous one, or null if nobody claimed or
 * updated the task before.
 */
export function handoverOf(workspace: Workspace, task: Task): Handover | null {
  const { board } = workspace;
  const log = logOf(board, task);
  const past = log.slice(
    0,
    log.findLastIndex(({ kind, agentId }) => kind === "claimed" && agentId === task.holderId),
  );
  const last =
    past.findLast(({ kind }) => kind === "claimed") ?? past.findLast(({ kind }) => kind === "updated");
  if (!last) return null;
  // A holder that was taken over wrote no closing line, and may have changed branch since its claim. Its
  // location then comes from its agent record instead of the log.
  const lastMove = past.findLast(({ kind }) => kind !== "edited");
  const wasTakenOver =
    lastMove?.to === "doing" || (lastMove?.kind === "released" && lastMove.agent !== last.agent);
  const holder = last.agentId === null ? undefined : agentById(board, last.agentId);
  const ownLast = past.findLast(({ agent }) => agent === last.agent) ?? last;
  const { branch, worktree: lastKnown } = (wasTakenOver && holder) || ownLast;
  const moved = wasTakenOver && holder ? currentWorktreeOf(board.runtime, holder) : undefined;
  const worktree = moved?.path ?? lastKnown;
  const posts = holder
    ? postsBy(board, holder.id, HANDOVER.posts, wasTakenOver ? undefined : ownLast.atMs)
    : [];
  return {
    agent: last.agent,
    branch,
    worktree,
    uncommitted: leftBehind(workspace, worktree, branch),
    posts: posts.map(postView).reverse(),
    log: past.slice(-HANDOVER.logLines).map(logView),
  };
}

function leftBehind(
  { repository, config, redact }: Workspace,
  worktree: string | null,
  branch: string | null,
): Handover["uncommitted"] {
  const checkout = repository && worktreeAt(repository, worktree);
  // On another branch, whatever is uncommitted there belongs to other work. A rebase detaches HEAD for a
  // while.
  if (!checkout || ![branch, null].includes(currentBranch(checkout))) return null;
  const paths = [...new Set(uncommittedPaths(checkout, config, "all"))];
  return { files: paths.length, paths: paths.slice(0, HANDOVER.paths).map(redact) };
}

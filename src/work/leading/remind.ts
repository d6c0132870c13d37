// Reminds an agent, once for each claim, that it has committed work and has not finished the task. Agents often
// forget `done`, and the tasks that wait for theirs then never become ready.

import { statSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../../../coord/agents/agent.ts";
import { sessionValues, setSessionValues } from "../../../coord/agents/hook-state.ts";
import type { Board } from "../../../coord/board.ts";
import { notify } from "../../../coord/mail.ts";
import { logOf } from "../../../coord/tasks/log.ts";
import type { Task } from "../../../coord/tasks/task.ts";
import { tasksHeldBy } from "../../../coord/tasks/task.ts";
import type { Repository } from "../../core/git/repository.ts";
import { gitIn } from "../../core/git/repository.ts";
import { listed } from "../../core/text/text.ts";
import { SECOND } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { labelsOf } from "../tasks/views.ts";

const REFLOG_ENTRIES_MAX = 50;
/** A line of the reflog for a commit that was made here, and not merged or checked out. */
const OWN_COMMIT = /^HEAD@\{(\d+)\} commit\b/gm;

/** The reminder is mail, which keeps the agent going at this stop. Returns whether one was sent. */
export function remindOfClaims({ board, repository, config }: Workspace, agent: Agent): boolean {
  if (!config.settings["notices.tasks"] || !repository || agent.parentId !== null) return false;
  const remindedAtMs = sessionValues(board, agent)?.reminded_at ?? 0;
  const held = tasksHeldBy(board, agent.id).map((task) => ({ task, sinceMs: claimedAtMs(board, task) }));
  const due = held.filter(({ sinceMs }) => sinceMs > remindedAtMs);
  if (due.length === 0) return false;
  const sinceMs = Math.min(...due.map((claim) => claim.sinceMs));
  const committedAtMs = lastCommitAfter(repository, sinceMs);
  const ids = labelsOf(due.filter((claim) => claim.sinceMs <= committedAtMs).map(({ task }) => task));
  if (ids.length === 0) return false;
  board.write(() => {
    const text = `You have committed work, and still hold ${listed(ids)}. If it is finished, run: waysign done ${ids[0]} "summary"
If it is not, stop again: you keep it, and are not reminded a second time.`;
    notify(board, agent.id, text);
    setSessionValues(board, agent, { reminded_at: committedAtMs });
  });
  return true;
}

function claimedAtMs(board: Board, task: Task): number {
  return logOf(board, task).findLast(({ kind }) => kind === "claimed")?.atMs ?? 0;
}

/**
 * When the last commit was made in this worktree, or 0 if none was after `sinceMs`. Every `git commit` writes
 * COMMIT_EDITMSG, whose time is exact and costs no process. The reflog then shows that a commit came of it.
 */
function lastCommitAfter(repository: Repository, sinceMs: number): number {
  const message = statSync(join(repository.gitDir, "COMMIT_EDITMSG"), { throwIfNoEntry: false });
  const triedAtMs = Math.floor(message?.mtimeMs ?? 0);
  if (triedAtMs < sinceMs) return 0;
  const query = ["log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd %gs"];
  const { stdout } = gitIn(repository, [...query, `--max-count=${REFLOG_ENTRIES_MAX}`, "HEAD", "--"]);
  const isSince = ([, seconds]: RegExpMatchArray): boolean => Number(seconds) >= Math.floor(sinceMs / SECOND);
  return [...stdout.matchAll(OWN_COMMIT)].some(isSince) ? triedAtMs : 0;
}

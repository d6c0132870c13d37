// The checks of git, the settings, the board, the outbox and learning.

import { existsSync } from "node:fs";
import type { Board } from "../../../coord/board.ts";
import { boardFile, boardSchemaStatus } from "../../../coord/open.ts";
import { outboxCounts } from "../../../coord/outbox.ts";
import { BoardFault } from "../../../coord/sqlite/fault.ts";
import { hasAddon } from "../../../coord/sqlite/library.ts";
import { git } from "../../core/git/git.ts";
import { PULL_FRESH_MS } from "../../core/limits.ts";
import { plural } from "../../core/text/text.ts";
import { formatDuration } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { recentSkips } from "../../fixes/learning/skips.ts";
import { SKIPS_KEPT_MS } from "../../fixes/limits.ts";
import { lastSyncError } from "../../knowledge/sync-state.ts";
import { type CheckResult, degraded, note, ok } from "./check.ts";

/** The first version with `merge-tree --write-tree`, which the conflict radar needs. */
const GIT_OLDEST = "2.38";
/** How long to wait for the board's write lock. It is longer than any hook waits by default. */
const LOCK_WAIT_MS = 2000;

export function checkGit({ caller, repository }: Workspace): CheckResult {
  const version = /\d+(\.\d+)+/.exec(git(["--version"], caller).stdout)?.[0] ?? "0";
  if (version.localeCompare(GIT_OLDEST, "en", { numeric: true }) < 0)
    return degraded(
      `git ${version} is too old for the conflict radar.`,
      `Install git ${GIT_OLDEST} or later.`,
    );
  if (repository) return ok(`git ${version}, in ${repository.worktree}`);
  return note(
    `git ${version}. This folder is in no repository, so hooks do nothing here.`,
    "Run this in your project.",
  );
}

export function checkSettings({ config: { files } }: Workspace): CheckResult {
  const read = [files.user, files.secrets, files.project].filter((file) => file && existsSync(file));
  return ok(read.length > 0 ? `Read ${read.join(" and ")}` : "No settings file, so the defaults apply.");
}

/** The board, or undefined if it cannot be opened without being created or migrated. */
export function currentBoard(workspace: Workspace): Board | undefined {
  if (!hasAddon() || !existsSync(boardFile(workspace.boardFolder))) return undefined;
  return boardSchemaStatus(workspace.boardOptions).pending.length === 0 ? workspace.board : undefined;
}

export function checkBoard(workspace: Workspace): CheckResult {
  const folder = workspace.boardFolder;
  if (!hasAddon()) throw new BoardFault(folder, { kind: "no_addon" });
  if (!existsSync(boardFile(folder))) return ok(`Not made yet. The first call makes it in ${folder}`);
  const { refusal, version } = boardSchemaStatus(workspace.boardOptions);
  if (refusal) throw new BoardFault(folder, refusal);
  const board = currentBoard(workspace);
  if (!board)
    return note(`Schema version ${version} is older than this waysign's.`, "The next call migrates it.");

  board.verify();
  // An empty transaction takes the write lock, which shows that writing works and changes nothing.
  board.limitWaits(() => LOCK_WAIT_MS);
  board.write(() => {});
  return ok(`Sound, at schema version ${version}, in ${folder}`);
}

export function checkOutbox(board: Board): CheckResult {
  const { pending, setAside, oldestPendingAtMs } = outboxCounts(board);
  const ageMs = oldestPendingAtMs === null ? 0 : Date.now() - oldestPendingAtMs;
  const waiting =
    pending === 0 ? "Empty." : `${plural(pending, "event")} unsent, the oldest for ${formatDuration(ageMs)}.`;
  const syncError = lastSyncError.read(board);
  if (syncError)
    return degraded(
      `${waiting} The last sync failed. ${syncError.message}`,
      `${syncError.next} \`waysign sync\` tries again.`,
    );
  if (ageMs > PULL_FRESH_MS) return degraded(waiting, "Run `waysign sync`, outside any sandbox.");
  if (setAside === 0) return ok(waiting);
  return note(
    `${waiting} The knowledge base refused ${plural(setAside, "event")}.`,
    "They block no others, and need nothing.",
  );
}

/**
 * Reports the times that no fix could be learned. Only a worktree that is too large counts as `degraded`. The
 * other reasons, such as a checkout in between, come with ordinary work and cannot be avoided.
 */
export function checkLearning(board: Board | undefined): CheckResult {
  const skips = board ? recentSkips(board) : [];
  const period = `in the last ${formatDuration(SKIPS_KEPT_MS)}`;
  if (skips.length === 0) return ok(`Nothing was skipped ${period}.`);
  const counts = skips.map(({ why, count }) => `${plural(count, "time")} since ${why}`);
  const found = `Nothing could be learned ${period}: ${counts.join("; ")}.`;
  if (!skips.some(({ reason }) => reason === "too_large"))
    return note(found, "Record such a fix with `waysign fix`.");
  return degraded(
    found,
    "Add build output to .gitignore. In a very large repository, turn on git's core.fsmonitor and core.untrackedCache.",
  );
}

// Replaces a damaged board with a new one that has every row which can still be read.

import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { startCopyOver } from "../../../coord/membership.ts";
import { boardFile } from "../../../coord/open.ts";
import { type SalvagedTable, salvageBoard } from "../../../coord/salvage/salvage.ts";
import { BoardFault, withBoardFaults } from "../../../coord/sqlite/fault.ts";
import { reconcileLogWithState } from "../../../coord/tasks/log.ts";
import { allTasks } from "../../../coord/tasks/task.ts";
import { gitIn } from "../../core/git/repository.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import { startOver } from "../../fixes/sync/binding.ts";
import { syncState } from "../../knowledge/sync-state.ts";
import { forgetTaskFileScans, readChangedTaskFiles } from "../../work/tasks/task-files/read.ts";
import { damagedName } from "./damaged-name.ts";

export interface RepairedBoard {
  moved_to: string;
  events_saved: number;
  tasks: number;
  /** The tables that could not be read completely, with the number of rows that were saved from each. */
  incomplete: { table: string; saved: number }[];
}

/**
 * Returns null if the board is not damaged. Lost tasks are read again from their files, and lost fixes come
 * back with the next sync.
 */
export async function repairBoard(
  workspace: Workspace,
  warn: (message: string) => void,
): Promise<RepairedBoard | null> {
  if (!isDamaged(workspace)) return null;
  workspace.close();
  const { aside, tables } = replaceBoard(workspace);
  const { board } = workspace;
  board.write(() => {
    for (const task of allTasks(board)) reconcileLogWithState(board, task);
    forgetTaskFileScans(board);
    startCopyOver(board);
    const binding = syncState.read(board);
    if (binding)
      startOver(board, { baseId: binding.baseId, address: binding.address, projectId: binding.projectId });
  });
  for (const cwd of worktreesOf(workspace)) {
    const there = await Workspace.open({ ...workspace.caller, cwd });
    try {
      for (const warning of readChangedTaskFiles(there)) warn(warning);
    } finally {
      there.close();
    }
  }
  return {
    moved_to: aside,
    events_saved: tables.find(({ table }) => table === "outbox")?.saved ?? 0,
    tasks: board.number("SELECT count(*) FROM tasks"),
    incomplete: tables.filter(({ isWhole }) => !isWhole).map(({ table, saved }) => ({ table, saved })),
  };
}

function isDamaged(workspace: Workspace): boolean {
  try {
    if (existsSync(boardFile(workspace.boardFolder))) workspace.board.verify();
    return false;
  } catch (error) {
    if (error instanceof BoardFault && error.reason.kind === "damaged") return true;
    throw error;
  }
}

/**
 * The new board is complete before it replaces the old one, so an interrupted repair can be run again. All
 * work happens inside the board's folder, which may be the only one that a sandbox can write to.
 */
function replaceBoard({ boardFolder: folder, boardOptions }: Workspace): {
  aside: string;
  tables: SalvagedTable[];
} {
  const [file, aside] = [boardFile(folder), join(folder, damagedName())];
  const salvaged = join(aside, "salvaged.db");
  mkdirSync(aside, { mode: 0o700 });
  const tables = withBoardFaults(folder, () => salvageBoard(file, salvaged, boardOptions.migrations));
  // Move SQLite's WAL and shared-memory files away first, so that they are not applied to the new board.
  for (const name of readdirSync(folder).filter((name) => name.startsWith(`${basename(file)}-`)))
    renameSync(join(folder, name), join(aside, name));
  // The old board is copied, not moved. If it were missing for a moment, another process would create an
  // empty one.
  copyFileSync(file, boardFile(aside));
  renameSync(salvaged, file);
  return { aside, tables };
}

function worktreesOf({ repository }: Workspace): string[] {
  const listing = repository ? gitIn(repository, ["worktree", "list", "--porcelain", "-z"]).stdout : "";
  const paths = listing.split("\0").flatMap((field) => /^worktree (.*)/s.exec(field)?.[1] ?? []);
  return [...new Set([...(repository ? [repository.worktree] : []), ...paths])].filter(existsSync);
}

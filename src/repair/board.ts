import { existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { BoardFault } from "../../coord/fault.ts";
import { boardFile } from "../../coord/open.ts";
import { salvageOutbox } from "../../coord/salvage.ts";
import { gitIn } from "../base/git/repository.ts";
import { readChangedTaskFiles } from "../tasks/files/read.ts";
import { Workspace } from "../workspace/workspace.ts";
import { asideName } from "./aside.ts";

export interface RepairedBoard {
  moved_to: string;
  events_saved: number;
  tasks: number;
}

/** Null for a board that is sound. Its fixes come with the next sync. */
export async function repairBoard(
  workspace: Workspace,
  warn: (message: string) => void,
): Promise<RepairedBoard | null> {
  if (!isDamaged(workspace)) return null;
  workspace.close();
  const aside = moveAside(workspace.boardFolder);
  const saved = salvageOutbox(workspace.board, boardFile(aside));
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
    events_saved: saved,
    tasks: workspace.board.number("SELECT count(*) FROM tasks"),
  };
}

function isDamaged(workspace: Workspace): boolean {
  try {
    if (existsSync(boardFile(workspace.boardFolder))) workspace.board.verify();
    return false;
  } catch (error) {
    if (error instanceof BoardFault && error.trouble.kind === "damaged") return true;
    throw error;
  }
}

/** Within its folder, which may be all that a sandbox can write. The log goes first: a new board must not find it. */
function moveAside(folder: string): string {
  const aside = join(folder, asideName());
  const names = readdirSync(folder).filter((name) => name.startsWith(basename(boardFile(folder))));
  mkdirSync(aside, { mode: 0o700 });
  for (const name of names.sort().reverse()) renameSync(join(folder, name), join(aside, name));
  return aside;
}

function worktreesOf({ repository }: Workspace): string[] {
  const listing = repository ? gitIn(repository, ["worktree", "list", "--porcelain", "-z"]).stdout : "";
  const paths = listing.split("\0").flatMap((field) => /^worktree (.*)/s.exec(field)?.[1] ?? []);
  return [...new Set([...(repository ? [repository.worktree] : []), ...paths])].filter(existsSync);
}

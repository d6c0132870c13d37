// `waysign-hook pre-commit`, which git runs. It warns of staged files that another agent has reserved, and
// never stops the commit.
import { existsSync } from "node:fs";
import { boardFile } from "../../../coord/open.ts";
import type { Env } from "../../core/files/paths.ts";
import { git } from "../../core/git/git.ts";
import { isIgnoredPath } from "../../core/settings/ignored-paths.ts";
import { identify } from "../../core/workspace/caller/identity.ts";
import { isActive } from "../../core/workspace/switch.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import { describeClashes, reservationClashes } from "../../work/reservations/deny-edit.ts";
import { writeOut } from "./hook-streams.ts";

export async function warnOfReservations(env: Env, needsOn: boolean): Promise<void> {
  const cwd = process.cwd();
  const workspace = await Workspace.open({ cwd, env, hasDeadline: true });
  try {
    if (!isActive(env, workspace.repository, { needsOn }) || !existsSync(boardFile(workspace.boardFolder)))
      return;
    // The environment is passed on whole, since git's variables in it name the index that is being committed.
    const staged = git(["diff", "--cached", "--name-only", "--no-renames", "-z"], { cwd, env }).stdout;
    const paths = staged
      .normalize("NFC")
      .split("\0")
      .filter((path) => path && !isIgnoredPath(workspace.config, path));
    const { board } = workspace;
    const found = reservationClashes(board, identify(workspace).agent, paths);
    if (found.length === 0) return;
    const head = "waysign: this commit changes files that another agent has reserved.";
    await writeOut(2, `${[head, ...describeClashes(board, found)].join("\n")}\n`);
  } finally {
    workspace.close();
  }
}

// `status --everywhere`: the boards of all the user's repositories in which waysign is on.

import { existsSync } from "node:fs";
import { basename } from "node:path";
import { boardFile } from "../../../coord/open.ts";
import { withoutGitLocation } from "../../core/git/git.ts";
import type { Repository } from "../../core/git/repository.ts";
import { Context } from "../../core/operations/context.ts";
import { sections, table } from "../../core/terminal/layout.ts";
import { oneLine } from "../../core/text/text.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { knownRepositories } from "../../core/workspace/known-repositories.ts";
import { switchState } from "../../core/workspace/switch.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import type { BoardStatus } from "./attention.ts";
import { attentionGroups } from "./attention.ts";
import { statusLine } from "./line.ts";
import { needyAgents, renderNeeds } from "./needs.ts";

export type RepositoryStatus = BoardStatus & { repository: string };

/** Reads each board with its repository's own settings. One that cannot be read is left out with a warning. */
export async function readEveryBoard<T>(
  context: Context,
  read: (each: Context, repository: Repository) => T | Promise<T>,
): Promise<T[]> {
  const { caller, folders, repository: here } = context.workspace;
  // These variables name one repository or board, and would make all of them the same.
  const env = { ...withoutGitLocation(caller.env), WAYSIGN_BOARD: undefined };
  const known = [...(here ? [here] : []), ...knownRepositories(folders, env)];
  const repositories = new Map(known.map((repository) => [repository.commonDir, repository]));
  const results: T[] = [];
  for (const repository of [...repositories.values()].sort((a, b) => a.worktree.localeCompare(b.worktree))) {
    let workspace: Workspace | undefined;
    try {
      const state = switchState(repository);
      if (state === "off") continue;
      workspace = await Workspace.open({ ...caller, env, cwd: repository.worktree, repository });
      if (state === "on" || existsSync(boardFile(workspace.boardFolder)))
        results.push(await read(new Context(workspace, context.report), repository));
    } catch (error) {
      context.warn(`${repository.worktree} is left out. ${explainFault(error).message}`);
    } finally {
      workspace?.close();
    }
  }
  return results;
}

/** All needs together, and then a row for each repository. */
export function renderEverywhere(boards: readonly RepositoryStatus[], screenLines: number): string {
  if (boards.length === 0) return "waysign is on in no repository. Run `waysign init` in one.";
  const agents = boards.flatMap(({ repository, agents: own }) =>
    own.map((agent) => ({ ...agent, name: `${oneLine(basename(repository))}: ${agent.name}` })),
  );
  const counts = ["NEED YOU", "WORKING", "IDLE", "TODO", "DOING", "ATTENTION"];
  const overview = table(
    [
      { title: "REPOSITORY", shrinks: true, isName: true },
      ...counts.map((title) => ({ title, align: "right" as const })),
    ],
    boards.map(rowOf),
  );
  const needsLines = Math.max(screenLines - boards.length - 2, screenLines / 2);
  return sections(renderNeeds(needyAgents(agents), Math.floor(needsLines), "person"), overview);
}

function rowOf(status: RepositoryStatus): string[] {
  const count = (wanted: string): number => status.tasks.filter((task) => task.status === wanted).length;
  const { needs, working, idle, todo } = statusLine([{ agents: status.agents, todo: count("todo") }]);
  const others = attentionGroups(status).flatMap(({ label, items }) => (label === "waiting" ? [] : items));
  const numbers = [needs, working, idle, todo, count("doing"), others.length];
  return [status.repository, ...numbers.map((number) => (number > 0 ? String(number) : "-"))];
}

// Nobody can tell beforehand what a command will write, so an agent hears afterwards that it has changed a reserved file.

import { existsSync, lstatSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Agent, agentById } from "../../../../coord/agents/agent.ts";
import { notify } from "../../../../coord/mail.ts";
import { standingReservations } from "../../../../coord/reservations/reservations.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { foldersOf } from "../../../fingerprint/classification/folders.ts";
import { operandsOf } from "../../../fingerprint/classification/programs.ts";
import type { Step } from "../../../fingerprint/classification/shell.ts";
import { tellOnce, wasTold } from "../../../fixes/board-copy/told.ts";
import { watchedPaths } from "../../../fixes/capture/ignored.ts";
import { effectOf } from "../../../fixes/learning/commands/effects.ts";
import { CLOCK_LAG_MS } from "../../../fixes/learning/live/file-state.ts";
import { committedAfter, statusOf } from "../../../fixes/learning/live/worktree-git.ts";
import { describeTrespasses, subjectOf, type Trespass, trespasses } from "./edit-guard.ts";

const FILES_NAMED_MAX = 100;
/** The folders of a glob before its first wildcard. */
const PLAIN_START = /^(?:[^*?[{/]+(?:\/|$))*/;

/** As mail, which the same hook hands over, and which keeps if a fix has taken the room. */
export function tellOfReservedEdits(
  workspace: Workspace,
  agent: Agent,
  steps: readonly Step[],
  cwd: string,
  beganAtMs: number,
): void {
  const { board } = workspace;
  const repository = workspace.requireRepository();
  const areas = standingReservations(board)
    .filter(({ agentId }) => agentId !== agent.id)
    .map(({ path }) => PLAIN_START.exec(path)?.[0].replace(/\/$/, "") || ".");
  if (areas.length === 0) return;

  const within = [...new Set(areas)];
  const commits = steps.some(({ program, args }) => program === "git" && args.includes("commit"));
  const changed = [
    ...(statusOf(repository, within)?.paths.keys() ?? []),
    ...(commits ? committedAfter(repository, beganAtMs, within) : []),
  ];
  const isWritten = (path: string): boolean =>
    changedAtMs(join(repository.worktree, path)) >= beganAtMs - CLOCK_LAG_MS;
  const named = watchedPaths(workspace, filesWrittenBy(steps, cwd));
  // In a shared worktree the change may be its holder's own.
  const isOurs = ({ path, by }: Trespass): boolean =>
    named.includes(path) || agentById(board, by.agentId)?.worktree !== agent.worktree;
  const found = trespasses(board, agent, [...new Set(changed)].filter(isWritten))
    .filter(isOurs)
    .filter((one) => !wasTold(board, agent, subjectOf(board, one)));

  board.write(() => {
    const news = found.filter((one) => tellOnce(board, agent, `shell ${subjectOf(board, one)}`));
    if (!news[0]) return;
    const advice = `Undo that, or agree it with them: waysign send ${news[0].by.agent} "…"`;
    const lines = [
      "Your command changed what another agent has reserved.",
      ...describeTrespasses(board, news),
      advice,
    ];
    notify(board, agent.id, lines.join("\n"));
  });
}

function filesWrittenBy(steps: readonly Step[], cwd: string): string[] {
  const folders = foldersOf(steps, cwd);
  return steps
    .flatMap((step, index) => {
      const effect = effectOf(step);
      const writesOperands = effect === "edits" || effect === "handles_files";
      const paths = [...step.outputs, ...(writesOperands ? operandsOf(step) : [])];
      return paths.map((path) => resolve(folders[index] ?? cwd, path));
    })
    .slice(0, FILES_NAMED_MAX);
}

/** A deleted file has left its time on the nearest folder that is still there. */
function changedAtMs(path: string): number {
  return existsSync(path) ? lstatSync(path).ctimeMs : changedAtMs(dirname(path));
}

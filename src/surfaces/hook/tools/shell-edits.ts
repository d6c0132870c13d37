// What a shell command will write cannot be known beforehand, so it cannot be denied as an edit can. Instead
// the agent is notified afterwards if its command has changed a file that another agent has reserved.

import { join, resolve } from "node:path";
import { type Agent, agentById } from "../../../../coord/agents/agent.ts";
import { notify } from "../../../../coord/mail.ts";
import { currentReservations } from "../../../../coord/reservations/reservations.ts";
import { pathWithin } from "../../../core/files/paths.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { foldersOf } from "../../../fingerprint/classification/folders.ts";
import { operandsOf } from "../../../fingerprint/classification/programs.ts";
import type { ShellStep } from "../../../fingerprint/classification/shell.ts";
import { unignoredPaths } from "../../../fixes/capture/ignored.ts";
import { effectOf } from "../../../fixes/learning/commands/effects.ts";
import { CLOCK_LAG_MS, changedAtMs } from "../../../fixes/learning/live/file-state.ts";
import { committedAfter, hasLargeIndex, statusOf } from "../../../fixes/learning/live/worktree-git.ts";
import {
  clashSubject,
  describeClashes,
  type ReservationClash,
  reservationClashes,
} from "../../../work/reservations/deny-edit.ts";
import { markShownOnce, wasShown } from "../../../work/shown-notices.ts";

const FILES_NAMED_MAX = 100;
/** Matches the part of a glob before the first segment with a wildcard: `src/pay/` in `src/pay/*.ts`. */
const PLAIN_START = /^(?:[^*?[{/]+(?:\/|$))*/;

/**
 * The notice is sent as mail. This same hook normally delivers it, and if a fix takes up the room in the
 * reply, it waits for the next event.
 */
export function notifyOfReservedEdits(
  workspace: Workspace,
  agent: Agent,
  steps: readonly ShellStep[],
  cwd: string,
  beganAtMs: number,
): void {
  const { board } = workspace;
  const repository = workspace.requireRepository();
  const areas = currentReservations(board)
    .filter(({ agentId }) => agentId !== agent.id)
    .map(({ path }) => PLAIN_START.exec(path)?.[0].replace(/\/$/, "") || ".");

  const named = unignoredPaths(workspace, filesWrittenBy(steps, cwd));
  // In a very large worktree a reserved folder may be large too, so only files that the command names count.
  const isInArea = (path: string): boolean => areas.some((area) => pathWithin(area, path) !== undefined);
  const within = hasLargeIndex(repository) ? named.filter(isInArea) : [...new Set(areas)];
  if (within.length === 0) return;
  const commits = steps.some(({ program, args }) => program === "git" && args.includes("commit"));
  const changed = [
    ...(statusOf(repository, within)?.paths.keys() ?? []),
    ...(commits ? committedAfter(repository, beganAtMs, within) : []),
  ];
  const isWritten = (path: string): boolean =>
    changedAtMs(join(repository.worktree, path)) >= beganAtMs - CLOCK_LAG_MS;
  // If the reservation's holder works in the same worktree, the change may be the holder's own. It then
  // counts only if this command names the file.
  const isOurs = ({ path, by }: ReservationClash): boolean =>
    named.includes(path) || agentById(board, by.agentId)?.worktree !== agent.worktree;
  const found = reservationClashes(board, agent, [...new Set(changed)].filter(isWritten))
    .filter(isOurs)
    .filter((one) => !wasShown(board, agent, clashSubject(board, one)));

  board.write(() => {
    const unseen = found.filter((one) => markShownOnce(board, agent, `shell ${clashSubject(board, one)}`));
    if (!unseen[0]) return;
    const advice = `Undo that, or agree it with them: waysign send ${unseen[0].by.agent} "…"`;
    const lines = [
      "Your command changed what another agent has reserved.",
      ...describeClashes(board, unseen),
      advice,
    ];
    notify(board, agent.id, lines.join("\n"));
  });
}

function filesWrittenBy(steps: readonly ShellStep[], cwd: string): string[] {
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

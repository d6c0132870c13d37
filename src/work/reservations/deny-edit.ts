// Checks an edit against other agents' reservations before it is made, and words the denial.

import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import {
  othersHaveReserved,
  type Reservation,
  reservedPaths,
} from "../../../coord/reservations/reservations.ts";
import { taskByNumber, taskLabel, tasksHeldBy } from "../../../coord/tasks/task.ts";
import { clip, oneLine, quoted } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { shellSteps } from "../../fingerprint/classification/cached-steps.ts";
import type { ShellStep } from "../../fingerprint/classification/shell.ts";
import { effectOf, type StepEffect } from "../../fixes/learning/commands/effects.ts";
import { markShownOnce } from "../shown-notices.ts";

/** A path that an agent changes, or is about to change, although another agent has reserved it. */
export interface ReservationClash {
  path: string;
  by: Reservation;
}

/**
 * The kinds of shell step after which git is asked what has changed. Steps that only read or run tests are
 * left out to save time, and the files that a checkout or a merge brings are not the agent's edits.
 */
const MAY_EDIT: readonly StepEffect[] = ["edits", "handles_files", "changes", "unknown"];
const SHOWN_MAX = 3;
const TEXT_CHARS_MAX = 100;

/**
 * Returns the reason to deny the edit, if there is one. Unless `reservations.on_edit` is `block`, each clash
 * is denied only once, and the same edit goes through when it is repeated. A reservation on another board never
 * blocks.
 */
export function editDenial(
  { board, config }: Workspace,
  agent: Agent,
  paths: readonly string[],
): string | undefined {
  const mode = config.settings["reservations.on_edit"];
  if (mode === "off") return undefined;
  const blocks = ({ by }: ReservationClash): boolean => mode === "block" && !by.isRemote;
  const found = reservationClashes(board, agent, paths).filter(
    (clash) => blocks(clash) || markShownOnce(board, agent, clashSubject(board, clash)),
  );
  const [first] = found;
  if (!first) return undefined;
  return [
    "waysign: this edit was not made, since another agent has reserved the file.",
    ...describeClashes(board, found),
    `Agree it with them: waysign send ${first.by.agent} "…"`,
    found.some(blocks)
      ? "It stays blocked until they unreserve it."
      : "If it is needed now, repeat it. It then goes through.",
  ].join("\n");
}

/**
 * The key under which a clash is recorded as shown. It holds the reservation's time, so a new one is shown
 * again.
 */
export function clashSubject(board: Board, { path, by }: ReservationClash): string {
  return `edit of ${by.agentId} ${by.atMs} ${board.runtime.redact(path)}`;
}

/** Returns the command's steps if it may have changed files while another agent has a reservation. */
export function stepsThatMayClash(
  { board, config }: Workspace,
  agent: Agent,
  command: string,
): ShellStep[] | undefined {
  if (config.settings["reservations.on_edit"] === "off" || !othersHaveReserved(board, agent))
    return undefined;
  const steps = shellSteps(command);
  return steps.some((step) => MAY_EDIT.includes(effectOf(step))) ? steps : undefined;
}

/** The paths that others have reserved. A parent and its subagent may work in each other's reserved files. */
export function reservationClashes(
  board: Board,
  agent: Agent | undefined,
  paths: readonly string[],
): ReservationClash[] {
  const isOurs = ({ id, parentId }: Agent): boolean =>
    agent !== undefined && (id === agent.id || id === agent.parentId || parentId === agent.id);
  return reservedPaths(board, paths, isOurs);
}

export function describeClashes(board: Board, found: readonly ReservationClash[]): string[] {
  const short = (text: string): string => clip(oneLine(board.runtime.redact(text)), TEXT_CHARS_MAX);
  const lines = found.slice(0, SHOWN_MAX).map(({ path, by }) => {
    const task =
      by.taskNumber === null ? tasksHeldBy(board, by.agentId)[0] : taskByNumber(board, by.taskNumber);
    const work = task ? `, who works on:\n${quoted(`${taskLabel(task.number)} ${short(task.title)}`)}` : ".";
    return `${JSON.stringify(short(path))} is reserved by ${by.agent}${work}`;
  });
  return found.length > SHOWN_MAX ? [...lines, `And ${found.length - SHOWN_MAX} more.`] : lines;
}

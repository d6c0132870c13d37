// What an agent hears before it changes a path that another has reserved.

import type { Agent } from "../../../../coord/agents/agent.ts";
import type { Board } from "../../../../coord/board.ts";
import {
  othersHaveReserved,
  type Reservation,
  reservedPaths,
} from "../../../../coord/reservations/reservations.ts";
import { taskByNumber, taskLabel, tasksHeldBy } from "../../../../coord/tasks/task.ts";
import { clip, oneLine, quoted } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import type { Step } from "../../../fingerprint/classification/shell.ts";
import { tellOnce } from "../../../fixes/board-copy/told.ts";
import type { Effect } from "../../../fixes/learning/commands/effects.ts";
import { effectOf } from "../../../fixes/learning/commands/effects.ts";
import { shellSteps } from "./shell-steps.ts";

export interface Trespass {
  path: string;
  by: Reservation;
}

/** What a checkout or a merge brings is no edit, and git is not asked after a command that only looks or tests. */
const MAY_EDIT: readonly Effect[] = ["edits", "handles_files", "changes", "unknown"];
const SHOWN_MAX = 3;
const TEXT_CHARS_MAX = 100;

/** The reason to deny the edit, if there is one. */
export function editDenial(
  { board, config }: Workspace,
  agent: Agent,
  paths: readonly string[],
): string | undefined {
  const mode = config.settings["reservations.on_edit"];
  if (mode === "off") return undefined;
  const found = trespasses(board, agent, paths).filter(
    (trespass) => mode === "block" || tellOnce(board, agent, subjectOf(board, trespass)),
  );
  const [first] = found;
  if (!first) return undefined;
  return [
    "waysign: this edit was not made, since another agent has reserved the file.",
    ...describeTrespasses(board, found),
    `Agree it with them: waysign send ${first.by.agent} "…"`,
    mode === "block"
      ? "It stays blocked until they unreserve it."
      : "If it is needed now, repeat it. It then goes through.",
  ].join("\n");
}

export function subjectOf(board: Board, { path, by }: Trespass): string {
  return `edit of ${by.agentId} ${by.atMs} ${board.surroundings.redact(path)}`;
}

/** The command's steps, if it may have changed a file that another agent has reserved. */
export function stepsThatMayTrespass(
  { board, config }: Workspace,
  agent: Agent,
  command: string,
): Step[] | undefined {
  if (config.settings["reservations.on_edit"] === "off" || !othersHaveReserved(board, agent))
    return undefined;
  const steps = shellSteps(command);
  return steps.some((step) => MAY_EDIT.includes(effectOf(step))) ? steps : undefined;
}

/** An agent works in its subagent's files, and a subagent in its parent's. */
export function trespasses(board: Board, agent: Agent | undefined, paths: readonly string[]): Trespass[] {
  const isOurs = ({ id, parentId }: Agent): boolean =>
    agent !== undefined && (id === agent.id || id === agent.parentId || parentId === agent.id);
  return reservedPaths(board, paths, isOurs);
}

export function describeTrespasses(board: Board, found: readonly Trespass[]): string[] {
  const short = (text: string): string => clip(oneLine(board.surroundings.redact(text)), TEXT_CHARS_MAX);
  const lines = found.slice(0, SHOWN_MAX).map(({ path, by }) => {
    const task =
      by.taskNumber === null ? tasksHeldBy(board, by.agentId)[0] : taskByNumber(board, by.taskNumber);
    const work = task ? `, who works on:\n${quoted(`${taskLabel(task.number)} ${short(task.title)}`)}` : ".";
    return `${JSON.stringify(short(path))} is reserved by ${by.agent}${work}`;
  });
  return found.length > SHOWN_MAX ? [...lines, `And ${found.length - SHOWN_MAX} more.`] : lines;
}

// Tells this board's agents what the team's list has done to their claims. Each board words these notices
// itself, so no other machine can write mail in waysign's name.

import type { Agent } from "../agents/agent.ts";
import type { Board } from "../board.ts";
import { defineFact } from "../facts.ts";
import { notify } from "../mail.ts";
import { BY_FORCE, notifyHolderToStop } from "../tasks/claims.ts";
import { notifyHolderOfEdit } from "../tasks/edit.ts";
import { forgottenOn } from "../tasks/forgotten.ts";
import { isRefused, type LogLine, lineOfStatus } from "../tasks/log.ts";
import { type Task, taskLabel, tasksHeldBy } from "../tasks/task.ts";
import type { SharedLine } from "./protocol.ts";

const ACTIONS: Partial<Record<LogLine["kind"], string>> = {
  claimed: "took over",
  released: "released",
  finished: "finished",
  cancelled: "cancelled",
};

/** `news` are the lines that the board did not have, or that the list has refused. */
export function notifyOfChanges(board: Board, before: Task, after: Task, news: readonly SharedLine[]): void {
  for (const line of news) {
    if (isRefused(line)) notifyOfRefusal(board, after, line);
    else if (line.kind === "edited" && after.holderId !== line.agentId)
      notifyHolderOfEdit(board, after, line);
  }
  if (before.holderId === null || before.holderId === after.holderId) return;
  const cause = lineOfStatus(board, after);
  const callerId = news.find(({ id }) => id === cause?.id)?.callerId ?? cause?.agentId;
  if (!cause || callerId === before.holderId) return;
  const action = `${cause.agent} ${ACTIONS[cause.kind] ?? "changed the status of"}`;
  notifyHolderToStop(board, before, action, cause.reason.endsWith(BY_FORCE) ? BY_FORCE : undefined);
}

function notifyOfRefusal(board: Board, { uid, number, holder, status }: Task, { agentId }: LogLine): void {
  if (agentId === null) return;
  const now = holder ? `${holder} holds it now` : `It is ${status} now`;
  const kept = forgottenOn(board).has(uid)
    ? "It was forgotten, with what you wrote"
    : "What you wrote is in its log";
  const text = `The team's list refused your change to ${taskLabel(number)}, because your claim had ended. ${now}. ${kept}.`;
  notify(board, agentId, text, { taskUid: uid });
}

export function notifyOfNewNumber(board: Board, { uid, number, holderId }: Task, formerNumber: number): void {
  if (holderId === null || number === formerNumber) return;
  const text = `The task that you hold as ${taskLabel(formerNumber)} is ${taskLabel(number)} from now on, in the team's list.`;
  notify(board, holderId, text, { taskUid: uid });
}

/** Claims whose answer never came. The agent believes that it has none, but the list may have granted it. */
const unansweredClaims = defineFact<{ agentId: string; lineId: string }[]>("unanswered claims");
const UNANSWERED_CLAIMS_MAX = 100;

export function rememberUnansweredClaims(board: Board, lines: readonly SharedLine[]): void {
  const claims = lines.flatMap(({ kind, agentId, id }) =>
    kind === "claimed" && agentId ? { agentId, lineId: id } : [],
  );
  if (claims.length === 0) return;
  board.write(() => {
    unansweredClaims.write(
      board,
      [...(unansweredClaims.read(board) ?? []), ...claims].slice(-UNANSWERED_CLAIMS_MAX),
    );
    notifyOfGrantedClaims(board);
  });
}

export function notifyOfGrantedClaims(board: Board): void {
  const claims = unansweredClaims.read(board) ?? [];
  const open = claims.filter(({ agentId, lineId }) => {
    const task = tasksHeldBy(board, agentId).find((held) => lineOfStatus(board, held)?.id === lineId);
    if (task) notifyOfGrant(board, { id: agentId }, task);
    return !task;
  });
  if (open.length < claims.length) unansweredClaims.write(board, open);
}

function notifyOfGrant(board: Board, { id }: Pick<Agent, "id">, { uid, number }: Task): void {
  const text = `You hold ${taskLabel(number)}: the claim reached the team's list, although its answer was lost. Do the task, or release it.`;
  notify(board, id, text, { taskUid: uid });
}

// Tells this board's agents what the team's list has done to their claims. Each board words these notices
// itself, so no other machine can write mail in waysign's name.
import { agentById } from "../agents/agent.ts";
import type { Board } from "../board.ts";
import { defineFact } from "../facts.ts";
import { boardOfAgent } from "../ids.ts";
import { notify, sendMessage } from "../mail.ts";
import { BY_FORCE, notifyHolderToStop } from "../tasks/claims.ts";
import { notifyHolderOfEdit } from "../tasks/edit.ts";
import { forgottenOn } from "../tasks/forgotten.ts";
import { isRefused, type LogLine, lineOfStatus, logOf, movesIn } from "../tasks/log.ts";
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
  for (const [holderId, { agent, agentId, callerId, kind, reason }] of endedClaims(board, before, news)) {
    if (holderId === after.holderId || holderId === (callerId ?? agentId)) continue;
    const action = `${agent} ${ACTIONS[kind] ?? "changed the status of"}`;
    notifyHolderToStop(
      board,
      { ...after, holderId },
      action,
      reason.endsWith(BY_FORCE) ? BY_FORCE : undefined,
    );
  }
}

/** For each agent whose claim may have ended, the line that ended it. A claim can begin and end within `news`. */
function endedClaims(board: Board, before: Task, news: readonly SharedLine[]): Map<string, SharedLine> {
  const newsById = new Map(news.map((line) => [line.id, line]));
  const moves = movesIn(logOf(board, before));
  const ends = new Map<string, SharedLine>();
  // History can undo a claim altogether, and then no new line follows it.
  const last = moves.at(-1)?.line;
  if (before.holderId && last) ends.set(before.holderId, { ...last, taskUid: before.uid });
  for (const { line, formerHolderId } of moves) {
    const end = newsById.get(line.id);
    if (end && formerHolderId) ends.set(formerHolderId, end);
  }
  return ends;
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

/** A claim whose answer never came. The agent believes that it has none, but the list may have granted it. */
interface UnansweredClaim {
  agentId: string;
  lineId: string;
  /** Whoever has assigned the task. */
  callerId?: string;
}

const unansweredClaims = defineFact<UnansweredClaim[]>("unanswered claims");
const UNANSWERED_CLAIMS_MAX = 100;

export function rememberUnansweredClaims(board: Board, lines: readonly SharedLine[]): void {
  const claims = lines.flatMap(({ kind, agentId, callerId, id }) =>
    kind === "claimed" && agentId ? { agentId, callerId, lineId: id } : [],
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
  const open = claims.filter((claim) => {
    const { agentId, lineId } = claim;
    const task = tasksHeldBy(board, agentId).find((held) => lineOfStatus(board, held)?.id === lineId);
    if (task) notifyOfGrant(board, claim, task);
    return !task;
  });
  if (open.length < claims.length) unansweredClaims.write(board, open);
}

function notifyOfGrant(board: Board, { agentId, callerId }: UnansweredClaim, { uid, number }: Task): void {
  const text = `You hold ${taskLabel(number)}: the claim reached the team's list, although its answer was lost. Do the task, or release it.`;
  // The board of an assignee does not know that the assignment's mail was never sent, so it says nothing.
  const assigner = callerId && boardOfAgent(agentId) ? agentById(board, callerId) : undefined;
  if (assigner) sendMessage(board, assigner.name, agentId, text, { taskUid: uid, wakes: "within_budget" });
  else notify(board, agentId, text, { taskUid: uid });
}

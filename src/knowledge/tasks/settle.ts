// Decides what the list takes of each request. The rules of claims have run on the board already, so this only
// checks that they ran on a current copy, and that a holder's late change still has the task's fence.
import { boardOfAgent, randomId } from "../../../coord/ids.ts";
import type { ExchangeAnswer, Proposal, SharedLine } from "../../../coord/sharing/protocol.ts";
import { asRefused, inLogOrder, replayLog, stateAfter, type TaskState } from "../../../coord/tasks/log.ts";
import { allowForOutage, endLapsedLeases, leaseToRestoredHolder, markChanged, renewLease } from "./leases.ts";
import type { ListedTask, ListState, Origin } from "./list-state.ts";
import type { BoardRequest } from "./request.ts";

export type Settlement = Pick<ExchangeAnswer, "verdict" | "roster" | "taskUid">;

/** Applies a batch to the list in memory, and returns what became of each request. */
export function settleAll(list: ListState, requests: readonly BoardRequest[]): Settlement[] {
  const writers = requests.filter(({ token }) => !token?.isReadOnly);
  // The list has lost changes that a board has seen. Under a new id, all boards send again what they have.
  if (writers.some((request) => isAheadOfList(list, request))) list.header.id = randomId();
  for (const request of writers) allowForOutage(list, request);
  const rosters = new Map(writers.map((request) => [request, renewLease(list, request)]));
  endLapsedLeases(list);
  if (writers.length > 0) list.header.heardMs = list.header.nowMs;

  const settlements = requests.map((request): Settlement => {
    const roster = rosters.get(request);
    if (!roster) return { verdict: "read_only" };
    // A request whose answer was lost may be repeated. Any other verdict would make the board run its rule again.
    const taskUid = takenBefore(list, request);
    if (taskUid) return { verdict: "accepted", roster, taskUid };
    if (request.cursor.listId !== list.header.id) return { verdict: "start_over", roster };
    // An overtaken request is merely repeated. One from a copy of the board must claim nothing in its name.
    if (roster.stamp !== request.roster.stamp) return { verdict: "overtaken", roster };
    if (request.cursor.changeNumber < list.header.erasedNumber) return { verdict: "behind", roster };
    return { ...settle(list, request), roster };
  });
  for (const board of list.touchedBoards)
    if (writers.some(({ boardId }) => boardId === board.id)) board.toldNumber = list.header.changeNumber;
  return settlements;
}

function isAheadOfList({ header, boards }: ListState, { boardId, cursor }: BoardRequest): boolean {
  // A board that has a cursor, but of which the list knows nothing, joined in the part that was lost.
  return cursor.listId === header.id && cursor.changeNumber > (boards.get(boardId)?.toldNumber ?? 0);
}

/** The task that has the first line of the request's proposal, if the list has taken that already. */
function takenBefore({ knownLines }: ListState, { proposal }: BoardRequest): string | undefined {
  const first = proposal?.isHistory ? undefined : proposal?.lines[0];
  return first && knownLines.get(first.id)?.[0];
}

function settle(list: ListState, request: BoardRequest): Settlement {
  const { waiting, messages, proposal } = request;
  for (const message of messages) {
    const toBoard = message.recipientId && (boardOfAgent(message.recipientId) ?? "");
    list.added.messages.push({
      ...originOf(request),
      toBoard,
      message: { ...message, atMs: Math.min(message.atMs, list.header.nowMs) },
    });
    markChanged(list, "announced");
  }
  for (const line of waiting) takeWaitingLine(list, request, line);
  if (!proposal) return { verdict: "accepted" };

  const current = isCurrent(list, request, proposal) ? proposal : withRunnerUp(list, request, proposal);
  if (!current) return { verdict: "outdated" };
  takeProposal(list, request, current);
  return { verdict: "accepted", taskUid: current.lines[0]?.taskUid };
}

function takeWaitingLine(list: ListState, request: BoardRequest, line: SharedLine): void {
  const task = list.tasks.get(line.taskUid);
  if (!task || isKnown(list, line)) return;
  appendLine(list, request, task, hasFence(task.state, line, request) ? line : asRefused(line, task.state));
}

/** A waiting claim is made by the holder, which passes the task to another agent, as when a subagent ends. */
function hasFence({ holderId, fence }: TaskState, line: SharedLine, { boardId }: BoardRequest): boolean {
  if (holderId === null || boardOfAgent(holderId) !== boardId) return false;
  return line.kind === "claimed"
    ? line.fence === fence + 1 && line.callerId === holderId
    : line.fence === fence && line.agentId === holderId;
}

const isKnown = ({ knownLines }: ListState, { id, taskUid }: SharedLine): boolean =>
  knownLines.get(id)?.includes(taskUid) ?? false;

/** Whether nothing that the proposal's rule can have relied on has changed since the board's cursor. */
function isCurrent(
  list: ListState,
  { boardId, cursor }: BoardRequest,
  { heads, lines, plans }: Proposal,
): boolean {
  const isUnchanged = (row: { changeNumber: number } | undefined): boolean =>
    (row?.changeNumber ?? 0) <= cursor.changeNumber;
  // A new task's number and the absence of a cycle depend on all other tasks.
  if (heads.length + plans.length > 0 && list.header.editedNumber > cursor.changeNumber) return false;
  const proposed = new Set(heads.map(({ uid }) => uid));
  return [...proposed, ...lines.map(({ taskUid }) => taskUid)].every((uid) => {
    const task = list.tasks.get(uid);
    if (!task) return proposed.has(uid);
    // Whether a holder is live depends on its board's roster and lease.
    const holdersBoard = boardOfAgent(task.state.holderId ?? "") ?? boardId;
    return isUnchanged(task) && (holdersBoard === boardId || isUnchanged(list.boards.get(holdersBoard)));
  });
}

function withRunnerUp(
  list: ListState,
  { cursor }: BoardRequest,
  { lines: [line], runnersUp = [] }: Proposal,
): Proposal | undefined {
  for (const number of runnersUp) {
    const task = list.tasks.get(list.uidsByNumber.get(number) ?? "");
    if (line && task && task.changeNumber <= cursor.changeNumber)
      return { heads: [], plans: [], lines: [{ ...line, taskUid: task.uid, fence: task.state.fence + 1 }] };
  }
  return undefined;
}

function takeProposal(
  list: ListState,
  request: BoardRequest,
  { heads, lines, plans, isHistory }: Proposal,
): void {
  const { header, tasks, nextNumber } = list;
  if (heads.length + plans.length > 0) header.editedNumber = nextNumber;
  markChanged(list, "announced");
  list.added.plans.push(...plans);
  for (const head of heads) {
    const task = tasks.get(head.uid) ?? {
      uid: head.uid,
      number: head.number,
      state: replayLog([]),
      loggedMs: 0,
    };
    tasks.set(head.uid, { ...task, head: { ...head, number: task.number }, changeNumber: nextNumber });
  }
  for (const line of lines) {
    const task = tasks.get(line.taskUid);
    if (!task || isKnown(list, line)) continue;
    if (isHistory)
      list.logs.set(task.uid, [...(list.logs.get(task.uid) ?? []), addLine(list, request, task, line)]);
    // A proposal is made now, whatever its board's clock says. History that comes later sorts by these times.
    else appendLine(list, request, task, { ...line, atMs: header.nowMs });
  }
  if (isHistory) for (const { uid } of heads) replayHistory(list, request, uid);
}

/** History may belong anywhere in a log, so the whole log is replayed. */
function replayHistory(list: ListState, request: BoardRequest, uid: string): void {
  const task = list.tasks.get(uid);
  if (!task) return;
  task.state = replayLog(inLogOrder(list.logs.get(uid) ?? []));
  if (task.state.holderId) leaseToRestoredHolder(list, task.state.holderId, request);
}

/** The line sorts after all others, and a clock that is ahead cannot put it into the future. */
function appendLine(list: ListState, request: BoardRequest, task: ListedTask, line: SharedLine): void {
  const atMs = Math.max(Math.min(line.atMs, list.header.nowMs), task.loggedMs + 1);
  task.state = stateAfter(task.state, addLine(list, request, task, { ...line, atMs }));
}

function addLine(list: ListState, request: BoardRequest, task: ListedTask, line: SharedLine): SharedLine {
  list.added.lines.push({ ...originOf(request), line });
  list.knownLines.set(line.id, [...(list.knownLines.get(line.id) ?? []), task.uid]);
  task.loggedMs = Math.max(task.loggedMs, line.atMs);
  task.changeNumber = list.nextNumber;
  markChanged(list, "announced");
  return line;
}

const originOf = ({ machine, token }: BoardRequest): Origin => ({ machine, token: token?.name ?? null });

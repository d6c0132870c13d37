// Stores a page of the list's changes in the board's copy.

import { agentById } from "../agents/agent.ts";
import { storePost } from "../agents/posts.ts";
import type { Board } from "../board.ts";
import { sendMessage } from "../mail.ts";
import { eraseForgottenText } from "../tasks/erase.ts";
import { insertTask, nextNumber, writeFields } from "../tasks/fields.ts";
import { forgottenOn } from "../tasks/forgotten.ts";
import { isRefused, type LogLine, replaceLines, selectLines } from "../tasks/log.ts";
import { storeSharedPlan } from "../tasks/plans.ts";
import { reloadTask, type Task, taskByNumber, taskByUid } from "../tasks/task.ts";
import { withKeptHead, withKeptLine } from "./expired.ts";
import { notifyOfChanges, notifyOfNewNumber } from "./notices.ts";
import type { Changed, Changes, SharedLine, SharedMessage, TaskHead } from "./protocol.ts";
import { agentNamedBy, idOnBoard, storeRoster } from "./remote-agents.ts";

export interface Renumbering {
  task: Task;
  formerNumber: number;
}

/**
 * Stores the changes after `afterNumber`. Several processes exchange at once, so the board may have the earlier
 * ones already. Returns the board's tasks that have got another number.
 */
export function storeChanges(
  board: Board,
  ownBoardId: string,
  changes: Changes,
  afterNumber: number,
): Renumbering[] {
  const fresh = <Row>(rows: Changed<Row>[]): Row[] =>
    rows.filter(({ changeNumber }) => changeNumber > afterNumber);
  return board.write(() => {
    const renumberings = storeHeads(board, fresh(changes.heads));
    const linesByTask = new Map<string, SharedLine[]>();
    for (const line of fresh(changes.lines)) {
      if (!linesByTask.get(line.taskUid)?.push(line)) linesByTask.set(line.taskUid, [line]);
    }
    for (const [uid, lines] of linesByTask) storeLines(board, ownBoardId, reloadTask(board, { uid }), lines);
    for (const head of fresh(changes.heads)) eraseForgottenText(board, head);
    for (const plan of fresh(changes.plans)) storeSharedPlan(board, plan);
    for (const message of fresh(changes.messages)) storeMessage(board, ownBoardId, message);
    for (const other of fresh(changes.boards))
      if (other.id !== ownBoardId) storeRoster(board, ownBoardId, other);
    return renumberings;
  });
}

/**
 * The list's numbers hold. As with task files, a task of this board that had one of them gets the next free
 * number, and keeps its file.
 */
function storeHeads(board: Board, heads: readonly TaskHead[]): Renumbering[] {
  const formerNumbers = new Map<string, number>();
  const giveWay = ({ uid, number }: Task): void => {
    if (!formerNumbers.has(uid)) formerNumbers.set(uid, number);
    // A negative number is nobody's. The final one is chosen when all of the list's have been placed.
    board.run("UPDATE tasks SET number = -rowid WHERE uid = ?", uid);
  };
  for (const head of heads) {
    const [known, rival] = [taskByUid(board, head.uid), taskByNumber(board, head.number)];
    if (rival && rival.uid !== head.uid) giveWay(rival);
    if (known && known.number !== head.number) giveWay(known);
    storeHead(board, withKeptHead(board, head, known), known);
  }
  return [...formerNumbers].map(([uid, formerNumber]) => {
    board.run(
      `UPDATE tasks SET number = ?, filed_as = coalesce(filed_as, ?), renumbered_at = ?, is_shared = 0
       WHERE uid = ? AND number < 0`,
      nextNumber(board),
      formerNumber,
      board.runtime.clock.now().wallMs,
      uid,
    );
    const task = reloadTask(board, { uid });
    notifyOfNewNumber(board, task, formerNumber);
    return { task, formerNumber };
  });
}

function storeHead(
  board: Board,
  { uid, number, filedAs, fields, ...head }: TaskHead,
  known: Task | undefined,
): void {
  // The name comes from another machine, and must not lead out of the folder of task files.
  const fileName = head.fileName.replace(/[/\\]/g, "-");
  const identity = { uid, number, filedAs, fileName, renumberedAtMs: null };
  if (known) writeFields(board, uid, fields);
  else insertTask(board, identity, fields);
  board.run(
    "UPDATE tasks SET number = :number, filed_as = :filedAs, file_name = :fileName, is_shared = 1 WHERE uid = :uid",
    identity,
  );
}

function storeLines(board: Board, ownBoardId: string, before: Task, shared: readonly SharedLine[]): void {
  const known = new Map(selectLines(board, "WHERE task_uid = ?", before.uid).map((line) => [line.id, line]));
  const lines = shared.map((line) => withKeptLine(lineOnBoard(board, ownBoardId, line), known.get(line.id)));
  const isNews = (line: LogLine): boolean => {
    const earlier = known.get(line.id);
    return !earlier || (isRefused(line) && !isRefused(earlier));
  };
  notifyOfChanges(board, before, replaceLines(board, before, lines), lines.filter(isNews));
}

function lineOnBoard(board: Board, ownBoardId: string, line: SharedLine): SharedLine {
  const { agentId, callerId } = line;
  const agent = agentId === null ? undefined : agentNamedBy(board, ownBoardId, { ...line, agentId });
  if (!agent) return { ...line, agentId: null };
  return {
    ...line,
    agentId: agent.id,
    agent: agent.name,
    callerId: callerId && idOnBoard(ownBoardId, callerId),
    // The list has only the name of a worktree's folder, whereas this board knows its own agents' paths.
    worktree: agent.worktree ?? line.worktree,
  };
}

/** Mail from another machine is never labelled as the person's, since a teammate is not this agent's user. */
function storeMessage(board: Board, ownBoardId: string, message: SharedMessage): void {
  const { uid, recipientId, text, wakes, taskUid } = message;
  if (forgottenOn(board).has(uid)) return;
  const sender = agentNamedBy(board, ownBoardId, message);
  if (!sender) return;
  if (recipientId === null) {
    storePost(board, sender, message);
    return;
  }
  const recipient = agentById(board, idOnBoard(ownBoardId, recipientId));
  if (recipient && !recipient.remote && !board.get("SELECT 1 FROM messages WHERE uid = ?", uid))
    sendMessage(board, sender.name, recipient.id, text, {
      uid,
      wakes: wakes ?? undefined,
      taskUid: taskUid ?? undefined,
    });
}

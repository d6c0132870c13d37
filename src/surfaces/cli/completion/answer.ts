import { openTasks, taskLabel } from "../../../../coord/tasks/task.ts";
import { oneLine } from "../../../core/text/text.ts";
import { type Caller, Workspace } from "../../../core/workspace/workspace.ts";
import { print } from "../command.ts";
import type { Word } from "../help/listing.ts";
import { candidatesFor } from "./candidates.ts";

/** For the scripts beside this file. */
export async function answerShell(words: readonly string[], caller: Caller): Promise<void> {
  const candidates = await candidatesFor(words, () => tasksOnBoard(caller));
  const rows = candidates.map(({ word, summary }) => (summary ? `${word}\t${oneLine(summary)}` : word));
  if (rows.length > 0) await print(rows.join("\n"));
}

/** A press of Tab makes no board, and registers nobody. */
async function tasksOnBoard(caller: Caller): Promise<Word[]> {
  const { currentBoard } = await import("../../../install/doctor/local.ts");
  const workspace = await Workspace.open({ ...caller, ignoresSettings: true });
  try {
    const board = currentBoard(workspace);
    const tasks = board ? openTasks(board) : [];
    return tasks.map(({ number, title }) => ({ word: taskLabel(number), summary: title }));
  } finally {
    workspace.close();
  }
}

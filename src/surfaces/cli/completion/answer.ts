import { openTasks, taskLabel } from "../../../../coord/tasks/task.ts";
import { oneLine } from "../../../core/text/text.ts";
import { type Caller, Workspace } from "../../../core/workspace/workspace.ts";
import { print } from "../command.ts";
import type { DescribedWord } from "../help/listing.ts";
import { candidatesFor } from "./candidates.ts";

/** Answers `waysign __complete WORD…`, which the shell's completion script calls at each press of Tab. */
export async function answerShell(words: readonly string[], caller: Caller): Promise<void> {
  const candidates = await candidatesFor(words, () => tasksOnBoard(caller));
  const rows = candidates.map(({ word, summary }) => (summary ? `${word}\t${oneLine(summary)}` : word));
  if (rows.length > 0) await print(rows.join("\n"));
}

/** The open tasks, if there is a board. A press of Tab must not create one, or register an agent. */
async function tasksOnBoard(caller: Caller): Promise<DescribedWord[]> {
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

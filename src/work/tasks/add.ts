// Adds a task to the board, and chooses the name of its file.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { addTask, type FileNamer, type TaskEdit } from "../../../coord/tasks/edit.ts";
import type { TaskOutcome } from "../../../coord/tasks/outcome.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { slug } from "../../core/text/text.ts";

const NAME_WORDS_CHARS_MAX = 40;
/**
 * How much of the uid goes into a file's name, so that two clones that each add a T-003 use different paths.
 */
const NAME_UID_CHARS = 6;

export function addNamedTask(board: Board, agent: Agent, fields: TaskEdit & { title: string }): TaskOutcome {
  return addTask(board, agent, { ...fields, fileName: fileNamedAfter(board.runtime.redact(fields.title)) });
}

/** Names a task's file after its redacted title, as in `T-003-add-refunds-4k0x9c.md`. */
export function fileNamedAfter(title: string): FileNamer {
  const words = slug(title, NAME_WORDS_CHARS_MAX) || "task";
  return (number, uid) => `${taskLabel(number)}-${words}-${uid.slice(0, NAME_UID_CHARS)}.md`;
}

import type { Agent } from "../../coord/agents/agent.ts";
import type { Board } from "../../coord/board.ts";
import { taskLabel, tasksHeldBy } from "../../coord/tasks/task.ts";
import { GREETING_CHARS_MAX } from "../base/limits.ts";
import { clip, oneLine, quoted } from "../base/text.ts";

const HELD_TASKS_MAX = 3;
const TITLE_CHARS_MAX = 80;

const COMMANDS = `Other agents share this board. From your shell:
  waysign status                 who is doing what
  waysign claim --next           before you start a task
  waysign post "progress"        as you go
  waysign inbox                  mail from the others; answer with send
  waysign done T-001 "summary"   when it is finished
  waysign run -- COMMAND         runs it, and shows a known fix if it fails`;

/** What an agent is told when its session starts. It does not grow with the board. */
export function greeting(board: Board, agent: Agent): string {
  const held = tasksHeldBy(board, agent.id);
  const lines = held
    .slice(0, HELD_TASKS_MAX)
    .map(({ number, title }) => quoted(`${taskLabel(number)} ${clip(oneLine(title), TITLE_CHARS_MAX)}`));
  if (held.length > lines.length) lines.push(`and ${held.length - lines.length} more`);
  const holding = held.length > 0 ? ["You hold:", ...lines] : [];
  return clip([`waysign: you are agent ${agent.name}.`, ...holding, COMMANDS].join("\n"), GREETING_CHARS_MAX);
}

// The greeting that an agent gets when its session starts: its name, what it holds, what waits for it, and
// the brief. Its length is bounded, however much is on the board.

import { relative } from "node:path";
import type { Agent } from "../../../../coord/agents/agent.ts";
import { setFlag } from "../../../../coord/agents/hook-state.ts";
import type { Board } from "../../../../coord/board.ts";
import { unreadCount } from "../../../../coord/mail.ts";
import { reservationsOf } from "../../../../coord/reservations/reservations.ts";
import { readyCount, unfinishedIn } from "../../../../coord/tasks/ready.ts";
import { type Task, taskLabel, tasksHeldBy } from "../../../../coord/tasks/task.ts";
import { pathWithin, realPath } from "../../../core/files/paths.ts";
import { clip, oneLine, plural, quoted } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { countSession } from "../../../fixes/board-copy/failures/cause-counts.ts";
import { agentContextOf } from "../../../fixes/learning/live/worktree.ts";
import { briefLines, briefText } from "../../../recall/brief/compose-brief.ts";
import type { PendingNotice } from "../../../work/mail/notice.ts";
import { GREETING_CHARS_MAX } from "../limits.ts";

const TASKS_SHOWN_MAX = 2;
const LINE_CHARS_MAX = 70;
const READY_COUNTED_MAX = 100;

const COMMANDS = `Use waysign's MCP tools, or its command:
  status; claim T-001 or claim --next before you start a task; post "progress";
  send NAME "text"; inbox; done T-001 "summary"
Known fixes come to you when a command fails. Record a hard one with recall and fix.`;

export function greeting(workspace: Workspace, agent: Agent): PendingNotice {
  const { board } = workspace;
  const introduction = introductionOf(board, agent, workspace.caller.cwd);
  const lines = briefLines(agentContextOf(workspace, agent), GREETING_CHARS_MAX - introduction.length - 1);
  return {
    text: [introduction, briefText(lines)].filter(Boolean).join("\n"),
    delivered() {
      setFlag(board, agent, "greeting_due", false);
      countSession(
        board,
        agent,
        lines.flatMap(({ keys }) => keys),
      );
    },
  };
}

function introductionOf(board: Board, agent: Agent, cwd: string): string {
  const who = `waysign: you are agent ${agent.name}, on a board shared with other agents.`;
  const held = taskLines("You hold", tasksHeldBy(board, agent.id));
  // A subagent gets no list of waiting work or of commands, since its parent has chosen its work.
  if (agent.parentId !== null) return [who, ...held].join("\n");

  const reserved = reservationsOf(board, agent).map(({ path }) => path);
  const unfinished = agent.worktree === null ? [] : unfinishedIn(board, agent.worktree);
  const [unread, ready] = [unreadCount(board, agent.id), readyCount(board, READY_COUNTED_MAX)];
  const waiting = [
    unread > 0 && plural(unread, "unread message"),
    ready > 0 && `${plural(ready, "ready task")}${ready === READY_COUNTED_MAX ? " or more" : ""}`,
  ].filter(Boolean);
  const isOutside = agent.worktree !== null && pathWithin(agent.worktree, realPath(cwd)) === undefined;
  const facts = [
    who,
    ...(isOutside
      ? [`Run waysign in ${JSON.stringify(relative(cwd, agent.worktree ?? ""))}, whose board this is.`]
      : []),
    ...(waiting.length > 0 ? [`Waiting: ${waiting.join(", ")}.`] : []),
    ...held,
    ...taskLines("Left unfinished in this worktree", unfinished),
    ...(reserved.length > 0 ? ["You have reserved:", quotedLine(reserved.join(", "))] : []),
  ];
  return `${clip(facts.join("\n"), GREETING_CHARS_MAX - COMMANDS.length - 1)}\n${COMMANDS}`;
}

function taskLines(title: string, tasks: readonly Task[]): string[] {
  if (tasks.length === 0) return [];
  const shown = tasks.slice(0, TASKS_SHOWN_MAX);
  return [
    `${title}${tasks.length > shown.length ? ` ${tasks.length} tasks, among them` : ""}:`,
    ...shown.map((task) => quotedLine(`${taskLabel(task.number)} ${task.title}`)),
  ];
}

function quotedLine(text: string): string {
  return quoted(clip(oneLine(text), LINE_CHARS_MAX));
}

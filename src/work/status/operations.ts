import * as z from "zod/mini";
import type { Agent } from "../../../coord/agents/agent.ts";
import { callsOf } from "../../../coord/agents/calls.ts";
import { editsOf } from "../../../coord/agents/edits.ts";
import { sessionValues } from "../../../coord/agents/hook-state.ts";
import { isLiveAgent } from "../../../coord/agents/liveness.ts";
import { feed, postsBy } from "../../../coord/agents/posts.ts";
import { todosOf } from "../../../coord/agents/todos.ts";
import type { Board } from "../../../coord/board.ts";
import { unreadCount, unreadOfPeople } from "../../../coord/mail.ts";
import { outboxCounts } from "../../../coord/outbox.ts";
import { currentReservations } from "../../../coord/reservations/reservations.ts";
import { lineOfStatus } from "../../../coord/tasks/log.ts";
import { topOpenTasks } from "../../../coord/tasks/ready.ts";
import { openTasks, type Task, taskCount } from "../../../coord/tasks/task.ts";
import type { Context } from "../../core/operations/context.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { isoTime } from "../../core/time/duration.ts";
import { projectName, projectTitle } from "../../core/workspace/project.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { lastSyncError } from "../../knowledge/sync-state.ts";
import { agentView } from "../agents/views.ts";
import { readCaughtUp } from "../needs/catch-up.ts";
import { postView } from "../posts/views.ts";
import { liveAgents } from "../radar/announce.ts";
import { lastScanAtMs, storedConflicts } from "../radar/conflict.ts";
import { conflictView } from "../radar/views.ts";
import { reservationView } from "../reservations/views.ts";
import { refreshTasks } from "../sharing/open-list.ts";
import { sharingView } from "../sharing/views.ts";
import { boardWithTaskFiles } from "../tasks/operations/task-file-sync.ts";
import { labelsOf, type TaskView, taskView } from "../tasks/views.ts";

const FEED_POSTS_MAX = 20;

export const status = defineOperation({
  name: "status",
  summary: "See what needs attention, and who is doing what.",
  input: z.object({}),
  async run(context: KnowledgeContext) {
    heartbeatUnlessPerson(context);
    await refreshTasks(context);
    return readStatus(context);
  },
});

/**
 * Records a heartbeat, unless the caller is known only by its worktree. That is usually a person checking on
 * the agent there, which must not keep the agent live.
 */
export const heartbeatUnlessPerson = (context: Context): void =>
  context.heartbeatIfRegistered({ unlessByWorktree: true });

/**
 * Reads the whole status. It records no heartbeat, because a screen left open does not show an agent at work.
 */
export async function readStatus(context: Context) {
  return (await readScreen(context, Number.POSITIVE_INFINITY)).status;
}

/** Like `readStatus`, but skips the `todo` tasks that could not fit in `rows`. `unlisted` is their count. */
export async function readScreen(context: Context, rows: number) {
  const board = await boardWithTaskFiles(context);
  const [project, title] = [projectName(context.workspace), projectTitle(context.workspace)];
  return readCaughtUp(context.workspace, (agents) => {
    const tasks = Number.isFinite(rows) ? topOpenTasks(board, rows) : openTasks(board);
    const conflicts = storedConflicts(board);
    const audience = conflicts.length > 0 ? liveAgents(board) : [];
    const scanAtMs = lastScanAtMs.read(board);
    const status = {
      project,
      project_title: title,
      agents: agentsWithWork(
        board,
        agents,
        tasks.filter(({ holderId }) => holderId !== null),
      ),
      tasks: tasks.map((task) => withReason(board, task)),
      done: taskCount(board, "done"),
      reservations: currentReservations(board).map(reservationView),
      conflicts: conflicts.map((conflict) => conflictView(conflict, audience)),
      scanned_at: scanAtMs === undefined ? null : isoTime(scanAtMs),
      feed: feed(board, FEED_POSTS_MAX).map(postView),
      people: unreadOfPeople(board),
      outbox: outboxView(context.workspace),
      shared_tasks: sharingView(board),
    };
    return {
      status,
      unlisted: taskCount(board, "todo") - tasks.filter((task) => task.status === "todo").length,
    };
  });
}

function agentsWithWork(board: Board, agents: readonly Agent[], held: readonly Task[]) {
  return agents.map((agent) => ({
    ...agentView(board, agent),
    tasks: labelsOf(held.filter(({ holderId }) => holderId === agent.id)),
    last_post: postsBy(board, agent.id, 1).map(postView)[0] ?? null,
    unread: unreadCount(board, agent.id),
    command: commandInFlight(board, agent),
    edited: editsOf(board, agent),
    todo: todoView(board, agent),
  }));
}

/**
 * The item of its host's to-do list that the agent is at. Null if none is open, or if the agent has not touched
 * the list since its person's last prompt, which may have asked for something else.
 */
function todoView(board: Board, agent: Agent) {
  const todos = todosOf(board, agent);
  const current =
    todos.find(({ status }) => status === "doing") ?? todos.find(({ status }) => status === "pending");
  const writtenAtMs = Math.max(...todos.map(({ atMs }) => atMs));
  if (!current || writtenAtMs < (sessionValues(board, agent)?.prompted_at ?? 0)) return null;
  const done = todos.filter(({ status }) => status === "done").length;
  return { text: current.text, done, total: todos.length, at: isoTime(writtenAtMs) };
}

function commandInFlight(board: Board, agent: Agent): { text: string; since: string } | null {
  const call = callsOf(board, agent).find(({ kind, text }) => kind === "shell" && text !== "");
  // A command that waits for permission is not running.
  const isRunning = call && call.id !== agent.need?.call && isLiveAgent(board, agent.id);
  return isRunning ? { text: call.text, since: isoTime(call.atMs) } : null;
}

/** A blocked task has no holder, so `blocked_agent` says who could not go on with it. */
function withReason(board: Board, task: Task): TaskView & { reason?: string; blocked_agent?: string } {
  const line = task.status === "blocked" ? lineOfStatus(board, task) : undefined;
  return { ...taskView(task), ...(line && { reason: line.reason, blocked_agent: line.agent }) };
}

function outboxView(workspace: Workspace) {
  const { board } = workspace;
  const { pending, setAside, oldestPendingAtMs } = outboxCounts(board);
  const oldest = oldestPendingAtMs === null ? null : isoTime(oldestPendingAtMs);
  return { pending, set_aside: setAside, oldest, error: lastSyncError.read(board) ?? null };
}

import * as z from "zod/mini";
import type { Agent } from "../../../coord/agents/agent.ts";
import { sessionValues } from "../../../coord/agents/hook-state.ts";
import type { Board } from "../../../coord/board.ts";
import type { Message } from "../../../coord/mail.ts";
import { sendMessage } from "../../../coord/mail.ts";
import { claimTask } from "../../../coord/tasks/claims.ts";
import type { Task } from "../../../coord/tasks/task.ts";
import { taskLabel, tasksHeldBy } from "../../../coord/tasks/task.ts";
import { WaysignError } from "../../core/errors.ts";
import { flag, taskId } from "../../core/operations/fields.ts";
import type { ResultOf } from "../../core/operations/operation.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { lines, wrap } from "../../core/terminal/layout.ts";
import { listed } from "../../core/text/text.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { addressField, agentCalled, otherAgents, unknownAgentError } from "../agents/others.ts";
import { agentView } from "../agents/views.ts";
import { trackDeliveries } from "../mail/delivery.ts";
import { deliveryNote } from "../mail/outcome.ts";
import { catchUpOnHosts } from "../needs/catch-up.ts";
import { handoverOf } from "../tasks/handover.ts";
import { findTask, taskOrThrow } from "../tasks/operations/refusals.ts";
import { taskListOf } from "../tasks/operations/task-file-sync.ts";
import { renderHandover } from "../tasks/render.ts";
import { labelsOf, taskView } from "../tasks/views.ts";

export const assign = defineOperation({
  name: "assign",
  summary: "Give a task to an agent, which is told or woken.",
  input: z.object({
    task: taskId,
    name: addressField("The agent's name"),
    force: flag("For a person: take it even from a live holder, who is told"),
  }),
  async run(context: KnowledgeContext, { task: number, name, force }) {
    const tasks = await taskListOf(context);
    const { board, author, isPerson } = context;
    catchUpOnHosts(context.workspace);
    function handOut() {
      const assignee = assigneeNamed(board, author, name.trim());
      const { holderId: formerHolder } = findTask(board, number);
      const outcome = claimTask(board, assignee, number, { force, assignedBy: author });
      if (outcome.kind === "held") throw heldError(outcome.task);
      // Repeating the call sends no second message, and nobody needs one about their own call.
      const isNews = formerHolder !== assignee.id && author.id !== assignee.id;
      return { task: taskOrThrow(board, outcome), assignee, isNews };
    }
    let confirm = trackDeliveries(context.workspace, []);
    const { task, assignee } = await tasks.change(handOut, ({ isNews, ...handed }) => {
      if (!isNews) return;
      const message = announce(board, { ...handed, author, isPerson });
      confirm = trackDeliveries(context.workspace, [{ recipient: handed.assignee, message }]);
    });
    const [recipient = null] = await confirm();
    const others = tasksHeldBy(board, assignee.id).filter(({ uid }) => uid !== task.uid);
    const handover = handoverOf(context.workspace, task);
    return { task: taskView(task), recipient, handover, also_holds: labelsOf(others) };
  },
});

function assigneeNamed(board: Board, author: Agent, name: string): Agent {
  const agent = agentCalled(board, name);
  if (!agent) throw unknownAgentError(name, otherAgents(board, author), "Nothing changed.");
  if (agentView(board, agent).state !== "gone") return agent;
  throw new WaysignError("not_found", {
    message: `${agent.name} is gone, so it would not do the task.`,
    next: "Nothing changed. See who is here with `waysign status`.",
  });
}

function heldError({ number, holder }: Task): WaysignError {
  return new WaysignError("held", {
    message: `${taskLabel(number)} is held by ${holder}.`,
    next: "Nothing changed. Assign another task, or ask the holder to release this one. A person may add --force.",
    details: { holder },
  });
}

interface Assignment {
  task: Task;
  author: Agent;
  assignee: Agent;
  isPerson: boolean;
}

function announce(board: Board, { task, author, assignee, isPerson }: Assignment): Message | undefined {
  const id = taskLabel(task.number);
  const words = `I have assigned ${id} to you, and you hold it now: ${JSON.stringify(task.title)}
Start with waysign claim ${id}, which shows its description and earlier work. End with waysign done or release.`;
  // Two agents could hand tasks back and forth for ever, so an assignment from a host's session has a budget.
  const wakes = !isPerson && sessionValues(board, author) ? "within_budget" : "always";
  return sendMessage(board, author.name, assignee.id, words, {
    isFromPerson: isPerson,
    wakes,
    taskUid: task.uid,
  });
}

export function renderAssigned({
  task,
  recipient,
  handover,
  also_holds: others,
}: ResultOf<typeof assign>): string {
  return lines(
    wrap(`${task.holder} holds ${task.id}: ${task.title}`),
    recipient && wrap(deliveryNote(recipient)),
    task.waits_for.length > 0 && wrap(`It still waits for ${listed(task.waits_for)}.`),
    others.length > 0 && wrap(`${task.holder} also holds ${listed(others)}.`),
    handover && `\n${renderHandover(handover)}`,
  );
}

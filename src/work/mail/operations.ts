import * as z from "zod/mini";
import { type Agent, agentById, agentByName } from "../../../coord/agents/agent.ts";
import { hasHiddenSubagent } from "../../../coord/agents/calls.ts";
import type { Board } from "../../../coord/board.ts";
import { UNREAD_PER_AGENT_MAX } from "../../../coord/limits.ts";
import { mailHistory, markRead, sendMessage, unreadCount, unreadMessages } from "../../../coord/mail.ts";
import { membershipOf } from "../../../coord/membership.ts";
import { ifWritable } from "../../../coord/sqlite/fault.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { WaysignError } from "../../core/errors.ts";
import type { Context } from "../../core/operations/context.ts";
import { count, flag, taskId, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { parseDuration } from "../../core/time/duration.ts";
import { callingAgent, heartbeatPeriodMs } from "../../core/workspace/caller/identity.ts";
import { LIST_ROWS_MAX } from "../../fixes/limits.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { NOTE_CHARS_MAX } from "../../knowledge/limits.ts";
import { addressField, agentCalled, otherAgents, unknownAgentError } from "../agents/others.ts";
import { catchUpOnHosts } from "../needs/catch-up.ts";
import { refreshTasks } from "../sharing/open-list.ts";
import { findTask } from "../tasks/operations/refusals.ts";
import { trackDeliveries } from "./delivery.ts";
import { INBOX_MESSAGES_DEFAULT, INBOX_WAIT_MS_MAX } from "./limits.ts";
import { messageView } from "./views.ts";

const EVERYBODY = "all";
const WAIT_FORM = "must be a duration of at most 24h, such as 30s or 5m";

const waitMs = z.pipe(
  z.string(WAIT_FORM).check(z.describe("Wait this long for a message, such as 30s or 5m")),
  z.transform(parseDuration).check(z.refine((ms) => ms !== undefined && ms <= INBOX_WAIT_MS_MAX, WAIT_FORM)),
);

export const send = defineOperation({
  name: "send",
  summary: "Send a message to an agent, a task's holder, or all.",
  input: z.object({
    to: addressField(`An agent's name, a task's id, or "${EVERYBODY}"`),
    text: text("The message", NOTE_CHARS_MAX),
  }),
  async run(context: KnowledgeContext, input) {
    const { board, isPerson } = context;
    const sender = isPerson ? context.author : context.agent;
    const to = input.to.trim();
    const isForAll = to.toLowerCase() === EVERYBODY;
    const agentsWakes = isForAll ? undefined : "within_budget";
    const wakes = isPerson ? "always" : agentsWakes;
    catchUpOnHosts(context.workspace);
    // Mail within the board never waits for the team's list.
    if (agentByName(board, to)?.remote !== null) await refreshTasks(context);
    const { message, confirm } = board.write(({ wallMs }) => {
      const options = { isFromPerson: isPerson, wakes, atMs: wallMs } as const;
      const deliveries = reachable(board, recipientsOf(board, sender, to)).map((recipient) => ({
        recipient,
        message: sendMessage(board, sender.name, recipient.id, input.text, options),
      }));
      const first = deliveries.find((delivery) => delivery.message)?.message;
      if (!first) throw inboxFull();
      return { message: first, confirm: trackDeliveries(context.workspace, deliveries) };
    });
    return {
      message: { ...messageView(message), ...(isForAll && { to: EVERYBODY }) },
      recipients: await confirm(),
    };
  },
});

export const inbox = defineOperation({
  name: "inbox",
  summary: "Read your new messages, oldest first.",
  input: z
    .object({
      wait: z.optional(waitMs),
      history: flag("What you sent and received, read or not. Marks nothing as read"),
      limit: z.optional(count(`At most this many (default: ${INBOX_MESSAGES_DEFAULT})`, 1, LIST_ROWS_MAX)),
    })
    .check(z.refine(({ wait, history }) => !(wait && history), "cannot both wait and show the history")),
  async run(context: KnowledgeContext, { wait, history, limit = INBOX_MESSAGES_DEFAULT }) {
    const { board } = context;
    const agent = context.agentEvenIfReadOnly();
    context.showsMail = true;
    if (!history && unreadCount(board, agent.id) === 0) await refreshTasks(context);
    if (history)
      return {
        messages: mailHistory(board, agent, { box: "both", limit }).reverse().flat().map(messageView),
        unread: unreadCount(board, agent.id),
      };
    if (wait && unreadCount(board, agent.id) === 0) await waitForMail(context, agent, wait);
    const messages = unreadMessages(board, agent, limit);
    if (messages.length > 0 && !hasHiddenSubagent(board, agent))
      context.afterDelivery(() => markRead(board, messages));
    return { messages: messages.map(messageView), unread: unreadCount(board, agent.id) - messages.length };
  },
});

/**
 * Waits until mail arrives or `limitMs` is over. It sends heartbeats meanwhile, so the agent keeps its
 * claims.
 */
async function waitForMail(context: Context, agent: Agent, limitMs: number): Promise<void> {
  const { board, workspace } = context;
  const { boardChanges } = await import("../../core/workspace/watch.ts");
  const standIn = new (await import("../sharing/stand-in.ts")).StandIn({ isViewer: true });
  standIn.watch(workspace.caller);
  try {
    const endMs = performance.now() + limitMs;
    let beatAtMs = performance.now() + heartbeatPeriodMs(workspace);
    for await (const _ of boardChanges(board, () => Math.min(endMs, beatAtMs) - performance.now())) {
      if (unreadCount(board, agent.id) > 0 || performance.now() >= endMs) return;
      if (performance.now() < beatAtMs) continue;
      ifWritable(() => callingAgent(workspace, { mayBePerson: agent.isPerson }));
      beatAtMs = performance.now() + heartbeatPeriodMs(workspace);
    }
  } finally {
    standIn.stop();
  }
}

/**
 * Resolves `to`, which is a task's id (for its holder), an agent's name, or "all". Throws if nobody matches.
 */
function recipientsOf(board: Board, sender: Agent, to: string): Agent[] {
  if (/^T-\d+$/i.test(to)) return [holderOf(board, taskId.safeParse(to).data ?? 0)];
  const named = agentCalled(board, to);
  if (named) return [named];
  const others = otherAgents(board, sender);
  if (to.toLowerCase() === EVERYBODY && others.length > 0) return others;
  throw unknownAgentError(to, others, "Nothing was sent.");
}

/** A token that only reads can send nothing to other boards, so their agents are left out. */
function reachable(board: Board, recipients: Agent[]): Agent[] {
  if (!membershipOf(board)?.isReadOnly) return recipients;
  const own = recipients.filter(({ remote }) => !remote);
  if (own.length > 0) return own;
  throw new WaysignError("forbidden", {
    message: "This token only reads, so mail cannot reach the agents of other machines.",
    next: "Nothing was sent. An admin makes one that may write, with `waysign token create`.",
  });
}

function holderOf(board: Board, number: number): Agent {
  const { holderId } = findTask(board, number);
  const holder = holderId === null ? undefined : agentById(board, holderId);
  if (holder && holder.remote?.state !== "unknown") return holder;
  throw new WaysignError("not_found", {
    message: `Nobody${holder ? " whom this board can reach" : ""} holds ${taskLabel(number)}.`,
    next: `Nothing was sent. Leave a note for its next holder with \`waysign task edit ${taskLabel(number)} --description\`.`,
  });
}

function inboxFull(): WaysignError {
  return new WaysignError("too_large", {
    message: `The recipient has ${UNREAD_PER_AGENT_MAX} unread messages, which is the limit.`,
    next: "Nothing was sent. It is not reading its mail, so tell your user.",
  });
}

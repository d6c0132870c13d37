// The plugin that runs inside DeepSeek Harness. It forwards the harness's events ("points") to the hook, and
// applies the answers.
import { randomUUID } from "node:crypto";
import type { HookAnswer, Payload } from "../event.ts";
import { askAtPrompt, askHook, startSession } from "../shared/ask-hook.ts";
import { type MessagePart, saveLastReply, takeLastReply, textIn } from "../shared/message-text.ts";

interface Session {
  header: { id: string; cwd?: string };
}

interface Message {
  source?: { kind: string; plugin?: string };
  content?: MessagePart[];
}

interface SessionEvent {
  type: string;
  data?: { message?: Message; reason?: { kind?: string } };
}

/** The data of `approval/asked`. That of `approval/decided` has the same `id`. */
interface Approval {
  id: string;
  toolName: string;
  callId?: string;
  reason?: string;
}

interface Agent {
  session: Session;
  /** Gives the agent another message, which keeps its turn from ending. */
  steer(message: Message): void;
}

interface Execution {
  name: string;
  callId: string;
  arguments: unknown;
  agent?: Agent;
}

type Next = () => Promise<{ kind: string; messages?: Message[]; additionalContexts?: Message[] }>;

interface Harness {
  on<Args extends unknown[]>(point: string, listener: (...args: Args) => unknown): void;
}

export const name = "waysign";

/** The harness does not fire `agent/turn-stopping` for a turn that ends for one of these reasons. */
const HALTS: readonly unknown[] = ["aborted", "error", "blocked"];

/** A policy, or the lack of anybody to ask, decides an approval at once, and no prompt is shown. */
const UNATTENDED_MS_MAX = 200;

/** By call id, the arguments of each call in flight, which a request for approval does not repeat. */
const argumentsByCall = new Map<string | undefined, unknown>();
/** By their ids, the approvals that are too young to be reported, each with the timer that will report it. */
const youngApprovals = new Map<string, NodeJS.Timeout>();

export function apply(harness: Harness): void {
  harness.on("agent/session-start", ({ agent, source }: { agent: Agent; source: string }) => {
    void ask("agent/session-start", agent.session, { source });
  });
  harness.on("session/event", (session: Session, { type, data }: SessionEvent) => {
    if (type === "assistant/message") saveLastReply(session.header.id, textIn(data?.message?.content));
    const isHalt = type === "turn/end" && HALTS.includes(data?.reason?.kind);
    if (type === "compaction/end" || isHalt) void ask(type, session, { reason: data?.reason });
    if (type === "approval/asked") approvalAsked(session, data as Approval);
    if (type === "approval/decided") approvalDecided(session, data as Approval);
  });
  harness.on("agent/pre-step", beforeStep);
  harness.on("tools/pre-execute", beforeTool);
  harness.on("tools/post-execute", afterTool);
  harness.on("agent/turn-stopping", async ({ agent }: { agent: Agent }) => {
    const answer = await ask("agent/turn-stopping", agent.session, takeLastReply(agent.session.header.id));
    if (answer) agent.steer(messageOf(answer));
  });
  harness.on("agent/disposed", ({ agent }: { agent: Agent }) => {
    void ask("agent/disposed", agent.session);
  });
}

async function beforeStep(
  { agent, messages }: { agent: Agent; messages: Message[] },
  next: Next,
): Promise<unknown> {
  const step = await next();
  // A step of the kind "enter" takes new messages to the model. Those that plugins have added are no prompt.
  const isPrompt = step.kind === "enter" && messages.some(({ source }) => source?.kind !== "plugin");
  const text = textIn(
    messages.flatMap(({ source, content = [] }) => (source?.kind === "user" ? content : [])),
  );
  const answer = isPrompt && (await ask("agent/pre-step", agent.session, { text }));
  return answer ? { ...step, messages: [...(step.messages ?? []), messageOf(answer)] } : step;
}

async function beforeTool(execution: Execution, next: Next): Promise<unknown> {
  argumentsByCall.set(execution.callId, execution.arguments);
  const answer = await askAbout("tools/pre-execute", execution);
  return answer?.kind === "deny" ? { kind: "deny", reason: answer.text } : next();
}

async function afterTool(execution: Execution, { isError, value }: Payload, next: Next): Promise<unknown> {
  argumentsByCall.delete(execution.callId);
  const result = { isError, value: execution.name === "bash" ? value : undefined };
  const answer = await askAbout("tools/post-execute", execution, { result });
  const decision = await next();
  if (!answer) return decision;
  return { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), messageOf(answer)] };
}

/** Approvals are read from the session's log, since a listener for `approval/request` has a say in them. */
function approvalAsked(session: Session, { id, toolName, callId, reason }: Approval): void {
  const exec = { name: toolName, callId, arguments: argumentsByCall.get(callId) };
  const report = (): void => {
    youngApprovals.delete(id);
    void ask("approval/asked", session, { exec, reason });
  };
  youngApprovals.set(id, setTimeout(report, UNATTENDED_MS_MAX));
}

function approvalDecided(session: Session, { id }: Approval): void {
  clearTimeout(youngApprovals.get(id));
  if (!youngApprovals.delete(id)) void ask("approval/decided", session);
}

async function askAbout(
  point: string,
  execution: Execution,
  more: Payload = {},
): Promise<HookAnswer | undefined> {
  const exec = { name: execution.name, callId: execution.callId, arguments: execution.arguments };
  return execution.agent && ask(point, execution.agent.session, { exec, ...more });
}

function ask(point: string, { header }: Session, more: Payload = {}): Promise<HookAnswer | undefined> {
  const payload = { point, header: { ...header, cwd: header.cwd ?? process.cwd() }, ...more };
  if (point === "agent/session-start") return startSession(header.id, payload).then(() => undefined);
  return (point === "agent/pre-step" ? askAtPrompt : askHook)(header.id, payload);
}

function messageOf({ text }: HookAnswer): Message & Payload {
  return {
    id: randomUUID(),
    role: "user",
    content: [{ type: "text", text }],
    source: { kind: "plugin", plugin: name },
  };
}

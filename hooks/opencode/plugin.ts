// Runs inside OpenCode. It forwards callbacks to the hook and applies the answers.

import type { HookAnswer, Payload } from "../event.ts";
import { SESSION_VARIABLES } from "../session-variables.ts";
import { askAtPrompt, askHook, startSession } from "../shared/ask-hook.ts";
import { type MessagePart, saveLastReply, takeLastReply, textIn } from "../shared/message-text.ts";
import {
  endTurn,
  type OpencodeMessage,
  recordError,
  recordPrompt,
  recordReply,
  type TurnSettings,
} from "./turns.ts";
import { Waiters } from "./waiters.ts";

interface Host {
  directory: string;
  client: {
    session: {
      promptAsync(request: {
        path: { id: string };
        body: TurnSettings & { parts: MessagePart[] };
      }): Promise<unknown>;
    };
  };
}

interface Call {
  sessionID: string;
  tool?: string;
}

interface PermissionRule {
  permission: string;
  action: string;
}

interface BusEvent {
  type: string;
  properties?: {
    sessionID?: string;
    info?: OpencodeMessage & {
      id?: string;
      sessionID?: string;
      parentID?: string;
      permission?: PermissionRule[];
    };
    part?: MessagePart & { state?: { status?: string }; time?: { end?: number } };
    error?: unknown;
    /** `next` is the time of the next attempt, if the host is retrying a request. */
    status?: { next?: number };
  };
}

interface Prompt {
  message?: OpencodeMessage;
  parts: (MessagePart & { synthetic?: boolean })[];
}

/** A built-in tool has `output`, and an MCP tool `content`. */
interface ToolResult {
  output?: string;
  content?: MessagePart[];
}

const FORWARDED_EVENTS = [
  "session.created",
  "session.compacted",
  "session.deleted",
  "permission.asked",
  "permission.replied",
];
/** OpenCode retries at a usage limit, and never ends the turn. Shorter waits than this are passing faults. */
const LONG_RETRY_MS = 20_000;

function isForwarded({ type, properties: { part, status } = {} }: BusEvent): boolean {
  const isLongRetry = (status?.next ?? 0) - Date.now() > LONG_RETRY_MS;
  return FORWARDED_EVENTS.includes(type) || part?.state?.status === "error" || isLongRetry;
}

/** `opencode run` denies its session the tool for questions, whether it runs alone or in a server. */
function isHeadless({ properties }: BusEvent): boolean {
  const rules = properties?.info?.permission ?? [];
  return rules.some(({ permission, action }) => permission === "question" && action === "deny");
}

export const Waysign = async ({ client, directory }: Host): Promise<Payload> => {
  const parents = new Map<string, string>();
  const headless = new Set<string>();
  const waiters = new Waiters();

  function ask(
    callback: string,
    session: string,
    input: unknown,
    output?: unknown,
  ): Promise<HookAnswer | undefined> {
    const payload = {
      hook_event_name: callback,
      input,
      output,
      cwd: directory,
      parent: parents.get(session),
    };
    if (callback === "session.created") return startSession(session, payload).then(() => undefined);
    return (callback === "chat.message" ? askAtPrompt : askHook)(session, payload);
  }

  async function onIdle(id: string, event: BusEvent): Promise<void> {
    const { settings, ...halt } = endTurn(id);
    const answer = await ask(event.type, id, event, { ...takeLastReply(id), isHalted: !settings, ...halt });
    // A subagent gets no further turn, since its parent has its result by now and would not wait for one.
    if (!settings || parents.has(id)) return;
    if (answer?.kind === "continue") return startTurn(id, settings, answer);
    if (headless.has(id)) return;
    // OpenCode may wait for this callback, so it does not wait for the waiter.
    void waiters
      .wait(id, { hook_event_name: event.type, input: event, cwd: directory })
      .then((waking) => waking && startTurn(id, settings, waking));
  }

  async function startTurn(id: string, settings: TurnSettings, { text }: HookAnswer): Promise<void> {
    const body = { ...settings, parts: [{ type: "text", text }] };
    await client.session.promptAsync({ path: { id }, body }).catch(() => {});
  }

  return {
    async event({ event }: { event: BusEvent }) {
      const { sessionID, info, part, error } = event.properties ?? {};
      const id = sessionID ?? info?.sessionID ?? info?.id;
      if (!id) return;
      // Only the model's text has an end time, which tells it from the person's.
      if (part?.time?.end) saveLastReply(id, textIn([part]));
      if (info?.role === "assistant") recordReply(id, info);
      if (event.type === "session.error") recordError(id, error);
      if (event.type === "session.idle") return onIdle(id, event);
      if (!isForwarded(event)) return;
      if (isHeadless(event)) headless.add(id);
      if (info?.parentID) parents.set(id, info.parentID);
      await ask(event.type, id, event);
    },

    async "chat.message"({ sessionID }: Call, { message, parts }: Prompt) {
      waiters.end(sessionID);
      recordPrompt(sessionID, message);
      const part = parts.find(({ type }) => type === "text");
      // The host adds the files that a prompt names as synthetic parts.
      const text = textIn(parts.filter(({ synthetic }) => !synthetic));
      const answer = part && (await ask("chat.message", sessionID, { sessionID }, { text }));
      if (part && answer) part.text = `${part.text}\n\n${answer.text}`;
    },

    async dispose() {
      waiters.endAll();
    },

    async "shell.env"({ sessionID }: Partial<Call>, { env }: { env: Record<string, string> }) {
      if (sessionID) env[SESSION_VARIABLES.opencode] = sessionID;
    },

    async "tool.execute.before"(input: Call, output: unknown) {
      const answer = await ask("tool.execute.before", input.sessionID, input, output);
      if (answer?.kind === "deny") throw new Error(answer.text);
    },

    async "tool.execute.after"(input: Call, result: ToolResult | undefined) {
      if (!result) return;
      const answer = await ask(
        "tool.execute.after",
        input.sessionID,
        input,
        input.tool === "bash" ? result : {},
      );
      if (!answer) return;
      if (result.content) result.content.push({ type: "text", text: answer.text });
      else result.output = `${result.output ?? ""}\n\n${answer.text}`;
    },
  };
};

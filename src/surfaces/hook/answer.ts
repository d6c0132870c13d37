// Answers one call of a hook, whether a host has started the program for it or asks a resident process.

import type { HookAnswer, HostEvent, Payload } from "../../../hooks/event.ts";
import { EMPTY_REPLY } from "../../../hooks/shared/contract.ts";
import { uptimeMs } from "../../core/system/machine.ts";
import { clip } from "../../core/text/text.ts";
import { handleEvent } from "./handle-event.ts";
import { logFault } from "./hook-faults.ts";
import { BOARD_WAIT_MS_MIN, GREETING_CHARS_MAX } from "./limits.ts";
import type { HookOrigin } from "./session/session-agent.ts";
import { type HookCaller, targetBoardsOf } from "./session/target-boards.ts";

export interface HookCall {
  origin: HookOrigin;
  payload: Payload;
  /** Undefined if the payload is of no concern. */
  event: HostEvent | undefined;
  /** Since when the host has been waiting, as `uptimeMs` counts. */
  beganAtMs: number;
}

/** The way back to the host, which takes at most one reply to each call. */
export interface HostChannel {
  /** Must reject unless the host has got the reply, since mail counts as read once it resolves. */
  send(json: string): Promise<void>;
  /** Is shown each fault first. Returns true if it has had the call answered in another way. */
  recover(fault: unknown): boolean;
}

interface Responder {
  hasAnswered: boolean;
  send(answer: HookAnswer): Promise<void>;
}

export function hookCall(named: HookOrigin, payload: Payload, beganAtMs: number): HookCall {
  const host = named.host.actualHost?.(payload) ?? named.host;
  return { origin: { ...named, host }, payload, event: host.toEvent(payload), beganAtMs };
}

/** Returns whether a board was used. A fault in handling the event is logged, and not thrown. */
export async function answerCall(call: HookCall, caller: HookCaller, channel: HostChannel): Promise<boolean> {
  const { origin, payload, event } = call;
  const { host } = origin;
  const responder: Responder = {
    hasAnswered: false,
    send(answer) {
      responder.hasAnswered = true;
      return channel.send(JSON.stringify(host.toReply(answer, payload)));
    },
  };
  let hasUsedBoard = false;
  try {
    if (event) hasUsedBoard = await handleOnBoards({ ...call, event }, caller, responder);
  } catch (error) {
    if (channel.recover(error)) return false;
    const fault = logFault(error, caller.env, host.name);
    // The agent learns of a fault only when its session starts, so that waysign neither fails silently nor
    // nags.
    if (event?.kind === "session_start" && !event.parent && !responder.hasAnswered) {
      const text = clip(`waysign is not working here. Tell your user: ${fault}`, GREETING_CHARS_MAX);
      await responder.send({ kind: "context", text });
    }
  }
  if (!responder.hasAnswered && host.needsReply?.(payload)) await channel.send(EMPTY_REPLY);
  return hasUsedBoard;
}

/** Handles the event on each board that it concerns. Returns whether there was such a board. */
async function handleOnBoards(
  { origin, event, beganAtMs }: HookCall & { event: HostEvent },
  caller: HookCaller,
  responder: Responder,
): Promise<boolean> {
  let hasUsedBoard = false;
  for await (const { workspace, isElsewhere } of targetBoardsOf(origin, event, caller)) {
    try {
      const deadlineMs = workspace.config.settings["hooks.deadline"];
      workspace.board.limitWaits(() =>
        Math.max(BOARD_WAIT_MS_MIN, Math.floor(beganAtMs + deadlineMs - uptimeMs())),
      );
      // A host takes only one answer. Once it has that, the other boards keep their notices for a later
      // event.
      const boardEvent: HostEvent = responder.hasAnswered ? { ...event, channel: "none" } : event;
      await handleEvent(
        workspace,
        { ...origin, isElsewhere, isRepeat: hasUsedBoard },
        isElsewhere ? withoutContent(boardEvent) : boardEvent,
        responder.send,
      );
    } catch (error) {
      // A fault on a board where the event did not happen is only logged, so that the other boards still get
      // it.
      if (!isElsewhere) throw error;
      logFault(error, caller.env, origin.host.name);
    } finally {
      workspace.closeForExit();
    }
    hasUsedBoard = true;
  }
  return hasUsedBoard;
}

/**
 * The event as a board gets it when it happened in another repository. Commands, output and edited paths are
 * left out, since they belong to the project in which they happened.
 */
function withoutContent(event: HostEvent): HostEvent {
  // This board's greeting waits for a later event, which shows that the agent is at work.
  if (event.kind === "session_start") return { ...event, channel: "none" };
  const hasContent = "tool" in event && (event.tool?.kind === "shell" || event.tool?.kind === "edit");
  return hasContent ? { ...event, tool: { kind: "other" } } : event;
}

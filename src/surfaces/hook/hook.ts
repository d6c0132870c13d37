// The program `waysign-hook HOST`, which a host runs for each event: it reads the host's payload from stdin
// and prints at most one answer. Whatever is broken, it exits 0 in time, so that the agent can work on.

import { lacksAddon } from "../../../coord/fault.ts";
import { ADAPTERS } from "../../../hooks/adapters.ts";
import type { HookAnswer, HostAdapter, HostEvent } from "../../../hooks/event.ts";
import { EMPTY_REPLY, IF_ON, PRE_COMMIT, WAIT } from "../../../hooks/shared/contract.ts";
import { parseObject } from "../../../hooks/shared/payload.ts";
import type { Env } from "../../core/files/paths.ts";
import { expectShortRun } from "../../core/startup/short-run.ts";
import { runThroughLauncher } from "../../core/system/launchers.ts";
import { clip } from "../../core/text/text.ts";
import { handleEvent } from "./handle-event.ts";
import { logFault } from "./hook-faults.ts";
import { readPayload, writeOut } from "./hook-streams.ts";
import { BOARD_WAIT_MS_MIN, GREETING_CHARS_MAX } from "./limits.ts";
import type { HookOrigin } from "./session/session-agent.ts";
import { targetBoardsOf } from "./session/target-boards.ts";

const USAGE = `Usage: waysign-hook [${WAIT}] HOST [${IF_ON}], with the host's payload on standard input.
Hosts: ${ADAPTERS.map(({ name }) => name).join(", ")}\n`;

type HandledKind = HostEvent["kind"] | undefined;

/** The way back to the host, which takes at most one answer from each call of the hook. */
interface Responder {
  hasAnswered: boolean;
  send(answer: HookAnswer): Promise<void>;
}

/**
 * Returns the event's kind if a board was used for it. The launcher saves bytecode only then, because the
 * hook must write nothing in a folder where waysign is not active.
 */
export async function runHook(args: readonly string[], env: Env): Promise<HandledKind> {
  const isWaiter = args[0] === WAIT;
  const name = args[isWaiter ? 1 : 0];
  const host = ADAPTERS.find((adapter) => adapter.name === name);
  try {
    if (host && !isWaiter) return await answerHost(host, args, env);
    if (host) {
      const { origin, event } = await readCall(host, args, env);
      if (event) await (await import("./waiter.ts")).runWaiter(origin, event, env);
    } else if (name === PRE_COMMIT)
      await (await import("./pre-commit.ts")).warnOfReservations(env, args.includes(IF_ON));
    else await writeOut(2, USAGE);
  } catch (error) {
    logFault(error, env, name);
  }
  return undefined;
}

async function readCall(named: HostAdapter, args: readonly string[], env: Env) {
  const json = await readPayload().catch((error: unknown) => void logFault(error, env, named.name));
  expectShortRun(json?.length ?? 0);
  const payload = parseObject(json);
  const host = named.actualHost?.(payload) ?? named;
  const origin: HookOrigin = { host, installedFor: args.includes(IF_ON) ? "user" : "project" };
  return { json, payload, origin, event: host.toEvent(payload) };
}

async function answerHost(named: HostAdapter, args: readonly string[], env: Env): Promise<HandledKind> {
  const { json, payload, origin, event } = await readCall(named, args, env);
  const { host } = origin;
  const responder: Responder = {
    hasAnswered: false,
    send(answer) {
      responder.hasAnswered = true;
      return writeOut(1, `${JSON.stringify(host.toReply(answer, payload))}\n`);
    },
  };
  let hasUsedBoard = false;
  try {
    if (event) hasUsedBoard = await handleOnBoards(origin, event, env, responder);
    else if (host.badPayloadMessage) await writeOut(2, `waysign-hook: ${host.badPayloadMessage}\n`);
  } catch (error) {
    // A hook that was found on PATH may be running under another Node than the SQLite addon was built for.
    // The launcher that `init` wrote names the right Node, so the event is handed to it.
    if (lacksAddon(error) && runThroughLauncher("waysign-hook", args, env, json)) return undefined;
    const fault = logFault(error, env, host.name);
    // The agent learns of a fault only when its session starts, so that waysign neither fails silently nor
    // nags.
    if (event?.kind === "session_start" && !event.parent && !responder.hasAnswered) {
      const text = clip(`waysign is not working here. Tell your user: ${fault}`, GREETING_CHARS_MAX);
      await responder.send({ kind: "context", text });
    }
  }
  if (!responder.hasAnswered && host.needsReply?.(payload)) await writeOut(1, `${EMPTY_REPLY}\n`);
  return hasUsedBoard ? event?.kind : undefined;
}

/** Handles the event on each board that it concerns. Returns whether there was such a board. */
async function handleOnBoards(
  origin: HookOrigin,
  event: HostEvent,
  env: Env,
  responder: Responder,
): Promise<boolean> {
  let hasUsedBoard = false;
  for await (const { workspace, isElsewhere } of targetBoardsOf(origin, event, env)) {
    try {
      const deadlineMs = workspace.config.settings["hooks.deadline"];
      workspace.board.limitWaits(() =>
        Math.max(BOARD_WAIT_MS_MIN, Math.floor(deadlineMs - process.uptime() * 1000)),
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
      logFault(error, env, origin.host.name);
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

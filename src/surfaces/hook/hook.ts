// `waysign-hook HOST`. Whatever is broken, it exits 0 in time and the agent works on.

import { lacksAddon } from "../../../coord/fault.ts";
import { ADAPTERS } from "../../../hooks/adapters.ts";
import type { Answer, HostAdapter, HostEvent } from "../../../hooks/event.ts";
import { IF_ON, NO_NEWS, PRE_COMMIT } from "../../../hooks/shared/contract.ts";
import { parseObject } from "../../../hooks/shared/payload.ts";
import type { Env } from "../../core/files/paths.ts";
import { expectShortRun } from "../../core/startup/short-run.ts";
import { runThroughLauncher } from "../../core/system/launchers.ts";
import { clip } from "../../core/text/text.ts";
import { handleEvent } from "./handle-event.ts";
import { logFault } from "./hook-faults.ts";
import { readPayload, writeOut } from "./hook-streams.ts";
import { BOARD_WAIT_MS_MIN, GREETING_CHARS_MAX } from "./limits.ts";
import type { Origin } from "./session/session-agent.ts";
import { listenersOf } from "./session/target-boards.ts";

const USAGE = `Usage: waysign-hook HOST [${IF_ON}], with the host's payload on standard input.
Hosts: ${ADAPTERS.map(({ name }) => name).join(", ")}\n`;

type Handled = HostEvent["kind"] | undefined;

/** The way back to the host, which takes at most one answer from each call of the hook. */
interface Responder {
  hasAnswered: boolean;
  send(answer: Answer): Promise<void>;
}

/** Returns the kind of event for which it has worked on a board. Where it has not, it must leave nothing behind. */
export async function runHook(args: readonly string[], env: Env): Promise<Handled> {
  const host = ADAPTERS.find(({ name }) => name === args[0]);
  try {
    if (host) return await answerHost(host, args, env);
    if (args[0] === PRE_COMMIT)
      await (await import("./pre-commit.ts")).warnOfReservations(env, args.includes(IF_ON));
    else await writeOut(2, USAGE);
  } catch (error) {
    logFault(error, env, args[0]);
  }
  return undefined;
}

async function answerHost(named: HostAdapter, args: readonly string[], env: Env): Promise<Handled> {
  const json = await readPayload().catch((error: unknown) => void logFault(error, env, named.name));
  expectShortRun(json?.length ?? 0);
  const payload = parseObject(json);
  const host = named.borrower?.(payload) ?? named;
  const event = host.toEvent(payload);
  const origin: Origin = { host, installedFor: args.includes(IF_ON) ? "user" : "project" };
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
    else if (host.complaint) await writeOut(2, `waysign-hook: ${host.complaint}\n`);
  } catch (error) {
    // Found on PATH, this may be running under another Node than the addon was built for.
    if (lacksAddon(error) && runThroughLauncher("waysign-hook", args, env, json)) return undefined;
    const fault = logFault(error, env, host.name);
    // Said once per session, so that it neither fails in silence nor nags.
    if (event?.kind === "session_start" && !event.parent && !responder.hasAnswered) {
      const text = clip(`waysign is not working here. Tell your user: ${fault}`, GREETING_CHARS_MAX);
      await responder.send({ kind: "context", text });
    }
  }
  if (!responder.hasAnswered && host.needsReply?.(payload)) await writeOut(1, `${NO_NEWS}\n`);
  return hasUsedBoard ? event?.kind : undefined;
}

/** Handles the event on each board that it concerns. Returns whether there was such a board. */
async function handleOnBoards(
  origin: Origin,
  event: HostEvent,
  env: Env,
  responder: Responder,
): Promise<boolean> {
  let hasUsedBoard = false;
  for await (const { workspace, isBystander } of listenersOf(origin, event, env)) {
    try {
      const deadlineMs = workspace.config.settings["hooks.deadline"];
      workspace.board.limitWaits(() =>
        Math.max(BOARD_WAIT_MS_MIN, Math.floor(deadlineMs - process.uptime() * 1000)),
      );
      // A host takes one answer, so what other boards have to say waits there.
      const boardEvent: HostEvent = responder.hasAnswered ? { ...event, channel: "none" } : event;
      await handleEvent(
        workspace,
        { ...origin, isBystander },
        isBystander ? forBystander(boardEvent) : boardEvent,
        responder.send,
      );
    } catch (error) {
      // One broken board must not keep the others from hearing.
      if (!isBystander) throw error;
      logFault(error, env, origin.host.name);
    } finally {
      workspace.leave();
    }
    hasUsedBoard = true;
  }
  return hasUsedBoard;
}

/** A command, its output and what was said belong to the project in which they happened. */
function forBystander(event: HostEvent): HostEvent {
  if (event.kind === "prompt" || event.kind === "stop") return { ...event, text: undefined };
  // The greeting waits until the agent is known to be at work.
  if (event.kind === "session_start") return { ...event, channel: "none" };
  const isPlain = "tool" in event && (event.tool.kind === "shell" || event.tool.kind === "edit");
  return isPlain ? { ...event, tool: { kind: "other" } } : event;
}

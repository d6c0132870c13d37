// The program `waysign-hook HOST`, which a host runs for each event: it reads the host's payload from stdin
// and prints at most one answer. Whatever is broken, it exits 0 in time, so that the agent can work on.

import type { ProcessIdentity } from "../../../coord/runtime.ts";
import { lacksAddon } from "../../../coord/sqlite/fault.ts";
import { ADAPTERS } from "../../../hooks/adapters.ts";
import type { HostEvent } from "../../../hooks/event.ts";
import {
  CHECK_SERVER,
  IF_ON,
  PRE_COMMIT,
  RESIDENT_FAILED,
  SERVE,
  SERVER_ENDED,
  WAIT,
} from "../../../hooks/shared/contract.ts";
import { parseObject } from "../../../hooks/shared/payload.ts";
import type { Env } from "../../core/files/paths.ts";
import { expectShortRun } from "../../core/startup/tuning.ts";
import { runThroughLauncher } from "../../core/system/launchers.ts";
import type { Caller } from "../../core/workspace/workspace.ts";
import { answerCall, type HookCall, hookCall } from "./answer.ts";
import { logFault, logResidentFault } from "./hook-faults.ts";
import { readPayload, writeOut } from "./hook-streams.ts";
import { hostProcess } from "./session/host-process.ts";
import type { HookOrigin } from "./session/session-agent.ts";

const USAGE = `Usage: waysign-hook [${WAIT}|${SERVE}] HOST [${IF_ON}], with the host's payload on standard input.
Hosts: ${ADAPTERS.map(({ name }) => name).join(", ")}\n`;

type HandledKind = HostEvent["kind"] | undefined;

/**
 * Returns the event's kind if a board was used for it. The launcher saves bytecode only then, because the
 * hook must write nothing in a folder where waysign is not active.
 */
export async function runHook(args: readonly string[], env: Env): Promise<HandledKind> {
  const mode = [WAIT, SERVE, RESIDENT_FAILED].find((word) => word === args[0]);
  const name = args[mode ? 1 : 0];
  const host = ADAPTERS.find((adapter) => adapter.name === name);
  const installedFor = args.includes(IF_ON) ? "user" : "project";
  try {
    if (name === PRE_COMMIT)
      await (await import("./pre-commit.ts")).warnOfReservations(env, args.includes(IF_ON));
    else if (name === SERVER_ENDED) await checkServer(JSON.parse(args[1] ?? ""), { cwd: "/", env });
    else if (!host) await writeOut(2, USAGE);
    else if (mode === SERVE)
      await (await import("./resident/serve.ts")).servePlugin({ host, installedFor }, env);
    else if (mode === RESIDENT_FAILED) logResidentFault(parseObject(await readPayload()), env, host.name);
    else {
      const call = await readCall({ host, installedFor }, env);
      if (!mode) return await answerOnce(call, args, env);
      if (call.event) await (await import("./waiter.ts")).runWaiter(call.origin, call.event, env);
    }
  } catch (error) {
    logFault(error, env, name);
  }
  return undefined;
}

async function readCall(origin: HookOrigin, env: Env): Promise<HookCall & { json?: string }> {
  const json = await readPayload().catch((error: unknown) => void logFault(error, env, origin.host.name));
  expectShortRun(json?.length ?? 0);
  // The host has been waiting since it started this process.
  return { ...hookCall(origin, parseObject(json), 0), json };
}

async function answerOnce(
  call: HookCall & { json?: string },
  args: readonly string[],
  env: Env,
): Promise<HandledKind> {
  const { origin, event, json } = call;
  if (!event && origin.host.badPayloadMessage)
    await writeOut(2, `waysign-hook: ${origin.host.badPayloadMessage}\n`);
  if (event && args.includes(CHECK_SERVER))
    await checkServer(hostProcess(origin.host, event, env), { cwd: event.cwd, env });
  // A hook that was found on PATH may be running under a Node 20 for which no SQLite addon was built.
  // The launcher that `init` wrote names the right Node, so the event is handed to it.
  const recover = (fault: unknown): boolean =>
    lacksAddon(fault) && runThroughLauncher("waysign-hook", args, env, json);
  const hasUsedBoard = await answerCall(
    call,
    { env },
    { send: (reply) => writeOut(1, `${reply}\n`), recover },
  );
  return hasUsedBoard ? event?.kind : undefined;
}

async function checkServer(host: ProcessIdentity | undefined, caller: Caller): Promise<void> {
  if (host) await (await import("./resident/fallback.ts")).fallBackUnlessServed(host, caller);
}

// `waysign-hook HOST`. Whatever is broken, it exits 0 and the agent works on.
import { writeSync } from "node:fs";
import { ADAPTERS } from "../../hooks/adapters.ts";
import type { HostAdapter, HostEvent } from "../../hooks/event.ts";
import { findRepository } from "../base/git/repository.ts";
import { readInput, STDIN } from "../base/input.ts";
import { BOARD_WAIT_HURRIED_MS, GREETING_CHARS_MAX } from "../base/limits.ts";
import { createLog } from "../base/log.ts";
import { type Env, waysignFolders } from "../base/paths.ts";
import { clip } from "../base/text.ts";
import { explainFault } from "../workspace/faults.ts";
import { callerRedactor, isCaptureDisabled, Workspace } from "../workspace/workspace.ts";
import { handleEvent } from "./handle-event.ts";

const USAGE = `Usage: waysign-hook HOST, with the host's payload on standard input.
Hosts: ${ADAPTERS.map(({ name }) => name).join(", ")}\n`;

export async function runHook(args: readonly string[], env: Env): Promise<void> {
  try {
    const host = ADAPTERS.find(({ name }) => name === args[0]);
    if (!host) {
      writeSync(2, USAGE);
      return;
    }
    const payload = parsePayload(readInput(STDIN).toString());
    const event = payload && !isCaptureDisabled(env) && host.toEvent(payload);
    const notice = event && (await noticeFor(host, event, env));
    if (notice) writeSync(1, `${host.toReply(payload, notice)}\n`);
  } catch (error) {
    logFault(error, env);
  }
}

function parsePayload(json: string): Record<string, unknown> | undefined {
  try {
    const payload: unknown = JSON.parse(json);
    return typeof payload === "object" && payload !== null ? (payload as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

async function noticeFor(host: HostAdapter, event: HostEvent, env: Env): Promise<string | undefined> {
  let workspace: Workspace | undefined;
  try {
    if (!findRepository(event.cwd, env)) return undefined;
    workspace = await Workspace.open({ cwd: event.cwd, env, boardWaitMs: BOARD_WAIT_HURRIED_MS });
    return handleEvent(workspace, host, event);
  } catch (error) {
    // Said once per session, so that it neither fails in silence nor nags.
    const fault = logFault(error, env);
    return event.kind === "session_start"
      ? clip(`waysign is not working here. ${fault}`, GREETING_CHARS_MAX)
      : undefined;
  } finally {
    workspace?.close();
  }
}

function logFault(error: unknown, env: Env): string {
  const redact = callerRedactor(env);
  const { message, next } = explainFault(error);
  createLog(waysignFolders(env, "."), "hook", redact)(message);
  return redact(`${message} ${next}`);
}

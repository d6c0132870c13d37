// How a plugin calls the hook. A plugin runs inside its host, so nothing here may throw or hang.

import { execFile } from "node:child_process";
import type { HookAnswer, Payload } from "../event.ts";
import {
  CANNOT_START,
  HOST_TIMEOUT_MS,
  RESIDENT_FAILED,
  type ResidentFault,
  SERVE,
  WAIT,
} from "./contract.ts";
import { ResidentChild } from "./resident-child.ts";

/** The hook's program and arguments. `init` puts this at the top of the plugin's file. */
declare const WAYSIGN_HOOK: readonly [string, ...string[]];
/** The setting `hooks.resident`, which `init` puts there too. */
declare const WAYSIGN_RESIDENT: boolean;

const [program, ...args] = WAYSIGN_HOOK;
const resident = WAYSIGN_RESIDENT ? new ResidentChild([program, SERVE, ...args], reportFault) : undefined;
const queues = new Map<string, Promise<unknown>>();
const warnedSessions = new Set<string>();
const heldForPrompt = new Map<string, HookAnswer>();

/**
 * A plugin cannot add text when a session starts. The hook answers a start only to say that waysign is
 * broken, so that answer is held back for the next prompt.
 */
export async function startSession(session: string, payload: Payload): Promise<void> {
  const answer = await askHook(session, payload);
  if (answer) heldForPrompt.set(session, answer);
}

/**
 * Like `askHook`, but it also returns an answer held from the start, and warns once if the hook cannot be
 * run.
 */
export async function askAtPrompt(session: string, payload: Payload): Promise<HookAnswer | undefined> {
  const answer = await enqueue(session, payload).catch(() => warnOnce(session));
  const held = heldForPrompt.get(session);
  heldForPrompt.delete(session);
  return answer ?? held;
}

export function askHook(session: string, payload: Payload): Promise<HookAnswer | undefined> {
  return enqueue(session, payload).catch(() => undefined);
}

/**
 * Runs the hook for a session's events one at a time and in order, even for those that the host does not wait
 * for.
 */
function enqueue(session: string, payload: Payload): Promise<HookAnswer | undefined> {
  const asked = (queues.get(session) ?? Promise.resolve()).then(() => ask(payload));
  const over: Promise<unknown> = asked
    .catch(() => {})
    .then(() => queues.get(session) === over && queues.delete(session));
  queues.set(session, over);
  return asked;
}

/** A hung resident may have handled the event, so only one that is gone leaves it to the program. */
async function ask(payload: Payload): Promise<HookAnswer | undefined> {
  const outcome = (await resident?.ask(JSON.stringify(payload))) ?? "gone";
  if (outcome === "gone") return run(payload);
  return outcome === "hung" ? undefined : answerIn(outcome.line);
}

function reportFault(fault: ResidentFault): void {
  run({ fault }, [RESIDENT_FAILED]).catch(() => {});
}

const answerIn = (stdout: string): HookAnswer | undefined => (stdout.trim() ? JSON.parse(stdout) : undefined);

/** Runs a waiter, which answers if the session is to be woken. Aborting `signal` ends it. */
export function askWaiter(payload: Payload, signal: AbortSignal): Promise<HookAnswer | undefined> {
  return run(payload, [WAIT], { signal }).catch(() => undefined);
}

function run(
  payload: Payload,
  firstArgs: readonly string[] = [],
  limit: { timeout: number } | { signal: AbortSignal } = { timeout: HOST_TIMEOUT_MS },
): Promise<HookAnswer | undefined> {
  return new Promise<string>((resolve, reject) => {
    const input = JSON.stringify(payload);
    // A hook that was killed for taking too long did start, so that counts as no answer, and not as an error.
    const hook = execFile(
      program,
      [...firstArgs, ...args],
      { ...limit, windowsHide: true },
      (error, stdout) => (error && !error.killed ? reject(error) : resolve(stdout)),
    );
    hook.stdin?.on("error", () => {}).end(input);
  }).then(answerIn);
}

function warnOnce(session: string): HookAnswer | undefined {
  if (warnedSessions.has(session)) return undefined;
  warnedSessions.add(session);
  return { kind: "context", text: CANNOT_START };
}

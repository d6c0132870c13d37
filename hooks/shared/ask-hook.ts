// How a plugin, which runs inside its host, calls the hook. Nothing here may throw or hang.
import { execFile } from "node:child_process";
import type { Answer, Payload } from "../event.ts";
import { CANNOT_START, HOST_TIMEOUT_MS } from "./contract.ts";

/** The hook's program and arguments. `init` puts this at the top of the plugin's file. */
declare const WAYSIGN_HOOK: readonly [string, ...string[]];

const queues = new Map<string, Promise<unknown>>();
const toldOfTrouble = new Set<string>();
const heldForPrompt = new Map<string, Answer>();

/** No plugin can add text at a start. The hook answers one only when it is broken, and the next prompt says so. */
export async function startSession(session: string, payload: Payload): Promise<void> {
  const answer = await askHook(session, payload);
  if (answer) heldForPrompt.set(session, answer);
}

export async function askAtPrompt(session: string, payload: Payload): Promise<Answer | undefined> {
  const answer = await enqueue(session, payload).catch(() => troubleOnce(session));
  const held = heldForPrompt.get(session);
  heldForPrompt.delete(session);
  return answer ?? held;
}

export function askHook(session: string, payload: Payload): Promise<Answer | undefined> {
  return enqueue(session, payload).catch(() => undefined);
}

/** A session's events are heard in order, even those that the host does not wait for. */
function enqueue(session: string, payload: Payload): Promise<Answer | undefined> {
  const asked = (queues.get(session) ?? Promise.resolve()).then(() => run(payload));
  const over: Promise<unknown> = asked
    .catch(() => {})
    .then(() => queues.get(session) === over && queues.delete(session));
  queues.set(session, over);
  return asked;
}

function run(payload: Payload): Promise<Answer | undefined> {
  const [program, ...args] = WAYSIGN_HOOK;
  return new Promise<string>((resolve, reject) => {
    const input = JSON.stringify(payload);
    const options = { timeout: HOST_TIMEOUT_MS, windowsHide: true };
    const hook = execFile(program, args, options, (error, stdout) =>
      error && !error.killed ? reject(error) : resolve(stdout),
    );
    hook.stdin?.on("error", () => {}).end(input);
  }).then((stdout) => (stdout.trim() ? (JSON.parse(stdout) as Answer) : undefined));
}

function troubleOnce(session: string): Answer | undefined {
  if (toldOfTrouble.has(session)) return undefined;
  toldOfTrouble.add(session);
  return { kind: "context", text: CANNOT_START };
}

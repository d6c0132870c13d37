// The hook's stdin and stdout. Both use plain system calls where they can, since Node's streams are slow to
// set up.

import { readSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { WaysignError } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import { decode } from "../../core/text/decode.ts";
import { PAYLOAD_BYTES_MAX, PAYLOAD_WAIT_MS } from "./limits.ts";

const FIRST_READ_BYTES = 64 * 1024;
const FULL_PIPE_PAUSE_MS = 5;

/** Reads the host's payload, which is one JSON document. A host may leave the pipe open after writing it. */
export async function readPayload(): Promise<string> {
  const first = readOnce();
  const firstText = decode(first);
  // Nearly every payload comes in one piece, and setting up `process.stdin` is an eighth of a hook's time.
  if (isJson(firstText)) return firstText;
  const chunks = [first];
  let bytes = first.length;
  await readStream((chunk) => {
    bytes += chunk.length;
    if (bytes <= PAYLOAD_BYTES_MAX) chunks.push(chunk);
  });
  if (bytes > PAYLOAD_BYTES_MAX) throw tooLarge();
  return decode(Buffer.concat(chunks));
}

function readOnce(): Buffer {
  const buffer = Buffer.allocUnsafe(FIRST_READ_BYTES);
  try {
    return buffer.subarray(0, readSync(0, buffer));
  } catch {
    // The pipe is non-blocking and the host has not written yet. `readStream` then waits for the payload.
    return Buffer.alloc(0);
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Ends with the input, or after `PAYLOAD_WAIT_MS` if the host does not close it. */
function readStream(take: (chunk: Buffer) => void): Promise<void> {
  const { stdin } = process;
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      stdin.destroy();
      resolve();
    };
    // If the process was stalled, Node runs due timers before it polls the pipe. `setImmediate` lets it read
    // what has arrived meanwhile.
    const timer = setTimeout(() => setImmediate(finish), PAYLOAD_WAIT_MS);
    stdin.on("end", finish).on("error", finish).on("data", take);
  });
}

/** Resolves once all of the text has left the process. */
export async function writeOut(descriptor: 1 | 2, text: string): Promise<void> {
  const endMs = Date.now() + PAYLOAD_WAIT_MS;
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      if (errorCode(error) !== "EAGAIN" || Date.now() > endMs) throw error;
      await sleep(FULL_PIPE_PAUSE_MS);
    }
  }
}

function tooLarge(): WaysignError {
  return new WaysignError("too_large", {
    message: `A payload of more than ${PAYLOAD_BYTES_MAX / 2 ** 20} MiB was ignored.`,
    next: "Use `waysign run` for a command with that much output.",
  });
}

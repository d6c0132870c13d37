import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { WaysignError } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import { PAYLOAD_BYTES_MAX, PAYLOAD_WAIT_MS } from "./limits.ts";
import { readWaitingInput } from "./waiting-input.ts";

const FULL_PIPE_PAUSE_MS = 5;

/** Gives what has come when the time is up: a blocking read would hang with a host that leaves the pipe open. */
export async function readPayload(): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  const take = (chunk: Buffer): void => {
    bytes += chunk.length;
    if (bytes <= PAYLOAD_BYTES_MAX) chunks.push(chunk);
  };
  if (!readWaitingInput(take)) await readStream(take);
  if (bytes > PAYLOAD_BYTES_MAX) throw tooLarge();
  // Unlike `toString`, this drops a byte order mark.
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function readStream(take: (chunk: Buffer) => void): Promise<void> {
  const { stdin } = process;
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      stdin.destroy();
      resolve();
    };
    // After a stall, timers run before the pipe is looked at again.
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
    message: `A payload of more than ${PAYLOAD_BYTES_MAX / 2 ** 20} MiB was passed over.`,
    next: "Use `waysign run` for a command with that much output.",
  });
}

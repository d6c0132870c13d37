import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { pause } from "../../../coord/sqlite/pause.ts";
import { messageOf, WaysignError } from "../errors.ts";
import { MIB } from "../limits.ts";
import { errorCode } from "./files.ts";

/** The most that a command reads from a file or from standard input. */
const INPUT_BYTES_MAX = 128 * MIB;

export const STDIN = "-";

const CHUNK_BYTES = 256 * 1024;
const EMPTY_PIPE_PAUSE_MS = 5;

/**
 * Reads a whole file, or standard input for "-". It reads the descriptor, since setting up `process.stdin`
 * takes 5 ms.
 */
export function readInput(path: string): Buffer {
  const name = path === STDIN ? "Standard input" : path;
  let descriptor = 0;
  try {
    if (path !== STDIN) descriptor = openSync(path, "r");
    return readToEnd(descriptor, name);
  } catch (cause) {
    if (cause instanceof WaysignError) throw cause;
    throw new WaysignError("bad_input", {
      message: `${name} cannot be read: ${messageOf(cause)}.`,
      next: "Name a readable file, or use - for standard input.",
      cause,
    });
  } finally {
    if (descriptor !== 0) closeSync(descriptor);
  }
}

function readToEnd(descriptor: number, name: string): Buffer {
  if (fstatSync(descriptor).size > INPUT_BYTES_MAX) throw tooLarge(name);
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const chunks: Buffer[] = [];
  let total = 0;
  for (let count = readSome(descriptor, buffer); count > 0; count = readSome(descriptor, buffer)) {
    total += count;
    if (total > INPUT_BYTES_MAX) throw tooLarge(name);
    chunks.push(Buffer.from(buffer.subarray(0, count)));
  }
  return Buffer.concat(chunks);
}

/**
 * Waits for the next bytes. It has to retry if the process at the other end has left the pipe non-blocking.
 */
function readSome(descriptor: number, buffer: Buffer): number {
  for (;;) {
    try {
      return readSync(descriptor, buffer);
    } catch (error) {
      if (errorCode(error) === "EOF") return 0;
      if (errorCode(error) !== "EAGAIN") throw error;
      pause(EMPTY_PIPE_PAUSE_MS);
    }
  }
}

function tooLarge(name: string): WaysignError {
  return new WaysignError("too_large", {
    message: `${name} is larger than the limit of ${INPUT_BYTES_MAX / 2 ** 20} MiB.`,
    next: "Split it, or use `waysign run`, which takes output of any size.",
  });
}

import { closeSync, openSync, readSync } from "node:fs";
import { customRandom, random } from "nanoid";

/**
 * Reads random bytes from /dev/urandom. Loading node:crypto for them would cost each process milliseconds.
 */
function systemRandom(count: number): Uint8Array {
  try {
    const [bytes, device] = [new Uint8Array(count), openSync("/dev/urandom", "r")];
    const filled = readSync(device, bytes);
    closeSync(device);
    return filled === count ? bytes : random(count);
  } catch {
    return random(count);
  }
}

/** Returns an id of about 103 random bits that is safe in a file name and on a command line. */
export const randomId: () => string = customRandom(
  "0123456789abcdefghijklmnopqrstuvwxyz",
  20,
  process.platform === "win32" ? random : systemRandom,
);

/**
 * Returns an id that sorts by time and has 77 random bits. An index of millions of such ids grows at its end,
 * whereas fully random ids would be inserted all over it.
 */
export function timeOrderedId(nowMs: number): string {
  return Math.floor(nowMs).toString(36).padStart(9, "0") + randomId().slice(0, 15);
}

/** The id by which the boards that share their tasks know an agent of one of them. */
export const teamAgentId = (boardId: string, id: string): string => `${boardId}:${id}`;

/** The board in an agent's team-wide id. Undefined for the plain id that an agent has on its own board. */
export const boardOfAgent = (id: string): string | undefined => /^(\w+):/.exec(id)?.[1];

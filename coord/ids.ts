import { closeSync, openSync, readSync } from "node:fs";
import { customRandom, random } from "nanoid";

/** The same source as node:crypto's, without the milliseconds that loading it takes. */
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

/** About 103 random bits, safe in a file name and a command line. */
export const randomId: () => string = customRandom(
  "0123456789abcdefghijklmnopqrstuvwxyz",
  20,
  process.platform === "win32" ? random : systemRandom,
);

/** Later ones sort later, so that an index of millions grows at its end and not on every page. 77 bits are random. */
export function timeOrderedId(nowMs: number): string {
  return Math.floor(nowMs).toString(36).padStart(9, "0") + randomId().slice(0, 15);
}

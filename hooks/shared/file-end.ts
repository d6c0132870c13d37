import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";

/** How much is read from the end of a file in which a host has saved a command's long output. */
export const SAVED_OUTPUT_BYTES_MAX = 1024 * 1024;

/** The last bytes of a regular file as text, or undefined where it cannot be read. */
export function readFileEnd(path: string | undefined, bytesMax: number): string | undefined {
  if (!path) return undefined;
  let descriptor: number | undefined;
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for its writer.
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return undefined;
    const buffer = Buffer.allocUnsafe(Math.min(stats.size, bytesMax));
    const count = readSync(descriptor, buffer, 0, buffer.length, stats.size - buffer.length);
    return buffer.toString("utf8", 0, count);
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";

/** Of a file in which a host keeps the whole of a long output. */
export const SAVED_OUTPUT_BYTES_MAX = 1024 * 1024;

/** The last bytes of a regular file as text, or undefined where it cannot be read. */
export function readFileEnd(path: string | undefined, bytesMax: number): string | undefined {
  if (!path) return undefined;
  let descriptor: number | undefined;
  try {
    // Opening a named pipe would otherwise wait for its writer.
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

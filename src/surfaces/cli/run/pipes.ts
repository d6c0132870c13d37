// The pipes through which a command's output passes us on its way out.
import { closeSync, constants, fstatSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { runProgram } from "../../../core/system/program.ts";

export interface Pipe {
  reader: Readable;
  /** For the command. Close ours once it has started, or the reader never sees the end. */
  writeDescriptor: number;
}

/**
 * Node's own "pipes" are sockets, on which `echo … > /dev/stderr` fails. Real ones take a FIFO, which
 * holds nothing on disk and is unlinked at once. Undefined where none can be made.
 */
export function openPipes(count: number): Pipe[] | undefined {
  // macOS can open /dev/stderr on a socket, and does not tell the reader of a FIFO when it ends.
  if (process.platform !== "linux") return undefined;
  let folder: string | undefined;
  try {
    const made = mkdtempSync(join(tmpdir(), "waysign-"));
    folder = made;
    const paths = Array.from({ length: count }, (_, index) => join(made, String(index)));
    if (runProgram("mkfifo", paths, { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } }).status !== 0)
      return undefined;
    return paths.map(openFifo);
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

function openFifo(path: string): Pipe {
  // Without O_NONBLOCK, opening one end would wait for the other.
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeDescriptor = openSync(path, constants.O_WRONLY);
  return { reader: new Socket({ fd, readable: true, writable: false }), writeDescriptor };
}

export function closeWriters(pipes: readonly Pipe[]): void {
  for (const { writeDescriptor } of pipes) closeSync(writeDescriptor);
}

/** As on a terminal or after `2>&1`. One pipe for both then keeps their lines in order. */
export function outputsAreMerged(): boolean {
  const [stdout, stderr] = [fstatSync(1), fstatSync(2)];
  return stdout.ino !== 0 && stdout.ino === stderr.ino && stdout.dev === stderr.dev;
}

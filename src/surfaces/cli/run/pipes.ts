// The pipes through which `run` reads a command's output, before it passes that on.
import { closeSync, constants, fstatSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { runProgram } from "../../../core/system/program.ts";

export interface Pipe {
  reader: Readable;
  /**
   * The end that the command writes to. Close our copy once it has started, or the reader never gets end of
   * file.
   */
  writeDescriptor: number;
}

/**
 * Opens real pipes, or returns undefined if it cannot. Node's own "pipes" are sockets, on which `echo … >
 * /dev/stderr` fails on Linux. Node can make a real one only from a FIFO, which is unlinked at once.
 */
export function openPipes(count: number): Pipe[] | undefined {
  // macOS needs none, since it can open /dev/stderr on a socket. It also gives the reader of a FIFO no end of
  // file.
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

/**
 * Whether standard output and error go to the same place, as on a terminal or after `2>&1`. The command then
 * gets one pipe for both, which keeps their lines in order.
 */
export function outputsAreMerged(): boolean {
  const [stdout, stderr] = [fstatSync(1), fstatSync(2)];
  return stdout.ino !== 0 && stdout.ino === stderr.ino && stdout.dev === stderr.dev;
}

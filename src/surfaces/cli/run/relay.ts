import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../../../core/files/files.ts";

export interface Relay {
  /**
   * Call it once the command has ended. It resolves when all output has been written, with the error if that
   * failed.
   */
  finish(): Promise<Error | undefined>;
}

/**
 * If the pipe stays open this long after the command's end, a process that it left in the background holds
 * it.
 */
const LINGER_MS = 100;
/** More than any pipe holds. Output beyond this, after the command's end, comes from a background process. */
const PIPE_BYTES_MAX = 2 * 1024 * 1024;

/** Copies a pipe to our own stream with backpressure, and passes every chunk to `observe`. */
export function relay(
  source: Readable,
  target: NodeJS.WriteStream & { fd: number },
  observe: (chunk: Buffer) => void,
): Relay {
  let bytes = 0;
  const closed = new Promise<void>((resolve) => source.once("close", resolve));
  source.on("error", () => {});
  source.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    observe(chunk);
  });
  source.pipe(target, { end: false });
  // If our reader has gone or the disk is full, closing the pipe tells the command to stop writing.
  let writeError: Error | undefined;
  target.on("error", (error: Error) => {
    writeError ??= error;
    source.destroy();
  });

  return {
    async finish() {
      const bytesAtEnd = bytes;
      do {
        await Promise.race([closed, sleep(LINGER_MS, undefined, { ref: false })]);
        await nextTurn();
      } while (!source.destroyed && source.isPaused() && bytes - bytesAtEnd < PIPE_BYTES_MAX);
      if (!source.destroyed) await leaveToCat(source, target);
      await flushed(target);
      return ["EPIPE", "ECONNRESET"].includes(errorCode(writeError)) ? undefined : writeError;
    },
  };
}

/**
 * Leaves the pipe to a detached `cat`. So a background process's output still arrives, and `run` need not
 * wait for it.
 */
async function leaveToCat(source: Readable, target: NodeJS.WriteStream & { fd: number }): Promise<void> {
  source.unpipe(target);
  const unread: Buffer | null = source.read();
  if (unread) target.write(unread);
  await flushed(target);
  try {
    const copier = spawn("cat", { stdio: [source, target.fd, "ignore"], detached: true });
    copier.on("error", () => {}).unref();
  } catch {
    // The pipe has closed in the meantime, so there is nothing left to copy.
  }
  source.destroy();
}

export function flushed(stream: NodeJS.WriteStream): Promise<void> {
  return new Promise((resolve) => stream.write("", () => resolve()));
}

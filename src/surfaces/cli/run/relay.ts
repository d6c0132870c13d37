import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../../../core/files/files.ts";

export interface Relay {
  /** Call once the command has ended. Resolves when its output has left this process, or with why it could not. */
  finish(): Promise<Error | undefined>;
}

/** How long a pipe may stay open after the command's end before we take it for a background process's. */
const LINGER_MS = 100;
/** More than any pipe holds, so what comes beyond this is not the command's own. */
const PIPE_BYTES_MAX = 2 * 1024 * 1024;

/** Copies a pipe to our own stream, as fast as that takes it, and shows `observe` every chunk. */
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
  // Our reader has gone or the disk is full, and the command should not go on writing.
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
      if (!source.destroyed) await handOver(source, target);
      await flushed(target);
      return ["EPIPE", "ECONNRESET"].includes(errorCode(writeError)) ? undefined : writeError;
    },
  };
}

/** A process that the command left in the background keeps its output, and does not keep us. */
async function handOver(source: Readable, target: NodeJS.WriteStream & { fd: number }): Promise<void> {
  source.unpipe(target);
  const unread: Buffer | null = source.read();
  if (unread) target.write(unread);
  await flushed(target);
  try {
    const copier = spawn("cat", { stdio: [source, target.fd, "ignore"], detached: true });
    copier.on("error", () => {}).unref();
  } catch {
    // The pipe has closed after all.
  }
  source.destroy();
}

export function flushed(stream: NodeJS.WriteStream): Promise<void> {
  return new Promise((resolve) => stream.write("", () => resolve()));
}

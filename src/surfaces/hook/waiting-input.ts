// Reads standard input without `process.stdin`, whose streams and sockets take longer to load than a hook's work.
import { constants, fstatSync, readSync } from "node:fs";
import { legacyBinding } from "../../core/system/legacy-binding.ts";

interface PipeBinding {
  Pipe: new (type: number) => { open(descriptor: number): number };
  constants: { SOCKET: number };
}

const CHUNK_BYTES = 64 * 1024;
/** More than a pipe holds. A host that is still writing is left to the stream, which keeps to a time limit. */
const CHUNKS_MAX = 8;

/** Takes what is there, without waiting. Returns whether that was all. */
export function readWaitingInput(take: (chunk: Buffer) => void): boolean {
  try {
    if (!stopBlocking()) return false;
    for (let chunks = 0; chunks < CHUNKS_MAX; chunks++) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const bytes = readSync(0, buffer);
      if (bytes === 0) return true;
      take(buffer.subarray(0, bytes));
    }
  } catch {
    // Nothing more has come yet, or this Node no longer has the binding.
  }
  return false;
}

/** Node has no public call for that. Its own handle does it on opening, and `process.stdin` would do the same. */
function stopBlocking(): boolean {
  const kind = fstatSync(0).mode & constants.S_IFMT;
  if (process.platform === "win32" || (kind !== constants.S_IFSOCK && kind !== constants.S_IFIFO))
    return false;
  const pipes = legacyBinding<PipeBinding>("pipe_wrap");
  return new pipes.Pipe(pipes.constants.SOCKET).open(0) === 0;
}

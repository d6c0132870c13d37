// Writes to standard output without `process.stdout` where it can. Node sets that stream up on first use,
// which takes longer than a short command's work.
import { writeSync } from "node:fs";
import { errorCode } from "../../core/files/files.ts";
import { isOutputTerminal } from "../../core/terminal/width.ts";

const unopened = new Set<"stdout" | "stderr">();

/**
 * Adds an error handler to each stream when it is first used. The code that writes learns of a failure through
 * its callback, and without a handler the process would crash too.
 */
export function ignoreStreamErrors(): void {
  for (const name of ["stdout", "stderr"] as const) {
    const original = Object.getOwnPropertyDescriptor(process, name) ?? {};
    unopened.add(name);
    Object.defineProperty(process, name, {
      configurable: true,
      get() {
        unopened.delete(name);
        Object.defineProperty(process, name, original);
        return process[name].on("error", () => {});
      },
    });
  }
}

/** Resolves once the text has left the process. */
export async function writeOutput(text: string): Promise<void> {
  // Once the stream exists it may hold buffered text, which must go out first.
  const rest = isOutputTerminal() || !unopened.has("stdout") ? text : writeWhatFits(Buffer.from(text));
  if (rest.length === 0) return;
  await new Promise<void>((resolve, reject) => {
    process.stdout.write(rest, (error) => (error ? reject(error) : resolve()));
  });
}

/** Writes as much as the pipe takes without blocking, and returns the rest. */
function writeWhatFits(bytes: Buffer): Buffer {
  try {
    return bytes.subarray(writeSync(1, bytes));
  } catch (error) {
    if (errorCode(error) === "EAGAIN") return bytes;
    throw error;
  }
}

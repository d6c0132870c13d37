// Standard output and error. Node makes each stream on first use, which takes longer than a short command's work.
import { writeSync } from "node:fs";
import { errorCode } from "../../core/files/files.ts";
import { isOutputTerminal } from "../../core/terminal/width.ts";

const unmade = new Set<"stdout" | "stderr">();

/** A failed write is reported to the code that made it, and must not also crash the process. */
export function ignoreStreamErrors(): void {
  for (const name of ["stdout", "stderr"] as const) {
    const original = Object.getOwnPropertyDescriptor(process, name) ?? {};
    unmade.add(name);
    Object.defineProperty(process, name, {
      configurable: true,
      get() {
        unmade.delete(name);
        Object.defineProperty(process, name, original);
        return process[name].on("error", () => {});
      },
    });
  }
}

/** Resolves once the text has left the process. */
export async function writeOutput(text: string): Promise<void> {
  // Once there is a stream, it may hold text that must go first.
  const rest = isOutputTerminal() || !unmade.has("stdout") ? text : writeWhatFits(Buffer.from(text));
  if (rest.length === 0) return;
  await new Promise<void>((resolve, reject) => {
    process.stdout.write(rest, (error) => (error ? reject(error) : resolve()));
  });
}

/** Returns the rest. */
function writeWhatFits(bytes: Buffer): Buffer {
  try {
    return bytes.subarray(writeSync(1, bytes));
  } catch (error) {
    if (errorCode(error) === "EAGAIN") return bytes;
    throw error;
  }
}

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { realPath } from "../../../../core/files/paths.ts";

/** The folder goes when the work ends, when its reader stops early, and when the process is interrupted. */
export async function* inTemporaryFolder<Item>(
  work: (folder: string) => AsyncIterable<Item>,
): AsyncGenerator<Item> {
  const folder = realPath(mkdtempSync(join(tmpdir(), "waysign-source-")));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  // Last, so that a program that still writes there has been stopped.
  const cancelExitHandler = onExit(remove, { alwaysLast: true });
  try {
    yield* work(folder);
  } finally {
    remove();
    cancelExitHandler();
  }
}

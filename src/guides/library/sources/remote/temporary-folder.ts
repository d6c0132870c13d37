import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { realPath } from "../../../../core/files/paths.ts";

/**
 * Runs a generator in a temporary folder. The folder is removed when the generator ends, when its consumer
 * stops early, and when the process is interrupted.
 */
export async function* inTemporaryFolder<Item>(
  work: (folder: string) => AsyncIterable<Item>,
): AsyncGenerator<Item> {
  const folder = realPath(mkdtempSync(join(tmpdir(), "waysign-source-")));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  // This exit handler runs last, after the one that kills any program that is still writing to the folder.
  const cancelExitHandler = onExit(remove, { alwaysLast: true });
  try {
    yield* work(folder);
  } finally {
    remove();
    cancelExitHandler();
  }
}

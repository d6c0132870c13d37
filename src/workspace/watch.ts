import { watch } from "chokidar";
import { type Board, touchFile } from "../../coord/board.ts";
import { BOARD_POLL_MS } from "../base/limits.ts";

/**
 * Yields at once, then whenever another process has changed the board, and at least every `tickMs`
 * for what time alone changes.
 */
export async function* boardChanges(board: Board, tickMs: () => number): AsyncGenerator<void> {
  let wake = (): void => {};
  const watcher = watch(touchFile(board.folder), { ignoreInitial: true });
  watcher
    .on("all", () => wake())
    .on("ready", () => wake())
    .on("error", () => {});
  try {
    for (;;) {
      const version = board.dataVersion();
      yield;
      const tickAtMs = performance.now() + tickMs();
      while (board.dataVersion() === version && performance.now() < tickAtMs) {
        await new Promise<void>((resolve) => {
          const timer = setTimeout(resolve, Math.min(BOARD_POLL_MS, tickAtMs - performance.now()));
          wake = () => {
            clearTimeout(timer);
            resolve();
          };
        });
      }
    }
  } finally {
    await watcher.close();
  }
}

import { watch } from "chokidar";
import { type Board, changeMarkerFile } from "../../../coord/board.ts";
import { Waker } from "../time/waker.ts";
import { BOARD_POLL_MS } from "./limits.ts";

/**
 * Yields at once, and then whenever another process has changed the board. It also yields every `tickMs`,
 * since ages and staleness change without any write.
 */
export async function* boardChanges(board: Board, tickMs: () => number): AsyncGenerator<void> {
  const waker = new Waker();
  const watcher = watch(changeMarkerFile(board.folder), { ignoreInitial: true });
  watcher
    .on("all", waker.wake)
    .on("ready", waker.wake)
    .on("error", () => {});
  try {
    for (;;) {
      const version = board.dataVersion();
      yield;
      const tickAtMs = performance.now() + tickMs();
      while (board.dataVersion() === version && performance.now() < tickAtMs) {
        await waker.wait(Math.min(BOARD_POLL_MS, tickAtMs - performance.now()));
      }
    }
  } finally {
    await watcher.close();
  }
}

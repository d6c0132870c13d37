// For a process that answers many short calls. Opening a board and preparing its statements takes several times
// as long as a hook's own work, so the connection is kept from one call to the next.
import { statSync } from "node:fs";
import type { Board } from "./board.ts";
import { boardFile } from "./open.ts";
import type { BoardRuntime } from "./runtime.ts";

/** A board that no call has asked for in this time is closed. */
const KEPT_MS = 5 * 60_000;

interface Kept {
  board: Board;
  identity: string | undefined;
  expiry: NodeJS.Timeout;
}

export class KeptBoards {
  readonly #byFolder = new Map<string, Kept>();

  /** Lends the board in `folder`. It calls `open` unless the kept connection is still the right one. */
  borrow(folder: string, runtime: BoardRuntime, open: () => Board): Board {
    let kept = this.#byFolder.get(folder);
    if (!kept?.identity || kept.identity !== identityOf(kept.board)) {
      this.#close(folder);
      const board = open();
      const expiry = setTimeout(() => this.#close(folder), KEPT_MS).unref();
      kept = { board, identity: identityOf(board), expiry };
      this.#byFolder.set(folder, kept);
    }
    kept.expiry.refresh();
    return kept.board.lend(runtime);
  }

  /** After a fault, so that the next call starts as a new process would. */
  distrustAll(): void {
    for (const kept of this.#byFolder.values()) kept.identity = undefined;
  }

  #close(folder: string): void {
    const kept = this.#byFolder.get(folder);
    this.#byFolder.delete(folder);
    clearTimeout(kept?.expiry);
    kept?.board.close();
  }
}

/**
 * Changes when the file is deleted, replaced by `repair` or migrated by another waysign. Undefined for a board
 * that must be opened again in any case: a read-only copy in memory, or one that cannot be read.
 */
function identityOf(board: Board): string | undefined {
  try {
    const { ino, size } = statSync(boardFile(board.folder));
    if (!board.isWritable || size === 0) return undefined;
    return `${ino} ${board.number("SELECT max(version) FROM schema_migrations")}`;
  } catch {
    return undefined;
  }
}

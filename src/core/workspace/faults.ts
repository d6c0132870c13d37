import { BoardFault } from "../../../coord/sqlite/fault.ts";
import { addonPackageFolder } from "../../../coord/sqlite/library.ts";
import { messageOf, WaysignError } from "../errors.ts";
import { schemaError } from "../schema-errors.ts";

/** Whatever was thrown, as an error with a cause and a next step. */
export function explainFault(error: unknown): WaysignError {
  if (error instanceof WaysignError) return error;
  if (error instanceof BoardFault) return explainBoardFault(error);
  return new WaysignError("internal", {
    message: `An unexpected fault: ${messageOf(error)}`,
    next: "Run the command again with --debug, and report what it prints.",
    cause: error,
  });
}

function explainBoardFault({ folder, reason, cause }: BoardFault): WaysignError {
  const board = `The board in ${folder}`;
  switch (reason.kind) {
    case "newer":
    case "altered":
      return schemaError(board, reason);
    case "busy":
      return new WaysignError("board_busy", {
        message: `${board} is locked by another process.`,
        next: "Nothing changed, so a retry is safe. If it keeps failing, close any SQLite shell open on it.",
        cause,
      });
    case "read_only":
      return new WaysignError("board_read_only", {
        message: `${board} cannot be written: it is read-only or out of reach (${messageOf(cause)}).`,
        next:
          "In a sandbox, ask your user to add that folder to its writable paths. Otherwise check its " +
          "permissions, or set WAYSIGN_BOARD to one writable folder for all worktrees.",
        cause,
      });
    case "full":
      return new WaysignError("board_full", {
        message: `${board} cannot be written: its disk is full (${messageOf(cause)}).`,
        next: "Nothing changed. Ask your user to free some space there, then try again.",
        cause,
      });
    case "damaged":
      return new WaysignError("board_damaged", {
        message: `${board} is damaged (${messageOf(cause)}).`,
        next: "`waysign repair` moves it aside, and fills a new one with all that can still be read.",
        cause,
      });
    case "no_addon":
      return new WaysignError("install_broken", {
        message: `The SQLite addon does not load under Node ${process.version}.`,
        next: howToBuildAddon(),
        cause,
      });
  }
}

/**
 * If the package is there, its install script was skipped or ran under another Node. Installing waysign again
 * would skip it again, while this command works with every package manager. npm removes the package if its
 * script fails.
 */
function howToBuildAddon(): string {
  const folder = addonPackageFolder();
  const build = folder
    ? `run \`npm run install\` in ${folder}`
    : "install waysign again with a C++ compiler at hand, and with `--allow-scripts=better-sqlite3`.";
  return `Node 22.14 and later need no build on Linux, macOS and Windows. To build it for this Node, ${build}`;
}

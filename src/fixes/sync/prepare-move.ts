import { existsSync } from "node:fs";
import { WaysignError } from "../../core/errors.ts";
import type { Context } from "../../core/operations/context.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { embeddedFolder, knowledgeLocationAt } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { connect } from "../../knowledge/connect.ts";
import { syncState } from "../../knowledge/sync-state.ts";
import { bind } from "./binding.ts";

/** Call it before a sync that may move the board to the knowledge base at `address`. */
export async function prepareMove(context: Context, address: string): Promise<void> {
  const warning = await applyOldTombstones(context.workspace, address, context.report.progress);
  if (warning) context.warn(warning);
}

/**
 * Fetches and applies the tombstones of the board's old knowledge base, so that forgotten data does not reach
 * the new one. Returns a warning if the old one cannot be reached.
 */
async function applyOldTombstones(
  workspace: Workspace,
  toAddress: string,
  progress: Progress,
): Promise<string | undefined> {
  const from = syncState.read(workspace.board)?.address;
  if (from === undefined || from === toAddress) return undefined;
  const warning = `${from} could not be reached, so anything forgotten there since this board's last sync may have moved with the board.`;
  const location = knowledgeLocationAt(workspace, from);
  if (!location || (location.kind === "embedded" && !existsSync(embeddedFolder(workspace.folders))))
    return warning;
  const connection = await connect(workspace, progress, { location });
  try {
    await bind(workspace, connection, false);
    return undefined;
  } catch (error) {
    // A fault of the embedded database stops the move, which can be tried again. A team's server may be gone
    // for good, so that only warns.
    if (!(error instanceof WaysignError) || location.kind === "embedded") throw error;
    return warning;
  } finally {
    await connection.knowledge.close();
  }
}

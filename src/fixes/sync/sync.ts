// Syncs the board with the knowledge base: applies new tombstones, pushes the outbox, and pulls changed
// fixes. The error of a failed sync is saved on the board.
import { outboxCounts } from "../../../coord/outbox.ts";
import { WaysignError } from "../../core/errors.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { plural } from "../../core/text/text.ts";
import { senderOf } from "../../core/workspace/caller/sender.ts";
import { projectName } from "../../core/workspace/project.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { KnowledgeConnection } from "../../knowledge/connect.ts";
import type { Project } from "../../knowledge/model/sync.ts";
import { lastSyncError } from "../../knowledge/sync-state.ts";
import { bind } from "./binding.ts";
import { pullAll } from "./pull.ts";
import { type PushEnvelope, type PushResult, pushAll } from "./push.ts";
import type { SyncRound } from "./round.ts";

export interface SyncOptions {
  /**
   * Allows moving the board to another knowledge base. Only an explicit command sets it, never a background
   * sync.
   */
  mayMove?: boolean;
  progress?: Progress;
  signal?: AbortSignal;
}

export interface SyncResult {
  project: Project;
  pushed: number;
  pulled: number;
  movedFrom: string | null;
  warnings: string[];
}

export async function sync(
  workspace: Workspace,
  connection: KnowledgeConnection,
  options: SyncOptions = {},
): Promise<SyncResult> {
  const { board } = workspace;
  try {
    const synced = await exchange(workspace, connection, options);
    if (lastSyncError.read(board)) lastSyncError.write(board, null);
    return synced;
  } catch (error) {
    if (error instanceof WaysignError) {
      const { code, message, next } = error;
      lastSyncError.write(board, { code, message: workspace.redact(message), next });
    }
    throw error;
  }
}

async function exchange(
  workspace: Workspace,
  connection: KnowledgeConnection,
  options: SyncOptions,
): Promise<SyncResult> {
  const { board } = workspace;
  const { state, joined, movedFrom, mayWrite } = await bind(workspace, connection, options.mayMove ?? false);
  const { project, tombstoneCount } = joined;
  const warnings = joined.nameIsTaken ? [nameIsTaken(projectName(workspace), project)] : [];
  const round: SyncRound = {
    ...options,
    board,
    knowledge: connection.knowledge,
    state,
    projectId: project.id,
    warnings,
  };

  const { pushed, isBehind } = mayWrite
    ? await send(round, { sender: senderOf(workspace), tombstoneCount })
    : skipPush(round);
  if (!isBehind) return { project, pushed, pulled: await pullAll(round), movedFrom, warnings };
  const rest = await exchange(workspace, connection, options);
  return {
    ...rest,
    pushed: pushed + rest.pushed,
    movedFrom,
    warnings: [...new Set([...warnings, ...rest.warnings])],
  };
}

async function send(round: SyncRound, envelope: PushEnvelope): Promise<PushResult> {
  try {
    const sent = await pushAll(round, envelope);
    await upgradeAll(round);
    return sent;
  } catch (error) {
    // Fixes are still pulled when the push is refused. The unsent events stay in the outbox.
    if (error instanceof WaysignError && !round.signal?.aborted) await pullAll(round).catch(() => 0);
    throw error;
  }
}

function skipPush({ board, warnings }: SyncRound): PushResult {
  const { pending } = outboxCounts(board);
  if (pending > 0)
    warnings.push(`This token only reads, so the board keeps its ${plural(pending, "event")}.`);
  return { pushed: 0 };
}

/**
 * Has the knowledge base fingerprint its outdated failures again. This follows the push, which may have
 * brought events from an older waysign.
 */
async function upgradeAll({ knowledge, projectId, progress, signal }: SyncRound): Promise<void> {
  for (let total = 0; ; signal?.throwIfAborted()) {
    const { upgraded } = await knowledge.upgrade({ projectId });
    if (upgraded === 0) return;
    total += upgraded;
    progress?.(`Fingerprinting again under newer rules: ${total}`);
  }
}

function nameIsTaken(name: string, project: Project): string {
  return (
    `The name ${name} belongs to a repository with another history, so this one is kept apart as ` +
    `${project.name}. If they are one project, a person can join them with \`waysign project link\`.`
  );
}

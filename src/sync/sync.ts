// Outbox out, fixes in.

import type { Board } from "../../coord/board.ts";
import { lastPosition, markSent, outboxCounts, unsentEvents } from "../../coord/outbox.ts";
import { WaysignError } from "../base/errors.ts";
import { PULL_FIXES_MAX, PUSH_EVENTS_MAX } from "../base/limits.ts";
import type { Progress } from "../base/progress.ts";
import { plural } from "../base/text.ts";
import type { Cursors, Knowledge, Project } from "../knowledge/knowledge.ts";
import { GLOBAL_SCOPE } from "../knowledge/project-names.ts";
import { storePulled } from "../memory/fix-copy.ts";
import { projectName } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { bind, type Connection } from "./binding.ts";
import { fixesBeyondOutbox } from "./reseed.ts";
import { type SyncState, syncState, syncTrouble } from "./state.ts";

export interface SyncOptions {
  /** Only an explicit `sync` may take a board to another knowledge base. */
  mayMove?: boolean;
  progress?: Progress;
  signal?: AbortSignal;
}

export interface Synced {
  project: Project;
  pushed: number;
  pulled: number;
  movedFrom: string | null;
  warnings: string[];
}

interface Round extends SyncOptions {
  board: Board;
  knowledge: Knowledge;
  state: SyncState;
  projectId: string;
  warnings: string[];
}

export async function sync(
  workspace: Workspace,
  connection: Connection,
  options: SyncOptions = {},
): Promise<Synced> {
  const { board } = workspace;
  try {
    const synced = await exchange(workspace, connection, options);
    if (syncTrouble.read(board)) syncTrouble.write(board, null);
    return synced;
  } catch (error) {
    if (error instanceof WaysignError) {
      const { code, message, next } = error;
      syncTrouble.write(board, { code, message: workspace.redact(message), next });
    }
    throw error;
  }
}

async function exchange(workspace: Workspace, connection: Connection, options: SyncOptions): Promise<Synced> {
  const { board } = workspace;
  const { state, joined, movedFrom } = await bind(workspace, connection, options.mayMove ?? false);
  const { project } = joined;
  const warnings = joined.nameIsTaken ? [nameIsTaken(projectName(workspace), project)] : [];
  const round: Round = {
    ...options,
    board,
    knowledge: connection.knowledge,
    state,
    projectId: project.id,
    warnings,
  };

  let pushed: number;
  try {
    pushed = (await reseed(round)) + (await pushAll(round));
  } catch (error) {
    // A refused push keeps its events and does not stop the pull.
    const isRefusal = error instanceof WaysignError && !options.signal?.aborted;
    if (isRefusal) await pullAll(round).catch(() => 0);
    throw error;
  }
  await upgradeAll(round);
  return { project, pushed, pulled: await pullAll(round), movedFrom, warnings };
}

async function reseed(round: Round): Promise<number> {
  const { board, knowledge, state, projectId } = round;
  if (!state.reseedFrom) return 0;
  const fixes = fixesBeyondOutbox(board, [...state.reseedFrom, projectId]);
  for (let start = 0; start < fixes.length; start += PUSH_EVENTS_MAX) {
    round.signal?.throwIfAborted();
    round.progress?.(`Sending older fixes: ${start} of ${fixes.length}`);
    await knowledge.push({
      boardId: state.boardId,
      projectId,
      events: fixes.slice(start, start + PUSH_EVENTS_MAX),
    });
  }
  advance(round, () => ({ reseedFrom: undefined }));
  return fixes.length;
}

async function pushAll(round: Round): Promise<number> {
  const { board, knowledge, state, projectId, warnings } = round;
  // Only what is there now, or busy agents could keep one sync going for ever.
  const range = { upTo: lastPosition(board), limit: PUSH_EVENTS_MAX };
  const total = outboxCounts(board).pending;
  let pushed = 0;
  for (let events = unsentEvents(board, range); events.length > 0; events = unsentEvents(board, range)) {
    round.signal?.throwIfAborted();
    if (total > PUSH_EVENTS_MAX) round.progress?.(`Sending events: ${pushed} of ${total}`);
    const { position, refusals } = await knowledge.push({ boardId: state.boardId, projectId, events });
    const isCurrent = advance(round, (current) => {
      markSent(board, position, refusals);
      return { sentPosition: Math.max(current.sentPosition, position) };
    });
    const waiting = events.filter((event) => event.position > position).length;
    pushed += events.length - waiting - refusals.length;
    warnings.push(...refusals.map(({ id, reason }) => `Event ${id} was set aside: ${reason}.`));
    if (waiting > 0) warnings.push(`${plural(waiting, "event")} must wait for a newer waysign to send them.`);
    if (waiting > 0 || !isCurrent) break;
  }
  return pushed;
}

/** After the push, which may have brought events that an older waysign made. */
async function upgradeAll({ knowledge, projectId, progress, signal }: Round): Promise<void> {
  for (let total = 0; ; signal?.throwIfAborted()) {
    const { upgraded } = await knowledge.upgrade({ projectId });
    if (upgraded === 0) return;
    total += upgraded;
    progress?.(`Fingerprinting again under newer rules: ${total}`);
  }
}

async function pullAll(round: Round): Promise<number> {
  const pulled =
    (await pullScope(round, "project", round.projectId)) + (await pullScope(round, "global", GLOBAL_SCOPE));
  advance(round, () => ({ pulledAtMs: round.board.world.clock.now().wallMs }));
  return pulled;
}

async function pullScope(round: Round, scope: keyof Cursors, scopeId: string): Promise<number> {
  const { board, knowledge, state } = round;
  let pulled = 0;
  for (let after = state.cursors[scope]; ; ) {
    round.signal?.throwIfAborted();
    const page = await knowledge.pull({ boardId: state.boardId, scopeId, after, limit: PULL_FIXES_MAX });
    const last = page.changes.at(-1);
    if (!last) return pulled;
    after = last.changeNumber;
    advance(round, ({ cursors }) => {
      pulled += storePulled(board, page);
      return { cursors: { ...cursors, [scope]: Math.max(cursors[scope], after) } };
    });
    if (page.changes.length < PULL_FIXES_MAX) return pulled;
    round.progress?.(`Fetching fixes: ${pulled}`);
  }
}

/** Stores one step, unless another process has made the board start over in the meantime. */
function advance({ board, state }: Round, step: (current: SyncState) => Partial<SyncState>): boolean {
  return board.write(() => {
    const current = syncState.read(board);
    if (current?.boardId !== state.boardId) return false;
    syncState.write(board, { ...current, ...step(current) });
    return true;
  });
}

function nameIsTaken(name: string, project: Project): string {
  return (
    `The name ${name} belongs to a repository with another history, so this one is kept apart as ` +
    `${project.name}. If they are one project, a person can join them with \`waysign project link\`.`
  );
}

// The first step of a sync. It ties the board to one knowledge base and project, detects that either side was
// restored or replaced, and stores what the knowledge base reports on joining.

import { isDeepStrictEqual } from "node:util";
import type { Board } from "../../../coord/board.ts";
import { randomId } from "../../../coord/ids.ts";
import { eventAt, lastPosition, markAllUnsent } from "../../../coord/outbox.ts";
import { purgeErasedText, requestPurge } from "../../../coord/purge.ts";
import { ifWritable } from "../../../coord/sqlite/fault.ts";
import { WaysignError } from "../../core/errors.ts";
import { senderOf } from "../../core/workspace/caller/sender.ts";
import { projectFolder, projectName, projectOrigin, rootCommits } from "../../core/workspace/project.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { KnowledgeConnection } from "../../knowledge/connect.ts";
import type { JoinRequest, JoinResponse } from "../../knowledge/model/sync.ts";
import { type SyncState, syncState } from "../../knowledge/sync-state.ts";
import { appliedTombstones, applyTombstones } from "../board-copy/apply-tombstones.ts";
import { storeElsewhere } from "../board-copy/failures/elsewhere.ts";
import { storeLinks } from "../board-copy/failures/links.ts";
import { storePreexisting } from "../board-copy/failures/preexisting.ts";
import { storeRetries } from "../board-copy/failures/retries.ts";
import { dropOthersGlobalFixes, forgetChangeNumbers } from "../board-copy/fixes/fix-copy.ts";
import { packageCopy } from "../board-copy/package-copy.ts";
import { votesByToken } from "../trust.ts";
import { rememberAccess } from "./token-access.ts";

export interface BoardBinding {
  state: SyncState;
  joined: JoinResponse;
  movedFrom: string | null;
  mayWrite: boolean;
}

export function identityOf(workspace: Workspace): Pick<JoinRequest, "name" | "origin" | "roots" | "folder"> {
  return {
    name: projectName(workspace),
    origin: projectOrigin(workspace),
    roots: rootCommits(workspace),
    folder: projectFolder(workspace),
  };
}

/** Joins the knowledge base. It refuses one other than the board's own, unless `mayMove` is set. */
export async function bind(
  workspace: Workspace,
  { knowledge, address }: KnowledgeConnection,
  mayMove: boolean,
): Promise<BoardBinding> {
  const { board } = workspace;
  const { id: baseId, access } = await knowledge.identify({});

  // Knowledge bases are compared by id, since one may have several addresses, and an address may come to hold
  // a new, empty one.
  const { before, movedFrom } = board.write(() => {
    const known = syncState.read(board);
    if (known?.baseId === baseId) return { before: known, movedFrom: null };
    const movedFrom = known && known.address !== address ? known.address : null;
    if (movedFrom && !mayMove) throw boundElsewhere(movedFrom, address);
    if (movedFrom) dropOthersGlobalFixes(board, known?.projectId);
    const lostRetention = movedFrom ? undefined : (known?.lostRetention ?? known?.retention);
    return { before: startOver(board, { baseId, address, lostRetention }), movedFrom };
  });

  const { machine, machineId } = senderOf(workspace);
  const joined = await knowledge.join({
    ...identityOf(workspace),
    boardId: before.boardId,
    projectId: before.projectId,
    machineId,
    applied: appliedTombstones(board).map(({ id }) => id),
    packagesDigest: packageCopy.read(board)?.digest,
  });
  const projectId = joined.project.id;

  const bound = board.write(() => {
    const current = syncState.read(board) ?? before;
    if (current.baseId !== baseId) throw boundElsewhere(current.address, address);
    const isLost = current.boardId === before.boardId && !isInStep(board, before, joined);
    if (isLost) return startOver(board, { baseId, address, projectId });
    if (current.projectId === projectId && current.address === address) return current;
    syncState.write(board, { ...current, projectId, address });
    return { ...current, projectId, address };
  });
  rememberAccess(workspace, access);
  const isCountedByToken = access === "write" || access === "admin";
  if (isCountedByToken !== (votesByToken.read(board) ?? false))
    board.write(() => votesByToken.write(board, isCountedByToken));
  const state = storeJoinResult(board, bound, joined, machine);
  // Tombstones have erased something, so remove its remains from the SQLite file too. A board that has never
  // pulled or queued anything has none.
  if (state.generation !== bound.generation && (before.pulledAtMs || lastPosition(board) > 0))
    ifWritable(() => requestPurge(board));
  purgeErasedText(board);
  return { state, joined, movedFrom, mayWrite: access !== "read" };
}

/**
 * Stores the tombstones, links and counts from the join. This must precede any push, so that no forgotten
 * event is sent.
 */
function storeJoinResult(board: Board, bound: SyncState, joined: JoinResponse, machine: string): SyncState {
  return board.write(() => {
    const current = syncState.read(board);
    if (current?.boardId !== bound.boardId) return bound;
    const hasErased = applyTombstones(board, joined.tombstones, machine, current.address);
    storeLinks(board, current.boardId, joined.changes.project, joined.links);
    storeRetries(board, joined.flaky);
    storePreexisting(board, joined.preexisting ?? []);
    storeElsewhere(board, joined.elsewhere);
    if (joined.packages) packageCopy.write(board, joined.packages);
    const state = {
      ...current,
      retention: joined.retention,
      hasSharedTasks: joined.hasSharedTasks ?? false,
      ...(hasErased && resetPull(board, current)),
    };
    if (!isDeepStrictEqual(state, current)) syncState.write(board, state);
    return state;
  });
}

/**
 * Resets the pull cursors, so that all fixes are fetched again. Use it when the board's copy may be wrong in
 * a way that no new change in the knowledge base would correct.
 */
export function resetPull(board: Board, { generation = 0 }: SyncState): Partial<SyncState> {
  forgetChangeNumbers(board);
  return { cursors: { project: 0, global: 0 }, generation: generation + 1 };
}

/**
 * Whether the board and the knowledge base agree on what has been sent and pulled. They do not after either
 * was restored from a backup, the board was copied, or its project was merged.
 */
function isInStep(board: Board, state: SyncState, { project, last, changes }: JoinResponse): boolean {
  if (state.projectId !== undefined && state.projectId !== project.id) return false;
  if (state.cursors.project > changes.project || state.cursors.global > changes.global) return false;
  if (!last) return state.sentPosition === 0;
  if (last.position < state.sentPosition || last.position > lastPosition(board)) return false;
  return (eventAt(board, last.position)?.id ?? last.eventId) === last.eventId;
}

/**
 * Gives the board a new id, marks the whole outbox unsent and resets the pull cursors. The knowledge base
 * recognises events by their ids, so none counts twice.
 */
export function startOver(
  board: Board,
  binding: Pick<SyncState, "baseId" | "address" | "projectId" | "lostRetention">,
): SyncState {
  const before = syncState.read(board);
  const reseedFrom = before && [
    ...(before.reseedFrom ?? []),
    ...(before.projectId ? [before.projectId] : []),
  ];
  const state = {
    ...binding,
    boardId: randomId(),
    reseedFrom,
    sentPosition: 0,
    cursors: { project: 0, global: 0 },
  };
  markAllUnsent(board);
  forgetChangeNumbers(board);
  syncState.write(board, state);
  return state;
}

function boundElsewhere(bound: string, asked: string): WaysignError {
  return new WaysignError("bound_elsewhere", {
    message: `This board syncs with ${bound}, but the settings now name ${asked}. Nothing was sent.`,
    next: "Check `waysign config`. If your user wants this project there, `waysign team join` takes its whole history, and `waysign sync` only moves the board.",
  });
}

// Ties a board to one knowledge base and project, and notices when either side has lost its place.

import type { Board } from "../../coord/board.ts";
import { randomId } from "../../coord/ids.ts";
import { eventAt, lastPosition, markAllUnsent } from "../../coord/outbox.ts";
import { WaysignError } from "../base/errors.ts";
import type { Joined, Knowledge } from "../knowledge/knowledge.ts";
import { forgetChangeNumbers } from "../memory/fix-copy.ts";
import { storeLinks } from "../memory/links.ts";
import { storeRetries } from "../memory/retries.ts";
import { projectName, projectOrigin, rootCommits } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type SyncState, syncState } from "./state.ts";

export interface Connection {
  knowledge: Knowledge;
  /** As it is shown to people. */
  address: string;
}

export interface Binding {
  state: SyncState;
  joined: Joined;
  movedFrom: string | null;
}

export async function bind(
  workspace: Workspace,
  { knowledge, address }: Connection,
  mayMove: boolean,
): Promise<Binding> {
  const { board } = workspace;
  const { id: baseId } = await knowledge.identify({});

  // A knowledge base may have several addresses, and one address may come to hold a new, empty one.
  const { before, movedFrom } = board.write(() => {
    const known = syncState.read(board);
    if (known?.baseId === baseId) return { before: known, movedFrom: null };
    const movedFrom = known && known.address !== address ? known.address : null;
    if (movedFrom && !mayMove) throw boundElsewhere(movedFrom, address);
    return { before: startOver(board, { baseId, address }), movedFrom };
  });

  const identity = {
    name: projectName(workspace),
    origin: projectOrigin(workspace),
    roots: rootCommits(workspace),
  };
  const joined = await knowledge.join({ boardId: before.boardId, projectId: before.projectId, ...identity });
  const projectId = joined.project.id;

  const state = board.write(() => {
    const current = syncState.read(board) ?? before;
    if (current.baseId !== baseId) throw boundElsewhere(current.address, address);
    const isLost = current.boardId === before.boardId && !agrees(board, before, joined);
    if (isLost) return startOver(board, { baseId, address, projectId });
    if (current.projectId === projectId && current.address === address) return current;
    syncState.write(board, { ...current, projectId, address });
    return { ...current, projectId, address };
  });
  board.write(() => {
    storeLinks(board, state.boardId, joined.changes.project, joined.links);
    storeRetries(board, joined.flaky);
  });
  return { state, joined, movedFrom };
}

/** False after either store was restored from a backup, the board was copied, or its project was merged. */
function agrees(board: Board, state: SyncState, { project, last, changes }: Joined): boolean {
  if (state.projectId !== undefined && state.projectId !== project.id) return false;
  if (state.cursors.project > changes.project || state.cursors.global > changes.global) return false;
  if (!last) return state.sentPosition === 0;
  if (last.position < state.sentPosition || last.position > lastPosition(board)) return false;
  return (eventAt(board, last.position)?.id ?? last.eventId) === last.eventId;
}

/** Everything in the outbox goes again, and everything comes again. Event ids keep that from doubling. */
function startOver(board: Board, binding: Pick<SyncState, "baseId" | "address" | "projectId">): SyncState {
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
    next: "Check `waysign config`. If your user wants this project there, `waysign sync` moves the board.",
  });
}

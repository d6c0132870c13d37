// A reservation tells other agents to keep out of some files. Two live agents never hold overlapping ones.
// This module only records them: the hooks are what stops an edit. Those of another board's agents are only
// warnings, since they arrive seconds late.
import { type Agent, agentById } from "../agents/agent.ts";
import { agentState, isLiveAgent } from "../agents/liveness.ts";
import type { Board } from "../board.ts";
import { boardOfAgent } from "../ids.ts";
import { RESERVATIONS_PER_AGENT_MAX } from "../limits.ts";
import { notify } from "../mail.ts";
import { compileGlob, globsOverlap, matchesPath } from "./overlap.ts";

/**
 * Files to reserve. `path` is what the user sees, relative to the worktree, such as `src/{api,db}`. `globs`
 * are what it covers, with braces expanded: `src/api/**` and `src/db/**`.
 */
export interface Area {
  path: string;
  globs: string[];
}

export interface Reservation extends Area {
  agentId: string;
  agent: string;
  /** Set if the reservation was made with a claim, and so ends with that claim. */
  taskNumber: number | null;
  atMs: number;
  /** Its agent works on another board. */
  isRemote: boolean;
}

export type ReservationRefusal =
  { kind: "reserved"; wanted: string; by: Reservation } | { kind: "too_many_reservations" };

function select(board: Board, clause: string, ...parameters: unknown[]): Reservation[] {
  const rows = board.all<Omit<Reservation, "globs" | "isRemote"> & { globs: string }>(
    `SELECT agent_id AS agentId, name AS agent, path, globs, tasks.number AS taskNumber, at AS atMs
     FROM reservations JOIN agents ON agents.id = agent_id LEFT JOIN tasks ON tasks.uid = task_uid
     ${clause} ORDER BY at, path`,
    ...parameters,
  );
  return rows.map((row) => ({
    ...row,
    globs: JSON.parse(row.globs) as string[],
    isRemote: boardOfAgent(row.agentId) !== undefined,
  }));
}

export function reservationsOf(board: Board, agent: Agent): Reservation[] {
  return select(board, "WHERE agent_id = ?", agent.id);
}

/** A cheap check for whether any other agent that has not ended has a reservation. */
export function othersHaveReserved(board: Board, agent: Agent): boolean {
  const sql =
    "SELECT 1 FROM reservations JOIN agents ON agents.id = agent_id WHERE agent_id != ? AND ended_at IS NULL";
  return board.get(sql, agent.id) !== undefined;
}

/** Returns all reservations except those of agents that are gone. */
export function currentReservations(board: Board): Reservation[] {
  const all = select(board, "");
  const isGone = (id: string): boolean => {
    const agent = agentById(board, id);
    return !agent || agentState(board.runtime, agent, board.runtime.clock.now()) === "gone";
  };
  const gone = [...new Set(all.map(({ agentId }) => agentId))].filter(isGone);
  return all.filter(({ agentId }) => !gone.includes(agentId));
}

/** Returns those of `paths` that a live agent has reserved, ignoring holders for which `isOurs` is true. */
export function reservedPaths(
  board: Board,
  paths: readonly string[],
  isOurs: (holder: Agent) => boolean,
): { path: string; by: Reservation }[] {
  const all = select(board, "").map((by) => ({ by, globs: by.globs.map(compileGlob) }));
  const isLiveRival = ({ agentId }: Reservation): boolean => {
    const holder = agentById(board, agentId);
    return holder !== undefined && !isOurs(holder) && isLiveAgent(board, agentId);
  };
  return paths.flatMap((path) => {
    const found = all.find(({ by, globs }) => matchesPath(globs, path) && isLiveRival(by));
    return found ? [{ path, by: found.by }] : [];
  });
}

/**
 * Reserves all the areas or none. An overlap with a live agent's reservation is refused, and one with a stale
 * or gone agent's is taken over. With `taskUid`, the reservations end with the claim on that task, except for
 * a path that the agent had already reserved without a task.
 */
export function reserve(
  board: Board,
  agent: Agent,
  areas: readonly Area[],
  taskUid: string | null = null,
): ReservationRefusal | undefined {
  return board.write(({ wallMs }) => {
    const paths = new Set([...reservationsOf(board, agent), ...areas].map(({ path }) => path));
    if (paths.size > RESERVATIONS_PER_AGENT_MAX) return { kind: "too_many_reservations" };

    const clashes = overlapsWithOthers(board, agent, areas).filter(({ by }) => !by.isRemote);
    const liveClash = clashes.find(({ by }) => isLiveAgent(board, by.agentId));
    if (liveClash) return { kind: "reserved", ...liveClash };

    takeOver(
      board,
      agent,
      clashes.map(({ by }) => by),
    );
    for (const { path, globs } of areas) {
      board.run(
        `INSERT INTO reservations (agent_id, path, globs, task_uid, at) VALUES (?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET globs = excluded.globs, task_uid = iif(task_uid IS NULL, NULL, excluded.task_uid)`,
        agent.id,
        path,
        JSON.stringify(globs),
        taskUid,
        wallMs,
      );
    }
    return undefined;
  });
}

/** Returns the other agents' reservations that overlap any of `areas`, each with the first such area's path. */
export function overlapsWithOthers(
  board: Board,
  agent: Agent,
  areas: readonly Area[],
): { wanted: string; by: Reservation }[] {
  const compiled = areas.map(({ path, globs }) => ({ path, globs: globs.map(compileGlob) }));
  return select(board, "WHERE agent_id != ?", agent.id).flatMap((by) => {
    const theirs = by.globs.map(compileGlob);
    const wanted = compiled.find(({ globs }) =>
      globs.some((ours) => theirs.some((other) => globsOverlap(ours, other))),
    );
    return wanted ? [{ wanted: wanted.path, by }] : [];
  });
}

/**
 * Ends the agent's reservations of `paths`, or all of them if none are given. Returns the paths that ended.
 */
export function unreserve(board: Board, agent: Agent, paths?: readonly string[]): string[] {
  return board.write(() => {
    const ending = reservationsOf(board, agent).filter(({ path }) => paths?.includes(path) ?? true);
    for (const reservation of ending) remove(board, reservation);
    return ending.map(({ path }) => path);
  });
}

/** Ends the reservations that an agent made with its claim on a task. */
export function endTaskReservations(board: Board, taskUid: string, holderId: string): void {
  board.run("DELETE FROM reservations WHERE task_uid = ? AND agent_id = ?", taskUid, holderId);
}

export function moveTaskReservations(board: Board, taskUid: string, to: Agent): void {
  board.run("UPDATE OR REPLACE reservations SET agent_id = ? WHERE task_uid = ?", to.id, taskUid);
}

export function moveReservations(board: Board, from: Agent, to: Agent): void {
  board.run("UPDATE OR REPLACE reservations SET agent_id = ? WHERE agent_id = ?", to.id, from.id);
}

/**
 * Deletes the overlapping reservations of stale or gone agents, and notifies those agents. If they were kept,
 * an agent that came back would hold the same files as the new holder.
 */
function takeOver(board: Board, agent: Agent, lapsed: readonly Reservation[]): void {
  for (const reservation of lapsed) remove(board, reservation);
  for (const owner of new Set(lapsed.map(({ agentId }) => agentId))) {
    const [first, ...others] = lapsed.filter(({ agentId }) => agentId === owner);
    const what = `${JSON.stringify(first?.path)}${others.length > 0 ? ` and ${others.length} more` : ""}`;
    notify(board, owner, `${agent.name} took over your reservation of ${what} while you were away.`);
  }
}

function remove(board: Board, { agentId, path }: Reservation): void {
  board.run("DELETE FROM reservations WHERE agent_id = ? AND path = ?", agentId, path);
}

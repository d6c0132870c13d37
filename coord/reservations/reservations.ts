import { type Agent, agentById } from "../agents/agent.ts";
import { agentState, isLiveAgent } from "../agents/liveness.ts";
import type { Board } from "../board.ts";
import { RESERVATIONS_PER_AGENT_MAX } from "../limits.ts";
import { notify } from "../mail.ts";
import { compileGlob, globsOverlap, matchesPath } from "./overlap.ts";

/** A path or glob relative to the worktree, and the plain globs that it stands for. */
export interface Area {
  path: string;
  globs: string[];
}

export interface Reservation extends Area {
  agentId: string;
  agent: string;
  taskNumber: number | null;
  atMs: number;
}

export type ReservationRefusal =
  { kind: "reserved"; wanted: string; by: Reservation } | { kind: "too_many_reservations" };

function select(board: Board, clause: string, ...parameters: unknown[]): Reservation[] {
  const rows = board.all<Omit<Reservation, "globs"> & { globs: string }>(
    `SELECT agent_id AS agentId, name AS agent, path, globs, tasks.number AS taskNumber, at AS atMs
     FROM reservations JOIN agents ON agents.id = agent_id LEFT JOIN tasks ON tasks.uid = task_uid
     ${clause} ORDER BY at, path`,
    ...parameters,
  );
  return rows.map((row) => ({ ...row, globs: JSON.parse(row.globs) as string[] }));
}

export function reservationsOf(board: Board, agent: Agent): Reservation[] {
  return select(board, "WHERE agent_id = ?", agent.id);
}

export function othersHaveReserved(board: Board, agent: Agent): boolean {
  const sql =
    "SELECT 1 FROM reservations JOIN agents ON agents.id = agent_id WHERE agent_id != ? AND ended_at IS NULL";
  return board.get(sql, agent.id) !== undefined;
}

/** All but those of agents that are gone. */
export function standingReservations(board: Board): Reservation[] {
  const all = select(board, "");
  const isGone = (id: string): boolean => {
    const agent = agentById(board, id);
    return !agent || agentState(board.surroundings, agent, board.surroundings.clock.now()) === "gone";
  };
  const gone = [...new Set(all.map(({ agentId }) => agentId))].filter(isGone);
  return all.filter(({ agentId }) => !gone.includes(agentId));
}

/** Of these paths, those that a live agent has reserved, unless that one `isOurs`. */
export function reservedPaths(
  board: Board,
  paths: readonly string[],
  isOurs: (holder: Agent) => boolean,
): { path: string; by: Reservation }[] {
  const all = select(board, "").map((by) => ({ by, globs: by.globs.map(compileGlob) }));
  const counts = ({ agentId }: Reservation): boolean => {
    const holder = agentById(board, agentId);
    return holder !== undefined && !isOurs(holder) && isLiveAgent(board, agentId);
  };
  return paths.flatMap((path) => {
    const found = all.find(({ by, globs }) => matchesPath(globs, path) && counts(by));
    return found ? [{ path, by: found.by }] : [];
  });
}

/** All of them or none. With a task, they end when the claim on it does. */
export function reserve(
  board: Board,
  agent: Agent,
  areas: readonly Area[],
  taskUid: string | null = null,
): ReservationRefusal | undefined {
  return board.write(({ wallMs }) => {
    const paths = new Set([...reservationsOf(board, agent), ...areas].map(({ path }) => path));
    if (paths.size > RESERVATIONS_PER_AGENT_MAX) return { kind: "too_many_reservations" };

    const compiled = areas.map(({ path, globs }) => ({ path, globs: globs.map(compileGlob) }));
    const clashes = select(board, "WHERE agent_id != ?", agent.id).flatMap((by) => {
      const theirs = by.globs.map(compileGlob);
      const wanted = compiled.find(({ globs }) =>
        globs.some((ours) => theirs.some((other) => globsOverlap(ours, other))),
      );
      return wanted ? [{ wanted: wanted.path, by }] : [];
    });
    const standing = clashes.find(({ by }) => isLiveAgent(board, by.agentId));
    if (standing) return { kind: "reserved", ...standing };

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

/** Without paths, all of the agent's. Returns those that ended. */
export function unreserve(board: Board, agent: Agent, paths?: readonly string[]): string[] {
  return board.write(() => {
    const ending = reservationsOf(board, agent).filter(({ path }) => paths?.includes(path) ?? true);
    for (const reservation of ending) remove(board, reservation);
    return ending.map(({ path }) => path);
  });
}

/** Those that `holderId` made with its claim on the task. */
export function endTaskReservations(board: Board, taskUid: string, holderId: string): void {
  board.run("DELETE FROM reservations WHERE task_uid = ? AND agent_id = ?", taskUid, holderId);
}

export function moveTaskReservations(board: Board, taskUid: string, to: Agent): void {
  board.run("UPDATE OR REPLACE reservations SET agent_id = ? WHERE task_uid = ?", to.id, taskUid);
}

export function moveReservations(board: Board, from: Agent, to: Agent): void {
  board.run("UPDATE OR REPLACE reservations SET agent_id = ? WHERE agent_id = ?", to.id, from.id);
}

/** Or a stale agent that comes back would hold them again, beside the one that took them. */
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

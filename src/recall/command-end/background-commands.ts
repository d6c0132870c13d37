// Remembers the commands that agents have started in the background. A host reports the end of one by its id
// alone, so the command line is kept here until then.

import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";

const BACKGROUND_COMMANDS_PER_AGENT_MAX = 20;

export interface BackgroundCommand {
  id: string;
  /** The redacted command line. */
  command: string;
  cwd: string;
  outputPath: string | null;
  /** The ports named in the command line or in its first output. */
  ports: string[];
}

export interface RunningCommand extends BackgroundCommand {
  agentId: string;
  atMs: number;
  /** True if the agent has edited files since the command began, so that its result may be stale. */
  isOutdated: boolean;
}

function select(board: Board, clause: string, ...parameters: unknown[]): RunningCommand[] {
  const rows = board.all<
    Omit<RunningCommand, "ports" | "isOutdated"> & { ports: string; isOutdated: number }
  >(
    `SELECT agent_id AS agentId, id, command, cwd, output_path AS outputPath, ports, is_outdated AS isOutdated, at AS atMs
     FROM background_commands ${clause}`,
    ...parameters,
  );
  return rows.map((row) => ({
    ...row,
    ports: JSON.parse(row.ports) as string[],
    isOutdated: row.isOutdated === 1,
  }));
}

export function saveBackgroundCommand(board: Board, agent: Agent, started: BackgroundCommand): void {
  board.write(({ wallMs }) => {
    const row = {
      ...started,
      ports: JSON.stringify(started.ports),
      agentId: agent.id,
      wallMs,
      kept: BACKGROUND_COMMANDS_PER_AGENT_MAX,
    };
    board.run(
      "INSERT OR REPLACE INTO background_commands VALUES (:agentId, :id, :command, :cwd, :outputPath, :ports, 0, :wallMs)",
      row,
    );
    board.run(
      `DELETE FROM background_commands WHERE agent_id = :agentId AND id NOT IN (
         SELECT id FROM background_commands WHERE agent_id = :agentId ORDER BY at DESC LIMIT +:kept)`,
      row,
    );
  });
}

/**
 * Removes a finished command and returns it. Subagents' commands are searched too, since the host may report
 * their end to the parent.
 */
export function takeBackgroundCommand(board: Board, agent: Agent, id: string): RunningCommand | undefined {
  return board.write(() => {
    const ofSession =
      "WHERE id = :id AND agent_id IN (SELECT id FROM agents WHERE :agentId IN (id, parent_id))";
    const [running] = select(board, ofSession, { id, agentId: agent.id });
    board.run(`DELETE FROM background_commands ${ofSession}`, { id, agentId: agent.id });
    return running;
  });
}

/** All agents' background commands, newest first. */
export function backgroundCommands(board: Board, limit: number): RunningCommand[] {
  return select(board, "ORDER BY at DESC LIMIT +?", limit);
}

export function outdateBackgroundCommands(board: Board, agent: Agent): void {
  board.run("UPDATE background_commands SET is_outdated = 1 WHERE agent_id = ?", agent.id);
}

// Casts votes on fixes. An agent has one vote on each version of a fix for each time that it hits the
// failure.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import type { Outcome } from "../../knowledge/model/events.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import { currentVoteKey } from "../board-copy/failures/latest-occurrences.ts";
import { emit, sourceOf } from "./emit.ts";

interface Vote {
  versionId: string;
  agentId: string;
  /** Identifies the agent's latest occurrences of the failure, so that it has a new vote when that recurs. */
  episode: string;
  outcome: Outcome;
}

const BY_AGENT = "FROM votes WHERE version_id = :versionId AND agent_id = :agentId";

/**
 * Casts a vote from `waysign feedback`, which replaces the agent's earlier one. Returns false if that was the
 * same.
 */
export function castFeedbackVote(board: Board, agent: Agent, fix: Fix, outcome: Outcome): boolean {
  return board.write(() => {
    const vote = voteOf(board, agent, fix, outcome);
    const earlier = board.get<Pick<Vote, "outcome">>(
      `SELECT outcome ${BY_AGENT} AND episode = :episode`,
      vote,
    );
    if (earlier?.outcome === outcome) return false;
    cast(board, agent, fix, vote, earlier?.outcome ?? null);
    return true;
  });
}

/**
 * Casts a vote that learning has observed. It never replaces an earlier vote, an agent casts each outcome
 * only once on a version, and a fix's author can only vote it a failure.
 */
export function castObservedVote(board: Board, agent: Agent, fix: Fix, outcome: Outcome): void {
  board.write(() => {
    const vote = voteOf(board, agent, fix, outcome);
    const hasVoted = board.get(`SELECT 1 ${BY_AGENT} AND (episode = :episode OR outcome = :outcome)`, vote);
    if (!hasVoted && (fix.authorId !== agent.id || outcome === "failure"))
      cast(board, agent, fix, vote, null);
  });
}

export function hasFailedFor(board: Board, agent: Agent, fix: Fix): boolean {
  return (
    board.get(`SELECT 1 ${BY_AGENT} AND outcome = :outcome`, voteOf(board, agent, fix, "failure")) !==
    undefined
  );
}

function voteOf(
  board: Board,
  agent: Agent,
  { versionId, sighting: occurrence }: Fix,
  outcome: Outcome,
): Vote {
  return {
    versionId,
    agentId: agent.id,
    episode: currentVoteKey(board, agent, occurrence.failure.fingerprint),
    outcome,
  };
}

function cast(board: Board, agent: Agent, fix: Fix, vote: Vote, replaces: Outcome | null): void {
  board.run("INSERT OR REPLACE INTO votes VALUES (:versionId, :agentId, :episode, :outcome)", vote);
  const source = sourceOf(agent, board.runtime.clock.now().wallMs);
  emit(board, { kind: "outcome", payload: { ...source, ...vote, fixId: fix.id, replaces } });
}

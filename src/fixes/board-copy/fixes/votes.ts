// Outcomes. A vote is keyed by version, agent and episode.
import type { Agent } from "../../../../coord/agents/agent.ts";
import type { Board } from "../../../../coord/board.ts";
import type { Outcome } from "../../../knowledge/events.ts";
import type { Fix } from "../../../knowledge/knowledge.ts";
import { emit, sourceOf } from "../emit.ts";
import { currentEpisode } from "../failures/latest-occurrences.ts";

interface Vote {
  versionId: string;
  agentId: string;
  episode: string;
  outcome: Outcome;
}

const BY_AGENT = "FROM votes WHERE version_id = :versionId AND agent_id = :agentId";

/** An agent may change its vote. Returns false where it stays as it was. */
export function giveFeedback(board: Board, agent: Agent, fix: Fix, outcome: Outcome): boolean {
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

/** It never replaces feedback, and repeating an outcome adds nothing. Nor does an author's own pass. */
export function noteOutcome(board: Board, agent: Agent, fix: Fix, outcome: Outcome): void {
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
    episode: currentEpisode(board, agent, occurrence.failure.fingerprint),
    outcome,
  };
}

function cast(board: Board, agent: Agent, fix: Fix, vote: Vote, replaces: Outcome | null): void {
  board.run("INSERT OR REPLACE INTO votes VALUES (:versionId, :agentId, :episode, :outcome)", vote);
  const source = sourceOf(agent, board.surroundings.clock.now().wallMs);
  emit(board, { kind: "outcome", payload: { ...source, ...vote, fixId: fix.id, replaces } });
}

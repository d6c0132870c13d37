// Records a person's verdict on a fix.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { timeOrderedId } from "../../../coord/ids.ts";
import type { KnowledgeContext, ProjectKnowledge } from "../../knowledge/context.ts";
import { fixDigest } from "../../knowledge/fixes/seen-fix.ts";
import type { EventBody, Verdict } from "../../knowledge/model/events.ts";
import type { Fix, FixVersion } from "../../knowledge/model/fixes.ts";
import { emit, eventToSend, sourceOf } from "./emit.ts";
import { type FixWrite, promotionEvent, readBack } from "./record-fix.ts";

export interface FixReview {
  verdict: Verdict;
  /** The fix's current version, or its revision that waits. */
  version: FixVersion;
  global: boolean;
}

interface VerdictEvent {
  id: string;
  body: EventBody;
}

/** Approves or rejects one version on the board. The next sync sends that on, whatever has happened since. */
export function reviewFix(board: Board, agent: Agent, fix: Fix, review: FixReview): FixWrite {
  return emitVerdict(board, fix, review, verdictEvents(board, agent, fix, review));
}

/**
 * Like `reviewFix`, but throws unless the knowledge base still has the fix as it is given here. Only the
 * knowledge base knows that, so it gets the events first. They then enter the outbox as usual, from which a
 * rebuilt knowledge base would get them again.
 */
export async function reviewFixIfUnchanged(
  { board, agent, actor: sender }: KnowledgeContext,
  { knowledge, projectId }: ProjectKnowledge,
  fix: Fix,
  review: FixReview,
): Promise<FixWrite> {
  const events = verdictEvents(board, agent, fix, review);
  await knowledge.push({
    // Events at position 0 belong to no board's outbox, so no board's progress is recorded.
    boardId: "",
    events: events.map(({ id, body }) => ({ ...eventToSend(body, id), position: 0 })),
    projectId,
    sender,
    seen: { fixId: fix.id, digest: fixDigest(fix) },
  });
  return emitVerdict(board, fix, review, events);
}

/** Rejecting the current version withdraws the whole fix, so a waiting revision is rejected with it. */
export function versionsJudged(fix: Fix, { verdict, version }: FixReview): FixVersion[] {
  const withdraws = verdict === "rejected" && version.versionId === fix.versionId;
  return withdraws && fix.revision ? [version, fix.revision] : [version];
}

function verdictEvents(board: Board, agent: Agent, fix: Fix, review: FixReview): VerdictEvent[] {
  const { verdict, global } = review;
  const { wallMs } = board.runtime.clock.now();
  const source = sourceOf(agent, wallMs);
  const bodies = versionsJudged(fix, review)
    .filter((version) => !version[verdict])
    .map(
      ({ versionId }): EventBody => ({
        kind: "review",
        payload: { ...source, fixId: fix.id, versionId, verdict },
      }),
    );
  if (global && !fix.global) bodies.unshift(promotionEvent(source, fix));
  return bodies.map((body) => ({ id: timeOrderedId(wallMs), body }));
}

function emitVerdict(
  board: Board,
  fix: Fix,
  { verdict, version }: FixReview,
  events: VerdictEvent[],
): FixWrite {
  if (events.length === 0) return { fix, changed: false };
  return board.write(() => {
    for (const { id, body } of events) emit(board, body, id);
    const isDeclined = verdict === "rejected" && version.versionId !== fix.versionId;
    return { ...readBack(board, fix.id), ...(isDeclined && { revision: { ...version, rejected: true } }) };
  });
}

// Applies a fix, review or vote event to a fix in the board's copy. This predicts what the knowledge base
// will do with the event, and the next pull replaces the prediction.
import type { Board } from "../../../../coord/board.ts";
import type { FixEvent, FixPayload, OutcomePayload, ReviewPayload } from "../../../knowledge/model/events.ts";
import type { Fix, FixVersion } from "../../../knowledge/model/fixes.ts";
import { afterVote, trustScore } from "../../trust.ts";
import { atVersion, newestVersion, revisionsNeedApproval } from "./revisions.ts";

export function afterEvent(board: Board, fix: Fix | undefined, { kind, payload }: FixEvent): Fix | undefined {
  if (kind === "fix") return afterFixEvent(fix, payload);
  if (!fix) return undefined;
  return kind === "review" ? afterReview(fix, payload) : afterOutcome(board, fix, payload);
}

function afterFixEvent(fix: Fix | undefined, payload: FixPayload): Fix {
  const {
    fixId,
    parentId,
    tally,
    global: isGlobal,
    sighting: occurrence,
    authorId,
    change,
    quietUntil,
    ...own
  } = payload;
  const global = isGlobal || fix?.global === true;
  const isKnown = [fix, fix?.revision].some((known) => known?.versionId === own.versionId);
  if (fix && (parentId === null || isKnown)) return { ...fix, global };
  const version: FixVersion = {
    ...own,
    ...trustScore(0, 0),
    // The version number is a guess until the knowledge base assigns one.
    version: fix ? newestVersion(fix).version + 1 : 1,
    approved: false,
    rejected: false,
  };
  if (fix && revisionsNeedApproval(fix)) return { ...fix, global, revision: version };
  return { ...version, id: fixId, global, sighting: occurrence, authorId, change, quietUntil };
}

function afterReview(fix: Fix, { versionId, verdict }: ReviewPayload): Fix {
  const judgement = { approved: verdict === "approved", rejected: verdict === "rejected" };
  if (fix.versionId === versionId) return { ...fix, ...judgement };
  const { revision, ...unrevised } = fix;
  if (revision?.versionId !== versionId) return fix;
  return judgement.approved ? atVersion(fix, { ...revision, ...judgement }) : unrevised;
}

function afterOutcome(board: Board, fix: Fix, vote: OutcomePayload): Fix {
  if (fix.versionId !== vote.versionId) return fix;
  return { ...afterVote(board, fix, vote), quietUntil: vote.outcome === "success" ? null : fix.quietUntil };
}

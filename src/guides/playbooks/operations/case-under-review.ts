// Loads what a person decides on, which is an investigation on this board or a stored case, and stores the
// decision.
import { lineOfStatus } from "../../../../coord/tasks/log.ts";
import { WaysignError } from "../../../core/errors.ts";
import { digestOf } from "../../../core/hash.ts";
import type { KnowledgeContext, ProjectKnowledge } from "../../../knowledge/context.ts";
import type { Case, CaseDecision, CaseSnapshot } from "../../../knowledge/model/cases.ts";
import { decideCase } from "../investigations/approval.ts";
import { caseIdOf, snapshotOf } from "../investigations/snapshot.ts";
import type { InvestigationState } from "../investigations/state.ts";
import { loadInvestigation } from "./investigate.ts";
import { caseView } from "./prior-cases.ts";

export interface CaseUnderReview {
  id: string;
  snapshot: CaseSnapshot;
  /** The case as its last review left it, if it has had one. */
  stored?: Case;
  /**
   * Set if the snapshot was just made from an investigation on this board, and not read from a stored case.
   */
  state?: InvestigationState;
}

/** Changes with anything that would be stored, and with anybody's review. */
export const caseDigest = ({ snapshot, stored }: CaseUnderReview): string =>
  digestOf(snapshot, stored?.reviews.length);

export function underReviewView(found: CaseUnderReview) {
  const { id, snapshot, stored } = found;
  return {
    id,
    snapshot,
    case: stored ? caseView(stored) : null,
    reviews: stored?.reviews ?? [],
    /** Why a plain approval would fall short. */
    lacks: decideCase(snapshot, { allowsSingleClaim: false }).reasons,
    may_be_single_claim: decideCase(snapshot, { allowsSingleClaim: true }).path === "single_claim",
    digest: caseDigest(found),
  };
}

/** `named` is a stored case's id, or the number of a task on this board. */
export async function loadCaseUnderReview(
  context: KnowledgeContext,
  named: string | number,
): Promise<CaseUnderReview> {
  if (typeof named === "number") {
    const found = await investigationAsCase(context, named);
    return { ...found, stored: await storedCase(await context.synced(), found.id) };
  }
  const stored = await storedCase(await context.synced(), named);
  if (stored) return { id: stored.id, snapshot: stored.snapshot, stored };
  throw new WaysignError("not_found", {
    message: `This project has no case ${named}.`,
    next: "See `waysign case list`.",
  });
}

/** Needs only the board, and so leaves out `stored`. */
export async function investigationAsCase(
  context: KnowledgeContext,
  number: number,
): Promise<CaseUnderReview> {
  const state = await loadInvestigation(context, number);
  const { task } = state;
  const resolution = task.status === "done" ? lineOfStatus(context.board, task)?.reason : undefined;
  return { id: caseIdOf(task), snapshot: snapshotOf(state, resolution ?? ""), state };
}

export async function storedCase(
  { knowledge, projectId }: ProjectKnowledge,
  id: string,
): Promise<Case | undefined> {
  return (await knowledge.cases({ projectId, ids: [id], limit: 1 }))[0];
}

/** With `ifUnchanged`, it throws if somebody has reviewed the case since it was loaded. */
export async function saveReview(
  context: KnowledgeContext,
  { id, snapshot, stored }: CaseUnderReview,
  decision: CaseDecision,
  { ifUnchanged = true } = {},
): Promise<Case> {
  const { knowledge, projectId } = await context.synced();
  const reviewed = await knowledge.reviewCase({
    projectId,
    id,
    snapshot,
    decision,
    reviewsSeen: ifUnchanged ? (stored?.reviews.length ?? 0) : undefined,
    graceMs: context.workspace.config.settings["cases.grace"],
    actor: context.actor,
  });
  // The review may have taken the case out of a package, so sync to update the board's copy of the packages.
  await context.synced();
  return reviewed;
}

/**
 * Called after evidence is added to a reviewed investigation. If the evidence no longer supports its approved
 * case, the case stops counting until a person reviews it again.
 */
export async function suspendCaseIfUnsupported(context: KnowledgeContext, task: number): Promise<void> {
  const found = await investigationAsCase(context, task);
  try {
    const stored = await storedCase(await context.synced(), found.id);
    if (stored?.status !== "approved") return;
    const decision = decideCase(found.snapshot, {
      allowsSingleClaim: caseView(stored).path === "single_claim",
    });
    const reasons = found.snapshot.card === stored.snapshot.card ? [] : ["Its verdict has changed."];
    if (decision.status === "approved" && reasons.length === 0) return;
    await saveReview(
      context,
      { ...found, stored },
      {
        status: "short",
        path: null,
        reasons: [...reasons, ...decision.reasons],
      },
    );
    context.warn(`The case ${found.id} no longer counts, until a person reviews it again.`);
  } catch (error) {
    if (!(error instanceof WaysignError)) throw error;
    context.warn(
      `The case ${found.id} does not know of this yet. Tell your user to review it again. ${error.message}`,
    );
  }
}

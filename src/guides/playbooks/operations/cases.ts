// The `case` operations, by which a person reviews a finished investigation. A review is the only thing that
// sends an investigation from its board to the knowledge base.

import * as z from "zod/mini";
import { lineOfStatus } from "../../../../coord/tasks/log.ts";
import { taskLabel } from "../../../../coord/tasks/task.ts";
import { WaysignError } from "../../../core/errors.ts";
import { count, flag, patternField, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { oneLine } from "../../../core/text/text.ts";
import { LIST_ROWS_MAX } from "../../../fixes/limits.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { CASES, NOTE_CHARS_MAX } from "../../../knowledge/limits.ts";
import type { Case, CaseDecision, CaseSnapshot } from "../../../knowledge/model/cases.ts";
import { boardWithTaskFiles } from "../../../work/tasks/operations/task-file-sync.ts";
import { decideCase } from "../investigations/approval.ts";
import { awaitingReview, markReviewed } from "../investigations/evidence.ts";
import { caseIdOf, snapshotOf } from "../investigations/snapshot.ts";
import type { InvestigationState } from "../investigations/state.ts";
import { loadInvestigation } from "./investigate.ts";
import { caseView } from "./prior-cases.ts";

interface CaseUnderReview {
  id: string;
  snapshot: CaseSnapshot;
  /**
   * Set if the snapshot was just made from an investigation on this board, and not read from a stored case.
   */
  state?: InvestigationState;
}

const CASE_ID = /^C-[\da-f]{10}$/i;
const canonicalCaseId = (id: string): string => `C-${id.slice(2).toLowerCase()}`;

export const caseId = patternField(
  "An approved case. May be repeated",
  CASE_ID,
  "a case's id such as C-3f9a2b71c0",
  canonicalCaseId,
);
const taskOrCaseId = patternField(
  "An investigation on this board, or a stored case",
  /^((T-?)?\d{1,9}|C-[\da-f]{10})$/i,
  "an id such as T-001 or C-3f9a2b71c0",
  (id) => (CASE_ID.test(id) ? canonicalCaseId(id) : Number(id.replace(/\D/g, ""))),
);
export const yes = flag("Confirm: this is a person's act");

export const caseList = defineOperation({
  name: "case list",
  summary: "See the investigations that wait for a review, and the cases.",
  input: z.object({
    limit: z.optional(count(`At most this many cases (default: ${CASES.listed})`, 1, LIST_ROWS_MAX)),
  }),
  async run(context: KnowledgeContext, { limit = CASES.listed }) {
    const { knowledge, projectId } = await context.synced();
    return {
      waiting: await waitingCases(context),
      cases: (await knowledge.cases({ projectId, limit })).map(caseView),
    };
  },
});

async function waitingCases(context: KnowledgeContext) {
  const waiting = [];
  for (const { number, title } of awaitingReview(await boardWithTaskFiles(context))) {
    const { snapshot } = await loadCaseUnderReview(context, number);
    const { reasons } = decideCase(snapshot, { allowsSingleClaim: false });
    waiting.push({ task: taskLabel(number), title, snapshot, lacks: reasons });
  }
  return waiting;
}

export const caseShow = defineOperation({
  name: "case show",
  summary: "Read a case with its reviews, or what an investigation would be kept as.",
  input: z.object({ case: taskOrCaseId }),
  async run(context: KnowledgeContext, input) {
    const { id, snapshot } = await loadCaseUnderReview(context, input.case);
    const stored = await storedCase(context, id);
    return { id, snapshot, case: stored ? caseView(stored) : null, reviews: stored?.reviews ?? [] };
  },
});

export const caseApprove = defineOperation({
  name: "case approve",
  summary: "Let a finished investigation count as a past case, if its evidence suffices.",
  input: z.object({
    case: taskOrCaseId,
    single_claim: flag("Accept one supported claim, and label it so"),
    yes,
  }),
  async run(context: KnowledgeContext, { single_claim: allowsSingleClaim = false, ...input }) {
    const found = await loadCaseUnderReview(context, input.case);
    return review(context, found, decideCase(found.snapshot, { allowsSingleClaim }), input.yes);
  },
});

export const caseReject = defineOperation({
  name: "case reject",
  summary: "Keep a case out of use. It stays for audit, with your reason.",
  input: z.object({ case: taskOrCaseId, reason: text("Why", NOTE_CHARS_MAX), yes }),
  async run(context: KnowledgeContext, { reason, ...input }) {
    const decision = {
      status: "rejected" as const,
      path: null,
      reasons: [oneLine(context.workspace.redact(reason))],
    };
    return review(context, await loadCaseUnderReview(context, input.case), decision, input.yes);
  },
});

async function review(
  context: KnowledgeContext,
  found: CaseUnderReview,
  decision: CaseDecision,
  isConfirmed = false,
) {
  const { snapshot, state } = found;
  if (state && (state.task.status !== "done" || state.task.cancelled)) throw notFinished(state);
  const findings = snapshot.evidence.map(
    ({ stance, card, source, finding }) => `${stance} ${card}: ${finding ?? ""} (${source})`,
  );
  const question = `${decision.status === "rejected" ? "Reject" : "Approve"} this case, and keep it in the knowledge base?`;
  if (!isConfirmed)
    await context.askPerson(question, [snapshot.title, ...findings, snapshot.resolution].join("\n"));
  await context.requireAdmin();
  const stored = await saveReview(context, found, decision);
  if (state) markReviewed(context.board, state.task, state.allEvidence);
  return { case: caseView(stored) };
}

/**
 * Called after evidence is added to a reviewed investigation. If the evidence no longer supports its approved
 * case, the case stops counting until a person reviews it again.
 */
export async function suspendCaseIfUnsupported(context: KnowledgeContext, task: number): Promise<void> {
  const found = await loadCaseUnderReview(context, task);
  try {
    const stored = await storedCase(context, found.id);
    if (stored?.status !== "approved") return;
    const decision = decideCase(found.snapshot, {
      allowsSingleClaim: caseView(stored).path === "single_claim",
    });
    const reasons = found.snapshot.card === stored.snapshot.card ? [] : ["Its verdict has changed."];
    if (decision.status === "approved" && reasons.length === 0) return;
    await saveReview(context, found, {
      status: "short",
      path: null,
      reasons: [...reasons, ...decision.reasons],
    });
    context.warn(`The case ${found.id} no longer counts, until a person reviews it again.`);
  } catch (error) {
    if (!(error instanceof WaysignError)) throw error;
    context.warn(
      `The case ${found.id} does not know of this yet. Tell your user to review it again. ${error.message}`,
    );
  }
}

async function saveReview(
  context: KnowledgeContext,
  { id, snapshot }: CaseUnderReview,
  decision: CaseDecision,
): Promise<Case> {
  const { knowledge, projectId } = await context.synced();
  const graceMs = context.workspace.config.settings["cases.grace"];
  const stored = await knowledge.reviewCase({
    projectId,
    id,
    snapshot,
    decision,
    graceMs,
    actor: context.actor,
  });
  // The review may have taken the case out of a package, so sync to update the board's copy of the packages.
  await context.synced();
  return stored;
}

async function storedCase(context: KnowledgeContext, id: string): Promise<Case | undefined> {
  const { knowledge, projectId } = await context.synced();
  return (await knowledge.cases({ projectId, ids: [id], limit: 1 }))[0];
}

/** `named` is a stored case's id, or the number of a task on this board. */
async function loadCaseUnderReview(
  context: KnowledgeContext,
  named: string | number,
): Promise<CaseUnderReview> {
  if (typeof named === "string") {
    const stored = await storedCase(context, named);
    if (stored) return stored;
    throw new WaysignError("not_found", {
      message: `This project has no case ${named}.`,
      next: "See `waysign case list`.",
    });
  }
  const state = await loadInvestigation(context, named);
  const { task } = state;
  const resolution = task.status === "done" ? lineOfStatus(context.board, task)?.reason : undefined;
  return { id: caseIdOf(task), snapshot: snapshotOf(state, resolution ?? ""), state };
}

function notFinished({ task }: InvestigationState): WaysignError {
  return new WaysignError("bad_input", {
    message: `${taskLabel(task.number)} is ${task.cancelled ? "cancelled" : "not finished"}.`,
    next: "Nothing changed. Its holder ends it with `waysign done`, saying what resolved it.",
  });
}

// The `case` operations, by which a person reviews a finished investigation. A review is the only thing that
// sends an investigation from its board to the knowledge base.

import * as z from "zod/mini";
import { taskLabel } from "../../../../coord/tasks/task.ts";
import { WaysignError } from "../../../core/errors.ts";
import { choice, count, flag, patternField, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { requireSeen, seenField } from "../../../core/operations/seen.ts";
import { oneLine } from "../../../core/text/text.ts";
import { LIST_ROWS_MAX } from "../../../fixes/limits.ts";
import { rowOffset } from "../../../fixes/operations/shared-fields.ts";
import type { KnowledgeContext, ProjectKnowledge } from "../../../knowledge/context.ts";
import { CASES, NOTE_CHARS_MAX } from "../../../knowledge/limits.ts";
import {
  CASE_STATUSES,
  type CaseDecision,
  type CaseSnapshot,
  describeLastReview,
} from "../../../knowledge/model/cases.ts";
import { boardWithTaskFiles } from "../../../work/tasks/operations/task-file-sync.ts";
import { decideCase } from "../investigations/approval.ts";
import {
  awaitingReview,
  evidenceOf,
  markReviewed,
  reviewedInvestigations,
} from "../investigations/evidence.ts";
import { caseIdOf } from "../investigations/snapshot.ts";
import type { InvestigationState } from "../investigations/state.ts";
import {
  type CaseUnderReview,
  caseDigest,
  investigationAsCase,
  loadCaseUnderReview,
  saveReview,
  storedCase,
  suspendCaseIfUnsupported,
  underReviewView,
} from "./case-under-review.ts";
import { caseView } from "./prior-cases.ts";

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
    status: z.optional(choice("Only these cases", CASE_STATUSES)),
    limit: z.optional(count(`At most this many cases (default: ${CASES.listed})`, 1, LIST_ROWS_MAX)),
    offset: rowOffset,
  }),
  async run(context: KnowledgeContext, { status, limit = CASES.listed, offset }) {
    const project = await context.synced();
    const { knowledge, projectId } = project;
    const cases = await knowledge.cases({ projectId, status, limit: limit + 1, offset });
    return {
      waiting: await waitingCases(context, project),
      cases: cases.slice(0, limit).map(caseView),
      more: cases.length > limit,
    };
  },
});

async function waitingCases(context: KnowledgeContext, project: ProjectKnowledge) {
  const waiting = [];
  for (const { number, title } of awaitingReview(await boardWithTaskFiles(context))) {
    const found = await investigationAsCase(context, number);
    const stored = await storedCase(project, found.id);
    waiting.push({ task: taskLabel(number), title, ...underReviewView({ ...found, stored }) });
  }
  return waiting;
}

export const caseShow = defineOperation({
  name: "case show",
  summary: "Read a case with its reviews, or what an investigation would be kept as.",
  input: z.object({ case: taskOrCaseId }),
  async run(context: KnowledgeContext, input) {
    const found = await loadCaseUnderReview(context, input.case);
    const task =
      found.state?.task ?? reviewedInvestigations(context.board).find((one) => caseIdOf(one) === found.id);
    // `task` is null for a case that was investigated on another board.
    return { ...underReviewView(found), task: task ? taskLabel(task.number) : null };
  },
});

export const caseApprove = defineOperation({
  name: "case approve",
  summary: "Let a finished investigation count as a past case, if its evidence suffices.",
  input: z.object({
    case: taskOrCaseId,
    single_claim: flag("Accept one supported claim, and label it so"),
    seen: seenField,
    yes,
  }),
  run: (context: KnowledgeContext, { single_claim: allowsSingleClaim = false, ...input }) =>
    review(context, input, (snapshot) => decideCase(snapshot, { allowsSingleClaim })),
});

export const caseReject = defineOperation({
  name: "case reject",
  summary: "Keep a case out of use. It stays for audit, with your reason.",
  input: z.object({ case: taskOrCaseId, reason: text("Why", NOTE_CHARS_MAX), seen: seenField, yes }),
  run: (context: KnowledgeContext, { reason, ...input }) =>
    review(context, input, () => ({
      status: "rejected",
      path: null,
      reasons: [oneLine(context.workspace.redact(reason))],
    })),
});

async function review(
  context: KnowledgeContext,
  { case: named, seen, yes: isConfirmed }: { case: string | number; seen?: string; yes?: boolean },
  decide: (snapshot: CaseSnapshot) => CaseDecision,
) {
  const shown = await loadFinished(context, named, seen);
  const decision = decide(shown.snapshot);
  await context.requireAdmin();
  if (!isConfirmed) await confirm(context, shown, decision);
  const found = isConfirmed ? shown : await loadFinished(context, named, caseDigest(shown));
  const reviewed = await saveReview(context, found, decision, {
    ifUnchanged: !isConfirmed || seen !== undefined,
  });
  if (found.state) await closeReview(context, found.state);
  return { case: caseView(reviewed) };
}

async function loadFinished(
  context: KnowledgeContext,
  named: string | number,
  seen: string | undefined,
): Promise<CaseUnderReview> {
  const found = await loadCaseUnderReview(context, named);
  const { id, state, stored } = found;
  const subject = state ? `The investigation ${taskLabel(state.task.number)}` : `Case ${id}`;
  requireSeen(seen, caseDigest(found), subject, stored && describeLastReview(stored));
  if (state && (state.task.status !== "done" || state.task.cancelled)) throw notFinished(state);
  return found;
}

function confirm(
  context: KnowledgeContext,
  { snapshot, stored }: CaseUnderReview,
  { status }: CaseDecision,
): Promise<void> {
  const { title, card, evidence, resolution } = snapshot;
  const findings = evidence.map((one) => `${one.stance} ${one.card}: ${one.finding ?? ""} (${one.source})`);
  const lines = [title, `Verdict: ${card ?? "none"}`, ...findings, resolution];
  return context.askPerson(
    `${status === "rejected" ? "Reject" : "Approve"} this case, and keep it in the knowledge base?`,
    [...lines, ...(stored ? [describeLastReview(stored)] : [])].join("\n"),
  );
}

/**
 * Marks as reviewed only the evidence that was stored. Any that came while the knowledge base was being
 * written waits for another review, and may suspend the case as later evidence does.
 */
async function closeReview(
  context: KnowledgeContext,
  { task, allEvidence }: InvestigationState,
): Promise<void> {
  markReviewed(context.board, task, allEvidence);
  if (evidenceOf(context.board, task).length > allEvidence.length)
    await suspendCaseIfUnsupported(context, task.number);
}

function notFinished({ task }: InvestigationState): WaysignError {
  return new WaysignError("bad_input", {
    message: `${taskLabel(task.number)} is ${task.cancelled ? "cancelled" : "not finished"}.`,
    next: "Nothing changed. Its holder ends it with `waysign done`, saying what resolved it.",
  });
}

// `investigate` starts an investigation, and `verdict` weighs its evidence.
import * as z from "zod/mini";
import { claimTask } from "../../../../coord/tasks/claims.ts";
import { SEARCH_CHARS_MAX } from "../../../core/limits.ts";
import type { Context } from "../../../core/operations/context.ts";
import { taskId, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { clip } from "../../../core/text/text.ts";
import { isoTime } from "../../../core/time/duration.ts";
import { examineResult } from "../../../fixes/capture/occurrence.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { addNamedTask } from "../../../work/tasks/add.ts";
import { TITLE_CHARS_MAX } from "../../../work/tasks/limits.ts";
import { findTask, taskOrThrow } from "../../../work/tasks/operations/refusals.ts";
import { boardWithTaskFiles, taskListOf } from "../../../work/tasks/operations/task-file-sync.ts";
import { taskView } from "../../../work/tasks/views.ts";
import { type EvidenceRecord, evidenceId, saveInvestigation } from "../investigations/evidence.ts";
import { caseIdOf } from "../investigations/snapshot.ts";
import {
  componentsOf,
  familyOf,
  type InvestigationState,
  nextCheck,
  readInvestigationState,
} from "../investigations/state.ts";
import { loadGuidance } from "./load-playbooks.ts";
import { findPriorCasesIfAvailable } from "./prior-cases.ts";
import { scopeField, scopeOf } from "./scope-field.ts";

const CONTEXT_LABEL = "Context, not evidence";
const CONTEXT_ITEMS_MAX = 5;

export const investigate = defineOperation({
  name: "investigate",
  summary: "Begin an investigation, as a task that you hold.",
  input: z.object({
    title: text("What is wrong, in one line", TITLE_CHARS_MAX),
    symptom: z.optional(text("The alert or the output, as it was printed", SEARCH_CHARS_MAX)),
    set: scopeField,
  }),
  async run(context: KnowledgeContext, { title, symptom = "", set }) {
    const { workspace, board, agent } = context;
    const [tasks, playbooks] = [await taskListOf(context), await loadGuidance(context)];
    const { failure, stages } = examineResult(workspace, { output: symptom });
    const investigation = {
      symptom: clip(stages.text, SEARCH_CHARS_MAX),
      fingerprint: failure?.signature ? failure.fingerprint : null,
      scope: scopeOf(set, workspace.redact),
    };
    const addAndClaim = () => {
      const added = taskOrThrow(board, addNamedTask(board, agent, { title, description: TASK_DESCRIPTION }));
      return taskOrThrow(board, claimTask(board, agent, added.number));
    };
    const task = await tasks.change(addAndClaim, (added) => saveInvestigation(board, added, investigation));
    const state = readInvestigationState(board, task, playbooks);
    return {
      task: taskView(task),
      next_check: nextCheck(state),
      context: { label: CONTEXT_LABEL, cards: cardViews(state) },
    };
  },
});

const TASK_DESCRIPTION =
  "An investigation. See it with `waysign verdict`, and add to it with `waysign evidence`.";

export async function loadInvestigation(context: Context, number: number): Promise<InvestigationState> {
  const board = await boardWithTaskFiles(context);
  return readInvestigationState(board, findTask(board, number), await loadGuidance(context));
}

export const verdict = defineOperation({
  name: "verdict",
  summary: "Weigh an investigation's evidence, and get the next check.",
  input: z.object({ task: taskId }),
  async run(context: KnowledgeContext, input) {
    context.heartbeatIfRegistered();
    const state = await loadInvestigation(context, input.task);
    const { task, conclusion, hypotheses, allEvidence: all, cards, scope, evidence } = state;
    const families = [...new Set([...cards, ...evidence].map(({ family }) => family))];
    const caseQuery = { components: componentsOf(state, cards), families, scope };
    const priors = await findPriorCasesIfAvailable(context, caseQuery, CONTEXT_ITEMS_MAX);
    return {
      task: taskView(task),
      verdict: conclusion ? ("supported" as const) : ("insufficient_evidence" as const),
      card: conclusion?.card ?? null,
      family: familyOf(state),
      confidence: conclusion?.confidence ?? null,
      cites: conclusion?.supporting.evidence ?? [],
      contradicted_by: conclusion?.refuting.evidence ?? [],
      next_check: nextCheck(state),
      hypotheses: hypotheses.map(({ card, supporting, refuting, weight }) => ({
        ...{ card, weight },
        supported_by: supporting.evidence,
        refuted_by: refuting.evidence,
      })),
      evidence: all.map(evidenceView),
      context: {
        label: CONTEXT_LABEL,
        cards: cardViews(state),
        cases: priors?.filter(({ id }) => id !== caseIdOf(task)) ?? null,
      },
    };
  },
});

function cardViews({ cards }: InvestigationState) {
  return cards.slice(0, CONTEXT_ITEMS_MAX).map(({ id, family, title }) => ({ id, family, title }));
}

export function evidenceView({ number, atMs, retracts, ...rest }: EvidenceRecord) {
  return {
    id: evidenceId(number),
    at: isoTime(atMs),
    ...rest,
    retracts: retracts === null ? null : evidenceId(retracts),
  };
}

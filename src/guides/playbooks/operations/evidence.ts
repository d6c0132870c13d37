import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { choice, patternField, taskId, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { listed, oneLine, PLAIN_NAME } from "../../../core/text/text.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { INVESTIGATION } from "../../../knowledge/limits.ts";
import { addEvidence, type EvidenceInput, evidenceId } from "../investigations/evidence.ts";
import { isGuidance } from "../investigations/sources.ts";
import type { InvestigationState } from "../investigations/state.ts";
import { findById, isNovel, type Playbooks, type Probe } from "../playbooks.ts";
import { SOURCE_KINDS } from "../source-kinds.ts";
import { suspendCaseIfUnsupported } from "./case-under-review.ts";
import { evidenceView, loadInvestigation } from "./investigate.ts";
import { entryId, requireEntry } from "./load-playbooks.ts";

const input = z
  .object({
    task: taskId,
    finding: text("What you saw, in one line of your own words", INVESTIGATION.findingChars),
    supports: z.optional(entryId("The card that it speaks for, or novel_NAME for a cause that no card has")),
    refutes: z.optional(entryId("The card that it speaks against")),
    retracts: z.optional(
      patternField("Evidence that was mistaken", /^E-?\d{1,9}$/i, "an id such as E-3", (id) =>
        Number(id.replace(/\D/g, "")),
      ),
    ),
    source: z.optional(
      text("Where you saw it: the command, log, dashboard or person", INVESTIGATION.sourceChars),
    ),
    kind: z.optional(choice("The kind of that source (default: the probe's)", SOURCE_KINDS)),
    probe: z.optional(entryId("The probe that you ran for it")),
    excerpt: z.optional(text("The raw output. It stays on this board", INVESTIGATION.excerptChars)),
  })
  .check(
    z.refine(
      ({ supports, refutes, retracts }) =>
        [supports, refutes, retracts].filter((one) => one !== undefined).length === 1,
      "needs one of `supports`, `refutes` and `retracts`",
    ),
    z.refine(
      ({ retracts, source, kind, probe }) => retracts !== undefined || Boolean(source && (kind ?? probe)),
      "needs a `source`, and its `kind` or a `probe`",
    ),
  );

type EvidenceArguments = z.output<typeof input>;

export const evidence = defineOperation({
  name: "evidence",
  summary: "Add to an investigation what you have seen yourself, for or against a card.",
  input,
  async run(context: KnowledgeContext, given) {
    const state = await loadInvestigation(context, given.task);
    const finding =
      given.retracts === undefined ? newEvidence(context, state, given) : retraction(context, state, given);
    const added = addEvidence(context.board, context.agent, state.task, finding);
    if (state.isReviewed) await suspendCaseIfUnsupported(context, given.task);
    return { evidence: evidenceView(added) };
  },
});

function newEvidence(
  context: Context,
  { playbooks }: InvestigationState,
  given: EvidenceArguments,
): EvidenceInput {
  const { redact, config } = context.workspace;
  const named = (given.supports ?? given.refutes ?? "").trim();
  const isNew = isNovel(named) && PLAIN_NAME.fits(named) && !findById(playbooks.cards, named);
  const { id: card, family } = isNew
    ? { id: named, family: named }
    : requireEntry("card", playbooks.cards, named);
  const probe = given.probe === undefined ? undefined : probeFor(playbooks, card, given.probe);
  const source = oneLine(redact(given.source ?? ""));
  if (isGuidance(source, playbooks, config.settings["playbooks.folder"])) throw guidanceIsNotEvidence();
  return {
    stance: given.supports === undefined ? "refutes" : "supports",
    ...{ card, family, source },
    kind: given.kind ?? probe?.kind ?? "command",
    probe: probe?.id ?? null,
    retracts: null,
    finding: oneLine(redact(given.finding)),
    excerpt: redact(given.excerpt ?? ""),
  };
}

/**
 * Refuses a probe that is not one of the card's own, if the card has any. A probe adds weight and is needed
 * for a corroborated case precisely because the card names it as the deciding check.
 */
function probeFor(playbooks: Playbooks, card: string, named: string): Probe {
  const probe = requireEntry("probe", playbooks.probes, named);
  const own = findById(playbooks.cards, card)?.probes ?? [];
  if (own.length === 0 || own.includes(probe.id)) return probe;
  throw new WaysignError("bad_input", {
    message: `${probe.id} is no probe of ${card}, which has ${listed(own)}.`,
    next: "Nothing changed. To add what another check showed, give its `kind` in place of the `probe`.",
  });
}

function guidanceIsNotEvidence(): WaysignError {
  return new WaysignError("bad_input", {
    message: "A playbook or a past case is context, and no source of evidence.",
    next: "Nothing changed. Run one of the card's checks, and add what that shows.",
  });
}

function retraction(
  { workspace }: Context,
  { allEvidence: all }: InvestigationState,
  { retracts = 0, finding }: EvidenceArguments,
): EvidenceInput {
  const mistaken = all.find(({ number, stance }) => number === retracts && stance !== "retracts");
  if (!mistaken)
    throw new WaysignError("not_found", {
      message: `This investigation has no evidence ${evidenceId(retracts)}.`,
      next: "`waysign verdict` lists what it has.",
    });
  const { card, family, kind, source } = mistaken;
  return {
    stance: "retracts",
    card,
    family,
    kind,
    source,
    probe: null,
    retracts,
    finding: oneLine(workspace.redact(finding)),
    excerpt: "",
  };
}

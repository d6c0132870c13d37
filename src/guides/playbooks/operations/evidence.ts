import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { choice, formed, taskId, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { listed, oneLine, PLAIN_NAME } from "../../../core/text/text.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { INVESTIGATION } from "../../../knowledge/limits.ts";
import { addEvidence, evidenceId, type Finding } from "../investigations/evidence.ts";
import type { Inquiry } from "../investigations/inquiry.ts";
import { isGuidance } from "../investigations/sources.ts";
import { isNovel, type Playbooks, type Probe, SOURCE_KINDS, withId } from "../playbooks.ts";
import { holdCase } from "./cases.ts";
import { evidenceView, openInquiry } from "./investigate.ts";
import { entryId, required } from "./shared.ts";

const input = z
  .object({
    task: taskId,
    finding: text("What you saw, in one line of your own words", INVESTIGATION.findingChars),
    supports: z.optional(entryId("The card that it speaks for, or novel_NAME for a cause that no card has")),
    refutes: z.optional(entryId("The card that it speaks against")),
    retracts: z.optional(
      formed("Evidence that was mistaken", /^E-?\d{1,9}$/i, "an id such as E-3", (id) =>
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

type Given = z.output<typeof input>;

export const evidence = defineOperation({
  name: "evidence",
  summary: "Add to an investigation what you have seen yourself, for or against a card.",
  input,
  async run(context: KnowledgeContext, given) {
    const inquiry = await openInquiry(context, given.task);
    const finding =
      given.retracts === undefined
        ? observation(context, inquiry, given)
        : retraction(context, inquiry, given);
    const added = addEvidence(context.board, context.agent, inquiry.task, finding);
    if (inquiry.isReviewed) await holdCase(context, given.task);
    return { evidence: evidenceView(added) };
  },
});

function observation(context: Context, { playbooks }: Inquiry, given: Given): Finding {
  const { redact, config } = context.workspace;
  const named = (given.supports ?? given.refutes ?? "").trim();
  const isNew = isNovel(named) && PLAIN_NAME.fits(named) && !withId(playbooks.cards, named);
  const { id: card, family } = isNew
    ? { id: named, family: named }
    : required("card", playbooks.cards, named);
  const probe = given.probe === undefined ? undefined : probeFor(playbooks, card, given.probe);
  const source = oneLine(redact(given.source ?? ""));
  if (isGuidance(source, playbooks, config.settings["playbooks.folder"])) throw noEvidence();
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
  const probe = required("probe", playbooks.probes, named);
  const own = withId(playbooks.cards, card)?.probes ?? [];
  if (own.length === 0 || own.includes(probe.id)) return probe;
  throw new WaysignError("bad_input", {
    message: `${probe.id} is no probe of ${card}, which has ${listed(own)}.`,
    next: "Nothing changed. To add what another check showed, give its `kind` in place of the `probe`.",
  });
}

function noEvidence(): WaysignError {
  return new WaysignError("bad_input", {
    message: "A playbook or a past case is context, and no source of evidence.",
    next: "Nothing changed. Run one of the card's checks, and add what that shows.",
  });
}

function retraction({ workspace }: Context, { all }: Inquiry, { retracts = 0, finding }: Given): Finding {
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

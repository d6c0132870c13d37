import * as z from "zod/mini";
import { fingerprintField, flag, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { fenced } from "../../../core/text/markdown.ts";
import { clip } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { fixesFor } from "../../../fixes/board-copy/fixes/fix-copy.ts";
import { offerFilter } from "../../../fixes/board-copy/fixes/offer.ts";
import { occurrenceOf } from "../../../fixes/capture/occurrence.ts";
import { bodyOf, describeAttempt, type FixView, fixView } from "../../../fixes/fix-view.ts";
import { findOccurrence } from "../../../fixes/operations/lookup.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import type { Occurrence } from "../../../knowledge/model/events.ts";
import { errorsIn, firstLineOf } from "../file/parse.ts";
import { PITFALL_SECTION_CHARS_MAX, PITFALL_TITLE_CHARS_MAX } from "../limits.ts";
import { isOpen } from "../pitfall.ts";
import { splitSymptomAndFix } from "../symptom-and-fix.ts";
import { createPitfall } from "../write.ts";
import { contentFields, editsOf, fenceSymptom, type PitfallInput, redactedLine } from "./content.ts";
import { loadPitfalls, pitfallAmong } from "./load-pitfalls.ts";
import { pitfallView } from "./views.ts";

export const pitfallDraft = defineOperation({
  name: "pitfall draft",
  summary: "Write a new pitfall file, to be completed later.",
  input: z
    .object({
      text: z.optional(text('"symptom: fix", split at the last colon', PITFALL_SECTION_CHARS_MAX)),
      from: z.optional(fingerprintField("Fill in what is known of this failure")),
      global: flag("In your personal folder, for a cause in a runtime, SDK or system"),
      ...contentFields,
    })
    .check(
      z.refine(
        (input) => Boolean(input.text ?? input.from ?? input.symptom),
        'needs "symptom: fix", or a failure to start from',
      ),
    ),
  async run(context: KnowledgeContext, { text: typed = "", from, global, title, ...given }) {
    const { workspace } = context;
    const known: PitfallInput & { title?: string } = from ? await sectionsFromFailure(context, from) : {};
    // Redact before splitting at a colon. In `password: hunter2`, only the colon and its label reveal the
    // secret.
    const words = workspace.redact(typed);
    const { symptom, solution } = given.solution
      ? { symptom: words, solution: undefined }
      : splitSymptomAndFix(words);
    const output = given.symptom === undefined ? known.symptom : workspace.redact(given.symptom);
    const heading = redactedLine(
      workspace,
      title ??
        (symptom ? headlineOf(workspace, symptom) : (known.title ?? headlineOf(workspace, output ?? ""))),
    );
    const remark =
      output !== undefined && (symptom !== heading || heading.length > PITFALL_TITLE_CHARS_MAX) && symptom;
    const content = {
      ...known,
      ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
      symptom: [remark, fenceSymptom(output ?? symptom)].filter(Boolean).join("\n\n"),
      solution: given.solution ?? [solution, known.solution].filter(Boolean).join("\n\n"),
    };
    const tier = global ? "personal" : "project";
    const id = createPitfall(
      workspace,
      tier,
      clip(heading, PITFALL_TITLE_CHARS_MAX),
      editsOf(workspace, content),
    );

    const all = await loadPitfalls(context);
    const pitfall = pitfallAmong(all, id);
    const duplicate = all.find(
      (other) =>
        other !== pitfall &&
        isOpen(other) &&
        other.fingerprints.some((one) => pitfall.fingerprints.includes(one)),
    );
    if (duplicate)
      context.warn(
        `${duplicate.id} has the same symptom. If they are one, keep that, and delete the new file.`,
      );
    return { pitfall: pitfallView(pitfall) };
  },
});

/**
 * A title for a symptom. The first line of a trace or log is seldom the error, so longer output is analysed.
 */
function headlineOf(workspace: Workspace, symptom: string): string {
  const [output = ""] = errorsIn(symptom);
  const failure = output.trim().includes("\n") ? occurrenceOf(workspace, { output })?.failure : undefined;
  return failure?.signature ? failure.headline : firstLineOf(symptom);
}

/** The sections that can be filled in from a recorded failure and its fixes. */
async function sectionsFromFailure(
  context: KnowledgeContext,
  fingerprint: string,
): Promise<PitfallInput & { title: string }> {
  const occurrence = await findOccurrence(context, fingerprint);
  const fixes = fixesFor(context.board, occurrence.failure.fingerprint);
  const bestFix = fixes.find(offerFilter(context.workspace.config.settings));
  const failed = fixes.map(fixView).filter(({ state }) => state === "failing" || state === "rejected");
  const attempts = bestFix?.change?.deadEnds ?? [];
  return {
    title: occurrence.failure.headline,
    symptom: fenced(occurrence.failure.excerpt),
    environment: environmentOf(occurrence),
    solution: bestFix && describeFix(fixView(bestFix)),
    dead_ends: [
      ...attempts.map((attempt) => fenced(describeAttempt(attempt))),
      ...failed.map(describeFix),
    ].join("\n\n"),
  };
}

function describeFix({ diff, ...fix }: FixView): string {
  return [bodyOf(fix), diff && fenced(diff.trimEnd(), "diff")].filter(Boolean).join("\n\n");
}

function environmentOf({ platform, versions, command }: Occurrence): string {
  const parts = [platform, ...Object.entries(versions).map(([tool, version]) => `${tool} ${version}`)];
  return [parts.filter(Boolean).join(", "), command && fenced(command, "sh")].filter(Boolean).join("\n\n");
}

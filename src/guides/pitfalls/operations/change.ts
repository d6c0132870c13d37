// The operations that change an existing pitfall file: edit, hit, verify, fixed and archive.
import * as z from "zod/mini";
import type { Context } from "../../../core/operations/context.ts";
import { text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { timeText } from "../../../core/time/written-time.ts";
import { addHit, commentOutField, type PitfallEdit, setField, setTitle } from "../file/edit.ts";
import { RULE_CHARS_MAX } from "../limits.ts";
import type { Pitfall, PitfallStatus } from "../pitfall.ts";
import { loadVersionCheck } from "../versions/check.ts";
import { editPitfall } from "../write.ts";
import { contentFields, editsOf, fenceSymptom, rangeList, redactedLine, setRanges } from "./content.ts";
import { findPitfall, pitfallId } from "./load-pitfalls.ts";
import { type PitfallView, pitfallView } from "./views.ts";

export const pitfallEdit = defineOperation({
  name: "pitfall edit",
  summary: "Replace some sections of a pitfall.",
  input: z
    .object({ id: pitfallId, ...contentFields })
    .check(z.refine(({ id, ...given }) => Object.values(given).some(Boolean), "needs a section to change")),
  run(context, { id, title, symptom, ...content }) {
    const { workspace } = context;
    return applyEdits(context, id, (pitfall) => [
      ...(title ? [setTitle(redactedLine(workspace, title))] : []),
      ...editsOf(
        workspace,
        { ...content, symptom: symptom && fenceSymptom(workspace.redact(symptom)) },
        pitfall,
      ),
    ]);
  },
});

export const pitfallHit = defineOperation({
  name: "pitfall hit",
  summary: "Record that a pitfall was hit again. A failure with its symptom counts by itself.",
  input: z.object({ id: pitfallId, context: text("Where or how, in one line", RULE_CHARS_MAX) }),
  run(context, input) {
    // The agent's name keeps two worktrees from writing identical lines, which git would merge into one hit.
    const line = `${context.agent.name}: ${redactedLine(context.workspace, input.context)}`;
    return applyEdits(context, input.id, () => [addHit({ atMs: Date.now(), text: line })]);
  },
});

export const pitfallVerify = defineOperation({
  name: "pitfall verify",
  summary: "Confirm that a pitfall still holds. One that was fixed or archived is opened again.",
  input: z.object({ id: pitfallId }),
  run: (context, { id }) =>
    applyEdits(context, id, async (pitfall) => {
      const check = await loadVersionCheck(context.workspace, [pitfall]);
      const affected = check({ ...pitfall, fixedIn: [] });
      if (affected.isAffected === false)
        context.warn(`${affected.remarks.join(" ")} \`pitfall edit --affects\` changes that.`);
      // The pitfall was just confirmed in a version that `fixed_in` says is free of it, so that field is
      // wrong.
      const isRegression = check({ ...pitfall, affects: [] }).isAffected === false;
      return [...setStatus("active"), ...(isRegression ? [commentOutField("fixed_in")] : [])];
    }),
});

export const pitfallFixed = defineOperation({
  name: "pitfall fixed",
  summary: "Mark a pitfall's cause as gone.",
  input: z.object({ id: pitfallId, in: rangeList('Versions that are free of it, as in "vite 5.2.3"') }),
  run: (context, input) =>
    applyEdits(context, input.id, ({ fixedIn }) => [
      ...setStatus("fixed"),
      ...setRanges("fixed_in", input.in, fixedIn),
    ]),
});

export const pitfallArchive = defineOperation({
  name: "pitfall archive",
  summary: "Set a pitfall aside. Its file stays.",
  input: z.object({ id: pitfallId }),
  run: (context, { id }) => applyEdits(context, id, () => setStatus("archived")),
});

/** Sets the status, and records that it was confirmed now. */
const setStatus = (status: PitfallStatus): PitfallEdit[] => [
  setField("status", status),
  setField("verified", timeText(Date.now())),
];

async function applyEdits(
  context: Context,
  id: string,
  editsFor: (pitfall: Pitfall) => PitfallEdit[] | Promise<PitfallEdit[]>,
): Promise<{ pitfall: PitfallView }> {
  const pitfall = await findPitfall(context, id);
  editPitfall(context.workspace, pitfall, await editsFor(pitfall));
  return { pitfall: pitfallView(await findPitfall(context, id)) };
}

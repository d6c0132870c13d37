import * as z from "zod/mini";
import { batchesOf } from "../../../core/batches.ts";
import type { Context } from "../../../core/operations/context.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { clip } from "../../../core/text/text.ts";
import { projectName } from "../../../core/workspace/project.ts";
import type { KnowledgeContext, ProjectKnowledge } from "../../../knowledge/context.ts";
import { PUSH_EVENTS_MAX } from "../../../knowledge/limits.ts";
import { withoutPrivateDiffs } from "../../../knowledge/model/change.ts";
import type { KnownFailure } from "../../../knowledge/model/failures.ts";
import type { Fix } from "../../../knowledge/model/fixes.ts";
import { allFixes, fixesFor } from "../../board-copy/fixes/fix-copy.ts";
import { fixStateOf, offerFilter } from "../../board-copy/fixes/offer.ts";
import { bodyOf, fixView } from "../../fix-view.ts";
import { FIX_CHARS_MAX, LIST_ROWS_MAX } from "../../limits.ts";
import { type ErrkbEntry, withoutNotes } from "../entry.ts";
import { formatErrors } from "../format.ts";

export const markdownExport = defineOperation({
  name: "markdown export",
  summary: "Print this project's failures and fixes as an ERRORS.md.",
  input: z.object({}),
  async run(context: KnowledgeContext) {
    const { board, workspace, report } = context;
    const synced = await context.synced();
    const [failures, project] = [await failuresOf(context, synced), projectName(workspace)];
    const entries: ErrkbEntry[] = [];
    for (const [index, failure] of failures.entries()) {
      report.progress(`Exporting failures: ${index} of ${failures.length}`);
      // ERRORS.md has no field for trust or approval. Quiet and withheld fixes are left out, since an
      // importer would take them for ordinary ones.
      const fixes = fixesFor(board, failure.fingerprint)
        .filter(offerFilter(workspace.config.settings))
        .filter((fix) => fixStateOf(fix) === "offered");
      const unfixed = entryOf(failure, project);
      if (fixes.length === 0) entries.push(unfixed);
      for (const fix of fixes) entries.push({ ...unfixed, ...(await fixPart(synced, failure, fix)) });
    }
    return { markdown: formatErrors(entries), exported: entries.length };
  },
});

export const exportedText = (fix: Fix): string =>
  clip(bodyOf(fixView({ ...fix, change: withoutPrivateDiffs(fix.change) })), FIX_CHARS_MAX).trim();

/**
 * All failures that have a fix, and the latest of the others. The oldest come first, so that entries keep
 * their numbers from one export to the next.
 */
async function failuresOf(
  context: Context,
  { knowledge, projectId }: ProjectKnowledge,
): Promise<KnownFailure[]> {
  const failures = await knowledge.failures({ projectId, limit: LIST_ROWS_MAX });
  if (failures.length === LIST_ROWS_MAX)
    context.warn(`The export has a failure without a fix only if it is among the latest ${LIST_ROWS_MAX}.`);
  const missing = new Set(
    allFixes(context.board).map(({ sighting: occurrence }) => occurrence.failure.fingerprint),
  );
  for (const { fingerprint } of failures) missing.delete(fingerprint);
  for (const { batch: only } of batchesOf([...missing], PUSH_EVENTS_MAX))
    failures.push(...(await knowledge.failures({ projectId, limit: PUSH_EVENTS_MAX, only })));
  return failures.sort((first, second) => first.firstSeen.localeCompare(second.firstSeen));
}

function entryOf(
  { headline, fingerprint, category, code, firstSeen, lastSeen, occurrences, excerpt }: KnownFailure,
  project: string,
): ErrkbEntry {
  const seen = { firstSeenMs: Date.parse(firstSeen), lastSeenMs: Date.parse(lastSeen), hits: occurrences };
  return {
    headline,
    fingerprint,
    category,
    code: code ?? "",
    project,
    ...seen,
    trigger: "",
    raw: excerpt,
    versions: [],
    status: "open",
    notes: "",
  };
}

async function fixPart(
  { knowledge, projectId }: ProjectKnowledge,
  { fingerprint }: KnownFailure,
  fix: Fix,
): Promise<Partial<ErrkbEntry>> {
  const detail = fix.version > 1 ? await knowledge.failure({ projectId, fingerprint }) : null;
  const others = detail?.fixes.find((one) => one.fix.id === fix.id)?.earlier ?? [];
  // ERRORS.md cannot mark a version as rejected, so its reader would take it for advice.
  const earlier = others.filter(({ rejected }) => !rejected).sort((a, b) => a.version - b.version);
  const { fix: text, notes } = withoutNotes(exportedText(fix));
  return {
    trigger: fix.sighting.command ?? "",
    versions: [...earlier.map((version) => version.text), text],
    status: "fixed",
    notes,
  };
}

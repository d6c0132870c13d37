import * as z from "zod/mini";
import { batchesOf } from "../../../core/batches.ts";
import type { Context } from "../../../core/operations/context.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { plural } from "../../../core/text/text.ts";
import type { KnowledgeContext, ProjectKnowledge } from "../../../knowledge/context.ts";
import { PUSH_EVENTS_MAX } from "../../../knowledge/limits.ts";
import type { Occurrence } from "../../../knowledge/model/events.ts";
import type { Fix } from "../../../knowledge/model/fixes.ts";
import { fixesFor } from "../../board-copy/fixes/fix-copy.ts";
import { newestVersion } from "../../board-copy/fixes/revisions.ts";
import { occurrenceOf } from "../../capture/occurrence.ts";
import { recordFailure } from "../../recording/record-failure.ts";
import { recordFix, reviseFix, storedText } from "../../recording/record-fix.ts";
import { type ErrkbEntry, withNotes } from "../entry.ts";
import { type ParsedErrkbEntry, parseErrors } from "../parse.ts";
import { exportedText } from "./export.ts";

/** At most this many of an entry's hits are recorded as occurrences. */
const IMPORTED_HITS_MAX = 100;

export const markdownImport = defineOperation({
  name: "markdown import",
  summary: "Import the failures and fixes of an ERRORS.md.",
  input: z.object({ markdown: z.string("must be text") }),
  async run(context: KnowledgeContext, { markdown }) {
    const entries = parseErrors(markdown);
    const synced = await context.synced();
    let imported = 0;
    for (const { start, batch } of batchesOf(entries, PUSH_EVENTS_MAX)) {
      context.report.progress(`Importing entries: ${start} of ${entries.length}`);
      imported += await importBatch(context, synced, batch);
    }
    const declined = entries.filter(({ status, versions, notes }) =>
      versions.length > 0 ? status === "wontfix" : notes,
    ).length;
    if (declined > 0)
      context.warn(
        `Of ${plural(declined, "entry", "entries")} marked wontfix, or with notes but no fix, only the failure was imported.`,
      );
    await context.synced();
    return { imported, unchanged: entries.length - imported };
  },
});

/** Imports entries, and returns how many of them added a failure or a fix. */
async function importBatch(
  context: Context,
  synced: ProjectKnowledge,
  entries: readonly ParsedErrkbEntry[],
): Promise<number> {
  const { knowledge, projectId } = synced;
  const analysed = entries.flatMap((entry) => {
    const occurrence = occurrenceOfEntry(context, entry);
    if (!occurrence)
      context.warn(
        `The entry on line ${entry.line} was left out: neither its raw message nor its headline holds an error.`,
      );
    return occurrence ? { entry, occurrence, fingerprint: occurrence.failure.fingerprint } : [];
  });
  const only = analysed.map(({ fingerprint }) => fingerprint);
  const known = new Set(
    (await knowledge.failures({ projectId, only, limit: PUSH_EVENTS_MAX })).map(
      ({ fingerprint }) => fingerprint,
    ),
  );
  let imported = 0;
  for (const { entry, occurrence, fingerprint } of analysed) {
    const isNew = !known.has(fingerprint) && addOccurrences(context, entry, occurrence);
    const isFixed = entry.status !== "wontfix" && (await addFix(context, synced, entry, occurrence));
    imported += Number(isNew || isFixed);
  }
  return imported;
}

/**
 * Analyses the entry's raw message, or else its headline. The trigger is often the command, but may be prose
 * that makes the output look harmless, so each text is also tried without it.
 */
function occurrenceOfEntry(
  { workspace }: Context,
  { raw, headline, trigger }: ErrkbEntry,
): Occurrence | undefined {
  const results = [raw, headline]
    .filter(Boolean)
    .flatMap((output) => [{ output, command: trigger || undefined }, { output }]);
  for (const result of results) {
    const occurrence = occurrenceOf(workspace, result);
    if (occurrence?.failure.signature) return { ...occurrence, platform: "" };
  }
  return undefined;
}

/**
 * Records the entry's hits. ERRORS.md has only the first and last time, so every hit after the first gets the
 * last.
 */
function addOccurrences(
  { board, agent }: Context,
  { hits, firstSeenMs, lastSeenMs }: ErrkbEntry,
  occurrence: Occurrence,
): boolean {
  const times = Array.from({ length: Math.min(Math.max(hits, 1), IMPORTED_HITS_MAX) }, (_, index) =>
    index === 0 ? (firstSeenMs ?? lastSeenMs) : (lastSeenMs ?? firstSeenMs),
  );
  const record = (observedAtMs: number | undefined, index: number): boolean =>
    recordFailure(board, agent, {
      occurrence,
      observedAtMs,
      eventId: `errkb ${occurrence.failure.fingerprint} ${index}`,
    });
  return board.write(() => times.map(record).includes(true));
}

/**
 * Records the entry's fix with its versions. If a fix here already has one of the older texts, the later ones
 * become its revisions. If the newest text is already in a fix's history, nothing changes, so a later
 * revision is never undone.
 */
async function addFix(
  context: Context,
  synced: ProjectKnowledge,
  { versions, notes }: ErrkbEntry,
  occurrence: Occurrence,
): Promise<boolean> {
  const { board, agent } = context;
  const texts = versions.map((text, index) =>
    storedText(board, index === versions.length - 1 ? withNotes(text, notes) : text),
  );
  const [oldest, newest] = [texts[0], texts.at(-1)];
  if (oldest === undefined || newest === undefined) return false;
  const fixes = fixesFor(board, occurrence.failure.fingerprint);
  if ((await allTexts(synced, fixes, occurrence)).includes(newest)) return false;

  const draft = (text: string) => ({ text, global: false });
  return board.write(() => {
    const continued = fixes.find((fix) => !fix.global && texts.includes(fix.text));
    let fix = continued ?? recordFix(board, agent, synced.projectId, occurrence, draft(oldest)).fix;
    for (const text of texts.slice(texts.lastIndexOf(fix.text) + 1))
      fix = reviseFix(board, agent, fix, draft(text)).fix;
    return true;
  });
}

async function allTexts(
  { knowledge, projectId }: ProjectKnowledge,
  fixes: readonly Fix[],
  { failure: { fingerprint } }: Occurrence,
): Promise<string[]> {
  const detail = fixes.some(({ version, approved }) => version > 1 || approved)
    ? await knowledge.failure({ projectId, fingerprint })
    : null;
  const earlier = detail?.fixes.flatMap((one) => one.earlier) ?? [];
  return [
    ...fixes.flatMap((fix) => [fix.text, exportedText(fix), newestVersion(fix).text]),
    ...earlier.map(({ text }) => text),
  ];
}

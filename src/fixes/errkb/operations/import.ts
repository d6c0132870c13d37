import * as z from "zod/mini";
import { batchesOf } from "../../../core/batches.ts";
import type { Context } from "../../../core/operations/context.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { plural } from "../../../core/text/text.ts";
import type { KnowledgeContext, ProjectKnowledge } from "../../../knowledge/context.ts";
import { PUSH_EVENTS_MAX } from "../../../knowledge/limits.ts";
import type { Occurrence } from "../../../knowledge/model/events.ts";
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
/** A commit costs more than an entry does, but agents wait for the board while a transaction lasts. */
const ENTRIES_PER_WRITE = 25;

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
  const earlier = new Map<string, string[]>();
  for (const fingerprint of only) earlier.set(fingerprint, await earlierTexts(context, synced, fingerprint));

  function add({ entry, occurrence, fingerprint }: (typeof analysed)[number]): boolean {
    const isNew = !known.has(fingerprint) && addOccurrences(context, entry, occurrence);
    const isFixed =
      entry.status !== "wontfix" && addFix(context, projectId, entry, occurrence, earlier.get(fingerprint));
    return isNew || isFixed;
  }
  let imported = 0;
  for (const { batch } of batchesOf(analysed, ENTRIES_PER_WRITE)) {
    imported += context.board.write(() => batch.filter(add).length);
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
  return times.map(record).includes(true);
}

/**
 * Records the entry's fix with its versions. If a fix here already has one of the older texts, the later ones
 * become its revisions. If the newest text is already in a fix's history, nothing changes, so a later
 * revision is never undone.
 */
function addFix(
  { board, agent }: Context,
  projectId: string,
  { versions, notes }: ErrkbEntry,
  occurrence: Occurrence,
  earlier: readonly string[] = [],
): boolean {
  const texts = versions.map((text, index) =>
    storedText(board, index === versions.length - 1 ? withNotes(text, notes) : text),
  );
  const [oldest, newest] = [texts[0], texts.at(-1)];
  if (oldest === undefined || newest === undefined) return false;
  const fixes = fixesFor(board, occurrence.failure.fingerprint);
  const current = fixes.flatMap((fix) => [fix.text, exportedText(fix), newestVersion(fix).text]);
  if ([...current, ...earlier].includes(newest)) return false;

  const draft = (text: string) => ({ text, global: false });
  const continued = fixes.find((fix) => !fix.global && texts.includes(fix.text));
  let fix = continued ?? recordFix(board, agent, projectId, occurrence, draft(oldest)).fix;
  for (const text of texts.slice(texts.lastIndexOf(fix.text) + 1))
    fix = reviseFix(board, agent, fix, draft(text)).fix;
  return true;
}

/** The texts of the earlier versions of a failure's fixes, which only the knowledge base has. */
async function earlierTexts(
  { board }: Context,
  { knowledge, projectId }: ProjectKnowledge,
  fingerprint: string,
): Promise<string[]> {
  if (!fixesFor(board, fingerprint).some(({ version, approved }) => version > 1 || approved)) return [];
  const detail = await knowledge.failure({ projectId, fingerprint });
  return detail?.fixes.flatMap(({ earlier }) => earlier.map(({ text }) => text)) ?? [];
}

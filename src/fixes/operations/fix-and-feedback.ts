import * as z from "zod/mini";
import { WaysignError } from "../../core/errors.ts";
import { choice, count, fingerprint, flag, patternField, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { ifReachable, type KnowledgeContext, type ProjectKnowledge } from "../../knowledge/context.ts";
import { OUTCOMES } from "../../knowledge/model/events.ts";
import type { Fix, FixVersion } from "../../knowledge/model/fixes.ts";
import { sameFailures } from "../board-copy/failures/links.ts";
import { fixById } from "../board-copy/fixes/fix-copy.ts";
import { newestVersion, revisionsNeedApproval } from "../board-copy/fixes/revisions.ts";
import { type FixView, fixView, revisionView } from "../fix-view.ts";
import { FIX_CHARS_MAX } from "../limits.ts";
import {
  canonicalFixId,
  type FixDraft,
  type FixWrite,
  recordFix,
  reviseFix,
  storedText,
  voteOnFix,
} from "../recording/record-fix.ts";
import { presumedProjectId } from "../sync/project-id.ts";
import { onlyReads } from "../sync/token-access.ts";
import { findFix, findOccurrence } from "./lookup.ts";

export interface WriteResult {
  fix: FixView;
  changed: boolean;
  /** True if the caller's token only reads, so that the team does not get what was written. */
  board_only: boolean;
}

export interface FixResult extends WriteResult {
  /**
   * `known`: the fix has this text already. `earlier`: it had this text once, and has been revised since.
   * `rejected`: a person has rejected this text.
   */
  outcome: "saved" | "known" | "earlier" | "rejected";
}

export const fixId = (description: string) =>
  patternField(
    description,
    /^[\w-]{1,64}$/,
    "a fix's id, as `waysign list --kind fix` shows it",
    canonicalFixId,
  );

const VERSION_MAX = 1_000_000;

const seenVersion = (description: string) => z.optional(count(description, 1, VERSION_MAX));

export const fix = defineOperation({
  name: "fix",
  summary: "Record what fixed a failure.",
  input: z
    .object({
      fingerprint,
      text: text("What fixed it, so that another agent can do the same", FIX_CHARS_MAX),
      global: flag("Offer it in every project, for a cause in a tool or the system"),
      revise: z.optional(fixId("Write a new version of this fix")),
      version: seenVersion(
        "With --revise: the newest version that you have read. Refused if there is another",
      ),
    })
    .check(z.refine((input) => input.revise || !input.version, "takes `version` only with `revise`")),
  async run(context: KnowledgeContext, input): Promise<FixResult> {
    const draft = { text: input.text, global: input.global ?? false };
    if (draft.global) await context.requireAdmin();
    const written = input.revise
      ? await revise(context, { ...input, id: input.revise }, draft)
      : await add(context, input.fingerprint, draft);
    const { fix: stored, changed } = await acknowledge(context, written);
    const outcome = outcomeOf(stored, storedText(context.board, draft.text), changed);
    return { fix: stored, changed, outcome, board_only: changed && (await onlyReads(context)) };
  },
});

export const feedback = defineOperation({
  name: "feedback",
  summary: "Say whether a fix worked. Its trust follows.",
  input: z.object({
    fix: fixId("The fix's id"),
    outcome: choice("What happened when you tried it", OUTCOMES),
    version: seenVersion("The version that you tried"),
  }),
  async run(context: KnowledgeContext, input): Promise<WriteResult> {
    const found = await findFix(context, input.fix);
    requireVersion(found, found.version, input.version);
    const voted = await acknowledge(context, voteOnFix(context.board, context.agent, found, input.outcome));
    return { ...voted, board_only: await onlyReads(context) };
  },
});

function outcomeOf(stored: FixView, given: string, isChanged: boolean): FixResult["outcome"] {
  if (stored.text !== given && !isChanged) return "earlier";
  if (stored.rejected) return "rejected";
  return isChanged ? "saved" : "known";
}

/** Refuses a vote or a revision that was meant for another version than the one on which it would land. */
function requireVersion({ id, sighting: occurrence }: Fix, actual: number, seen = actual): void {
  if (seen === actual) return;
  throw new WaysignError("changed", {
    message: `Fix ${id} is at version ${actual} now, and not at version ${seen}.`,
    next: `Nothing changed. Read it first, as with \`waysign show ${occurrence.failure.fingerprint}\`.`,
  });
}

async function add(context: KnowledgeContext, failure: string, draft: FixDraft): Promise<FixWrite> {
  const occurrence = await findOccurrence(context, failure);
  const { agent, board, workspace } = context;
  return recordFix(board, agent, presumedProjectId(workspace), occurrence, draft);
}

async function revise(
  context: KnowledgeContext,
  { fingerprint: failure, id, version }: { fingerprint: string; id: string; version?: number },
  draft: FixDraft,
): Promise<FixWrite> {
  const { board } = context;
  // Only the knowledge base knows of other machines' latest versions, and of the revisions that were rejected.
  const needsHistory = version !== undefined || revisionsNeedApproval(await findFix(context, id));
  const reach = needsHistory ? await ifReachable(() => context.synced([id])) : undefined;
  const found = await findFix(context, id);
  await requireRevisable(context, failure, found, draft);
  const declined = reach && (await declinedRevision(reach, found, storedText(board, draft.text)));
  const written = board.write(() => {
    const latest = fixById(board, id) ?? found;
    requireVersion(latest, newestVersion(latest).version, version);
    return declined
      ? { fix: latest, changed: false, revision: declined }
      : reviseFix(board, context.agent, latest, draft);
  });
  // The board can only guess the new version's number. A service's request fetches it by itself.
  if (reach && written.changed && !context.service) await ifReachable(() => context.synced([id]));
  return written;
}

/** Finds a rejected revision of the fix's current version that had this very text. */
async function declinedRevision(
  { knowledge, projectId }: ProjectKnowledge,
  { id, version, sighting: occurrence }: Fix,
  text: string,
): Promise<FixVersion | undefined> {
  const detail = await knowledge.failure({ projectId, fingerprint: occurrence.failure.fingerprint });
  const others = detail?.fixes.find((one) => one.fix.id === id)?.earlier;
  return others?.find((other) => other.rejected && other.version > version && other.text === text);
}

async function requireRevisable(
  context: KnowledgeContext,
  failure: string,
  found: Fix,
  draft: FixDraft,
): Promise<void> {
  const itsFailure = found.sighting.failure.fingerprint;
  if (found.rejected && found.change) {
    throw new WaysignError("bad_input", {
      message: `A person has rejected fix ${found.id}, and a revision would offer its change again.`,
      next: "Leave out --revise, and record a fix in your own words.",
    });
  }
  if (found.global && !draft.global) {
    throw new WaysignError("bad_input", {
      message: `Fix ${found.id} is global, so a revision changes it in every project.`,
      next: "Add --global if you mean that. Otherwise leave out --revise, and record a fix for this project.",
    });
  }
  const named =
    itsFailure === failure ? failure : (await findOccurrence(context, failure)).failure.fingerprint;
  if (sameFailures(context.board, named).includes(itsFailure)) return;
  throw new WaysignError("bad_input", {
    message: `Fix ${found.id} belongs to failure ${itsFailure}, not to ${failure}.`,
    next: `Nothing changed. See this failure's fixes with \`waysign show ${failure}\`.`,
  });
}

/** Sends the new events, and returns the fix as the board has it after that sync. */
export async function acknowledge(
  context: KnowledgeContext,
  { fix, changed, revision }: FixWrite,
): Promise<{ fix: FixView; changed: boolean }> {
  await context.sendEvents([fix.id]);
  const stored = fixById(context.board, fix.id) ?? fix;
  if (!revision || revision.versionId === stored.versionId) return { fix: fixView(stored), changed };
  const isStored = revision.versionId === stored.revision?.versionId;
  return { fix: revisionView(stored, (isStored && stored.revision) || revision), changed };
}

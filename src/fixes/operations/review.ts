// The operations with which a person reviews fixes: `review`, `approve` and `reject`.

import * as z from "zod/mini";
import { WaysignError } from "../../core/errors.ts";
import { count, flag } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { seenField } from "../../core/operations/seen.ts";
import type { KnowledgeContext, ProjectKnowledge } from "../../knowledge/context.ts";
import { describeVerdict, fixDigest, requireSeenFix } from "../../knowledge/fixes/seen-fix.ts";
import type { Verdict } from "../../knowledge/model/events.ts";
import type { Fix, FixVersion } from "../../knowledge/model/fixes.ts";
import { fixById } from "../board-copy/fixes/fix-copy.ts";
import { atVersion, newestVersion } from "../board-copy/fixes/revisions.ts";
import { bodyOf, type FixView, fixView, revisionView } from "../fix-view.ts";
import { LIST_ROWS_DEFAULT } from "../limits.ts";
import { type FixReview, reviewFix, reviewFixIfUnchanged, versionsJudged } from "../recording/review-fix.ts";
import { acknowledge, fixId } from "./fix-and-feedback.ts";
import { findFix } from "./lookup.ts";
import { rowLimit } from "./shared-fields.ts";

const VERSION_MAX = 1_000_000;

const reviewFields = {
  fix: fixId("The fix's id"),
  version: z.optional(
    count("Only this version: its current one, or the revision that waits", 1, VERSION_MAX),
  ),
  seen: seenField,
  yes: flag("Confirm: this is a person's act"),
};

export const review = defineOperation({
  name: "review",
  summary: "List the fixes and revisions that wait for a person.",
  input: z.object({
    limit: rowLimit,
  }),
  async run(context: KnowledgeContext, { limit = LIST_ROWS_DEFAULT }) {
    context.heartbeatIfRegistered();
    const { knowledge, projectId } = await context.synced();
    const waiting = await knowledge.awaitingReview({ projectId, limit: limit + 1 });
    const fixes = waiting.slice(0, limit).map(({ fix, workedIn }) => ({
      ...(fix.revision ? revisionView(fix, fix.revision) : fixView(fix)),
      headline: fix.sighting.failure.headline,
      digest: fixDigest(fix),
      /**
       * Set if the fix is proposed as global: the number of projects in which a fix for this failure has
       * worked.
       */
      proposed_global: workedIn === null ? null : { projects: workedIn },
    }));
    return { fixes, more: waiting.length > limit };
  },
});

export const approve = defineOperation({
  name: "approve",
  summary: "Vouch for a fix. It is then ranked first, and shown in full.",
  input: z.object({ ...reviewFields, global: flag("Offer it in every project too") }),
  run: (context: KnowledgeContext, input) => giveVerdict(context, "approved", input),
});

export const reject = defineOperation({
  name: "reject",
  summary: "Stop offering a fix. It stays visible in show.",
  input: z.object(reviewFields),
  run: (context: KnowledgeContext, input) => giveVerdict(context, "rejected", input),
});

async function giveVerdict(
  context: KnowledgeContext,
  verdict: Verdict,
  input: { fix: string; version?: number; seen?: string; yes?: boolean; global?: boolean },
): Promise<{ fix: FixView; changed: boolean }> {
  const { fix: id, seen, yes, global = false } = input;
  const project = await projectToCheckIn(context, input);
  const fix = await findFix(context, id);
  requireSeenFix(seen, id, fix);
  const decision = { verdict, version: versionToJudge(fix, verdict, input.version), global };
  await context.requireAdmin();
  if (!yes) await confirm(context, fix, decision);

  const { board, agent } = context;
  const written = project
    ? await reviewFixIfUnchanged(context, project, fix, decision)
    : board.write(() => {
        if (!yes) requireSeenFix(fixDigest(fix), id, fixById(board, id));
        return reviewFix(board, agent, fix, decision);
      });
  return acknowledge(context, written);
}

/**
 * Syncs if the verdict is on something that a person has seen, or is about to see at the prompt. A person at
 * the prompt can still decide while the knowledge base is away, on the board's copy.
 */
async function projectToCheckIn(
  context: KnowledgeContext,
  { fix, seen, yes }: { fix: string; seen?: string; yes?: boolean },
): Promise<ProjectKnowledge | undefined> {
  if (yes && seen === undefined) return undefined;
  try {
    return await context.synced([fix]);
  } catch (error) {
    if (seen !== undefined || !(error instanceof WaysignError && error.isUnavailable)) throw error;
    context.warn(`This is the board's copy of the fix, which may be out of date. ${error.message}`);
    return undefined;
  }
}

function confirm(context: KnowledgeContext, fix: Fix, decision: FixReview): Promise<void> {
  const { verdict, version, global } = decision;
  const verb = verdict === "approved" ? "Approve" : "Reject";
  const subject = version === fix.revision ? `the revision of fix ${fix.id}` : `fix ${fix.id}`;
  const state = fix.approved || fix.rejected ? `${describeVerdict(fix)} ` : "";
  return context.askPerson(
    `${state}${verb} ${subject}${global ? " for every project" : ""}?`,
    versionsJudged(fix, decision)
      .map((one) => bodyOf(fixView(atVersion(fix, one))))
      .join("\n\nAnd its revision:\n"),
  );
}

/**
 * Without a version number, an approval applies to the newest version, and a rejection to the one that is
 * offered now.
 */
function versionToJudge(fix: Fix, verdict: Verdict, number: number | undefined): FixVersion {
  if (number === undefined) return verdict === "approved" ? newestVersion(fix) : fix;
  const named = [fix, fix.revision].find((one) => one?.version === number);
  if (named) return named;
  const waiting = fix.revision ? `, and version ${fix.revision.version} waits` : "";
  throw new WaysignError("bad_input", {
    message: `Fix ${fix.id} is at version ${fix.version} now${waiting}.`,
    next: `Nothing changed. Read it with \`waysign show ${fix.sighting.failure.fingerprint}\`.`,
  });
}

import * as z from "zod/mini";
import { WaysignError } from "../../core/errors.ts";
import { choice, fingerprint, flag, patternField, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { OUTCOMES } from "../../knowledge/model/events.ts";
import { sameFailures } from "../board-copy/failures/links.ts";
import { fixById } from "../board-copy/fixes/fix-copy.ts";
import { type FixView, fixView, revisionView } from "../fix-view.ts";
import { FIX_CHARS_MAX } from "../limits.ts";
import {
  canonicalFixId,
  type FixDraft,
  type FixWrite,
  recordFix,
  reviseFix,
  voteOnFix,
} from "../recording/record-fix.ts";
import { presumedProjectId } from "../sync/project-id.ts";
import { findFix, findOccurrence } from "./lookup.ts";

export const fixId = (description: string) =>
  patternField(
    description,
    /^[\w-]{1,64}$/,
    "a fix's id, as `waysign list --kind fix` shows it",
    canonicalFixId,
  );

export const fix = defineOperation({
  name: "fix",
  summary: "Record what fixed a failure.",
  input: z.object({
    fingerprint,
    text: text("What fixed it, so that another agent can do the same", FIX_CHARS_MAX),
    global: flag("Offer it in every project, for a cause in a tool or the system"),
    revise: z.optional(
      fixId("Write a new version of this fix. If the fix is approved, it waits for approval"),
    ),
  }),
  async run(context: KnowledgeContext, input) {
    const draft = { text: input.text, global: input.global ?? false };
    if (draft.global) await context.requireAdmin();
    const written = input.revise
      ? await revise(context, input.fingerprint, input.revise, draft)
      : await add(context, input.fingerprint, draft);
    return acknowledge(context, written);
  },
});

export const feedback = defineOperation({
  name: "feedback",
  summary: "Say whether a fix worked. Its trust follows.",
  input: z.object({
    fix: fixId("The fix's id"),
    outcome: choice("What happened when you tried it", OUTCOMES),
  }),
  async run(context: KnowledgeContext, input) {
    const found = await findFix(context, input.fix);
    return acknowledge(context, voteOnFix(context.board, context.agent, found, input.outcome));
  },
});

async function add(context: KnowledgeContext, failure: string, draft: FixDraft): Promise<FixWrite> {
  const occurrence = await findOccurrence(context, failure);
  const { agent, board, workspace } = context;
  return recordFix(board, agent, presumedProjectId(workspace), occurrence, draft);
}

async function revise(
  context: KnowledgeContext,
  failure: string,
  id: string,
  draft: FixDraft,
): Promise<FixWrite> {
  const found = await findFix(context, id);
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
  if (sameFailures(context.board, named).includes(itsFailure))
    return reviseFix(context.board, context.agent, found, draft);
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

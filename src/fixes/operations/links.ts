import * as z from "zod/mini";
import { WaysignError } from "../../core/errors.ts";
import { fingerprint, flag } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { linkOf } from "../../knowledge/model/links.ts";
import { sameFailures } from "../board-copy/failures/links.ts";
import { recordIfPending } from "../recording/record-failure.ts";
import { findOccurrence } from "./lookup.ts";

export const link = defineOperation({
  name: "link",
  summary: "Declare two fingerprints one failure, so that they share their fixes.",
  input: z
    .object({ first: fingerprint, second: fingerprint, undo: flag("Remove this link") })
    .check(z.refine(({ first, second }) => first !== second, "needs two different fingerprints")),
  async run(context: KnowledgeContext, { first, second, undo }) {
    const pair = linkOf(await presentFingerprint(context, first), await presentFingerprint(context, second));
    const { agent, board } = context;
    if (!undo) for (const member of pair) recordIfPending(board, agent, member);
    const { knowledge, projectId } = await context.synced();
    const { changed } = await knowledge.setLink({
      projectId,
      link: pair,
      linked: !undo,
      actor: context.actor,
    });
    if (undo && !changed) {
      throw new WaysignError("not_found", {
        message: `There is no link between ${first} and ${second} themselves.`,
        next: `See what the first is linked with in \`waysign show ${first}\`.`,
      });
    }
    await context.synced(pair);
    const group = sameFailures(board, pair[0]);
    return { linked: group.includes(pair[1]), changed, fingerprints: group.sort() };
  },
});

async function presentFingerprint(context: KnowledgeContext, typed: string): Promise<string> {
  return (await findOccurrence(context, typed)).failure.fingerprint;
}

import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable } from "../drivers/database.ts";
import { linksOf } from "../failures/links.ts";
import type { FoundFailure } from "../model/failures.ts";
import { linkedWith } from "../model/links.ts";
import { findByWords } from "./by-words.ts";
import { findCandidates } from "./candidates.ts";
import { withFixes } from "./found.ts";
import { rankBySimilarity } from "./similarity.ts";

/**
 * Finds the failures that resemble a failure's signature or a person's words, the best match first. Typos are
 * forgiven only in a person's words: in a signature, a name that differs by a letter is another name.
 */
export const similarCall = defineCall({
  name: "similar",
  needs: "read",
  input: z.extend(field.page, {
    query: z.object({ kind: z.enum(["failure", "words"]), text: field.longText }),
    onlyFixed: z.boolean(),
  }),
  run({ db }, { projectId, query: { kind, text }, onlyFixed, limit }): Promise<FoundFailure[]> {
    return db.transaction(async (transaction) => {
      const scopeIds = [projectId, GLOBAL_SCOPE];
      const fixedOr = onlyFixed ? await linkedToFixes(transaction, projectId) : undefined;
      if (kind === "words")
        return withFixes(
          transaction,
          projectId,
          await findByWords(transaction, { scopeIds, text, fixedOr, limit }),
        );
      const { candidates } = await findCandidates(transaction, scopeIds, { texts: [text], fixedOr });
      return withFixes(transaction, projectId, rankBySimilarity(text, candidates, limit));
    });
  },
});

/** The linked fingerprints that have a fix, of their own or through their links. */
async function linkedToFixes(db: Queryable, projectId: string): Promise<string[]> {
  const links = await linksOf(db, projectId);
  if (links.length === 0) return [];
  const fixed = await db.query<{ fingerprint: string }>(
    "SELECT DISTINCT fingerprint FROM fixes WHERE fingerprint = ANY($1) AND scope_id IN ($2, $3)",
    [links.flat(), projectId, GLOBAL_SCOPE],
  );
  return fixed.flatMap(({ fingerprint }) => linkedWith(links, fingerprint));
}

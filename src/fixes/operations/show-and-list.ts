import * as z from "zod/mini";
import { choice, fingerprint } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { isoTime } from "../../core/time/duration.ts";
import type { Failure } from "../../fingerprint/types.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { fixDigest } from "../../knowledge/fixes/seen-fix.ts";
import type { KnownFailure, RetryCounts } from "../../knowledge/model/failures.ts";
import { pendingFailures } from "../board-copy/failures/failures.ts";
import { revisedFixes } from "../board-copy/fixes/fix-copy.ts";
import { type FixView, versionView, viewWithRevision } from "../fix-view.ts";
import { LIST_ROWS_DEFAULT } from "../limits.ts";
import { byRank } from "../trust.ts";
import { findFailure, inProject } from "./lookup.ts";
import { project, rowLimit, rowOffset } from "./shared-fields.ts";

export interface FailureRow
  extends Pick<Failure, "fingerprint" | "headline" | "category" | "tool" | "code" | "transient"> {
  flaky: boolean;
  /** True if it happened without an agent's own changes, and its test has not passed since. */
  preexisting: boolean;
  /** How often it was rerun with nothing changed, and how often that passed. */
  retries: RetryCounts;
  occurrences: number;
  fix_count: number;
  first_seen: string;
  last_seen: string;
}

export interface ListResult {
  failures: FailureRow[];
  /** Only for the kind "fix". `failures` then holds the failures of these fixes. */
  fixes?: ReturnType<typeof viewWithRevision>[];
  /** Only for the kind "pending": the revisions that wait for approval, from the board's copy. */
  revisions?: FixView[];
  /** True if there are more rows than the limit. */
  more: boolean;
}

export const show = defineOperation({
  name: "show",
  summary: "See a failure with its fixes and their versions.",
  input: z.object({ fingerprint, project }),
  async run(context: KnowledgeContext, input) {
    const { knowledge, projectId } = await inProject(context, input.project);
    const { failure, occurrences, fixes, linked, splitInto } = await findFailure(
      context,
      knowledge,
      projectId,
      input.fingerprint,
    );
    return {
      failure: {
        ...failureRow(failure),
        linked,
        split_into: splitInto,
        signature: failure.signature,
        excerpt: failure.excerpt,
        recent: occurrences.map(({ exitCode, ...occurrence }) => ({ ...occurrence, exit_code: exitCode })),
        fixes: fixes
          .toSorted((a, b) => byRank(a.fix, b.fix))
          .map(({ fix, earlier }) => ({
            ...viewWithRevision(fix),
            digest: fixDigest(fix),
            earlier_versions: earlier.map(versionView),
          })),
      },
    };
  },
});

export const list = defineOperation({
  name: "list",
  summary: "List failures or fixes, newest first.",
  input: z.object({
    kind: z.optional(
      choice("Pending: what recall offered and has no fix, and revisions that wait", [
        "failure",
        "fix",
        "pending",
      ]),
    ),
    limit: rowLimit,
    offset: rowOffset,
    project,
  }),
  async run(
    context: KnowledgeContext,
    { kind, limit = LIST_ROWS_DEFAULT, offset = 0, project: name },
  ): Promise<ListResult> {
    // Fetching one row more than the limit shows whether there are more.
    const probe = limit + 1;
    if (kind === "pending" && name === undefined) {
      const pending = pendingFailures(context.board, offset + probe)
        .slice(offset)
        .map(({ sighting: occurrence, seenAtMs }) => {
          const seen = { firstSeen: isoTime(seenAtMs), lastSeen: isoTime(seenAtMs) };
          return failureRow({
            ...occurrence.failure,
            ...seen,
            preexisting: false,
            retries: { tried: 0, passed: 0 },
            occurrences: 0,
            fixCount: 0,
          });
        });
      const revisions = revisedFixes(context.board)
        .slice(offset, offset + probe)
        .flatMap((fix) => viewWithRevision(fix).revision ?? []);
      return {
        failures: pending.slice(0, limit),
        revisions: revisions.slice(0, limit),
        more: Math.max(pending.length, revisions.length) > limit,
      };
    }
    const { knowledge, projectId } = await inProject(context, name);
    // Pending failures are never sent, so none are known of another project.
    if (kind === "pending") return { failures: [], more: false };
    if (kind !== "fix") {
      const failures = await knowledge.failures({ projectId, limit: probe, offset });
      return { failures: failures.slice(0, limit).map(failureRow), more: failures.length > limit };
    }
    const found = await knowledge.fixes({ projectId, limit: probe, offset });
    const fixes = found.slice(0, limit).map(viewWithRevision);
    const failures = await knowledge.failures({
      projectId,
      limit,
      only: fixes.map((fix) => fix.fingerprint),
    });
    return { failures: failures.map(failureRow), fixes, more: found.length > limit };
  },
});

function failureRow(failure: KnownFailure): FailureRow {
  const { fingerprint, headline, category, tool, code, transient, retries, occurrences } = failure;
  const history = { fix_count: failure.fixCount, first_seen: failure.firstSeen, last_seen: failure.lastSeen };
  return {
    fingerprint,
    headline,
    category,
    tool,
    code,
    transient,
    flaky: retries.passed > 0,
    preexisting: failure.preexisting,
    retries,
    occurrences,
    ...history,
  };
}

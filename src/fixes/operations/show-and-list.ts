import * as z from "zod/mini";
import type { Board } from "../../../coord/board.ts";
import { choice, fingerprint, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import type { KnowledgeContext, ProjectKnowledge } from "../../knowledge/context.ts";
import { fixDigest } from "../../knowledge/fixes/seen-fix.ts";
import { REQUEST_LIMITS } from "../../knowledge/limits.ts";
import {
  countInUse,
  FAILURE_FILTERS,
  FAILURE_ORDERS,
  type FailureDetail,
} from "../../knowledge/model/failures.ts";
import { revisedFixes } from "../board-copy/fixes/fix-copy.ts";
import { isMuted } from "../board-copy/mutes.ts";
import { pendingFailures } from "../board-copy/pending.ts";
import { type FailureRow, failureRow, knownOnBoard } from "../failure-view.ts";
import { type FixView, versionView, viewWithRevision } from "../fix-view.ts";
import { LIST_ROWS_DEFAULT } from "../limits.ts";
import { onlyReads } from "../sync/token-access.ts";
import { detailOnBoard, unsentFixIds, withUnsent } from "../sync/unsent.ts";
import { byRank } from "../trust.ts";
import { inProject, noSuchFailure } from "./lookup.ts";
import { project, rowLimit, rowOffset } from "./shared-fields.ts";

export interface ListResult {
  failures: FailureRow[];
  /** Only for the kind "fix". `failures` then holds the failures of these fixes. */
  fixes?: ReturnType<typeof viewWithRevision>[];
  /** Only for the kind "pending": the revisions that wait for approval, from the board's copy. */
  revisions?: FixView[];
  /** True if there are more rows than the limit. */
  more: boolean;
  /** The number of failures on all pages. It is given for the kind "pending", and with a filter or an order. */
  total?: number;
}

interface Page {
  limit: number;
  offset: number;
}

export const show = defineOperation({
  name: "show",
  summary: "See a failure with its fixes and their versions.",
  input: z.object({ fingerprint, project }),
  async run(context: KnowledgeContext, input) {
    const { knowledge, projectId } = await inProject(context, input.project);
    const { board, workspace } = context;
    const isOwn = input.project === undefined;
    const keepsWrites = isOwn && (await onlyReads(context));
    const stored = await knowledge.failure({ projectId, fingerprint: input.fingerprint });
    const detail = stored ?? (keepsWrites && detailOnBoard(board, input.fingerprint));
    if (!detail) throw noSuchFailure(context, input.fingerprint);
    const { failure, occurrences, linked, splitInto } = detail;
    const unsent = keepsWrites ? unsentFixIds(board) : new Set<string>();
    const fixes = withUnsent(board, detail, unsent)
      .toSorted((a, b) => byRank(a.fix, b.fix))
      .map(({ fix, earlier }) => ({
        ...viewWithRevision(fix),
        digest: fixDigest(fix),
        earlier_versions: earlier.map(versionView),
        found_by: foundBy(fix.sighting.failure.fingerprint, detail),
        /** Set if a read-only token keeps the fix, its latest version or a vote on it on this board. */
        board_only: unsent.has(fix.id) || undefined,
      }));
    return {
      failure: {
        ...failureRow(failure),
        fix_count: countInUse(fixes.map(({ state }) => ({ state, count: 1 }))),
        board_only: !stored || undefined,
        muted: isOwn && isMuted(board, failure),
        linked,
        split_into: splitInto,
        signature: failure.signature,
        excerpt: failure.excerpt,
        recent: occurrences.map(({ exitCode, ...occurrence }) => ({ ...occurrence, exit_code: exitCode })),
        fixes,
      },
      /** The setting `learning.approved_only`, under which a fix in any state also needs an approval. */
      approved_only: workspace.config.settings["learning.approved_only"],
    };
  },
});

function foundBy(madeFor: string, { failure, linked }: FailureDetail): "fingerprint" | "link" | "cause" {
  if (madeFor === failure.fingerprint) return "fingerprint";
  return linked.includes(madeFor) ? "link" : "cause";
}

export const list = defineOperation({
  name: "list",
  summary: "List failures or fixes, newest first.",
  input: z
    .object({
      kind: z.optional(
        choice("Pending: what recall offered and has no fix, and revisions that wait", [
          "failure",
          "fix",
          "pending",
        ]),
      ),
      search: z.optional(
        text("Only failures with all these words in their headline, tool or code", REQUEST_LIMITS.nameChars),
      ),
      only: z.optional(
        choice("Only such failures. Flagged: with a fix that needs approval", FAILURE_FILTERS),
      ),
      sort: z.optional(choice("Which failures come first (default: latest)", FAILURE_ORDERS)),
      limit: rowLimit,
      offset: rowOffset,
      project,
    })
    .check(
      z.refine(({ kind, search }) => kind !== "fix" || !search, "searches only failures, and not fixes"),
      z.refine(
        ({ kind = "failure", only, sort }) => kind === "failure" || !(only ?? sort),
        "takes `only` and `sort` only for the kind failure",
      ),
    ),
  async run(context: KnowledgeContext, input): Promise<ListResult> {
    const { kind, search, only: filter, sort: order, limit = LIST_ROWS_DEFAULT, offset = 0 } = input;
    const words = search?.match(/[^\s\0]+/g) ?? [];
    if (kind === "pending" && input.project === undefined)
      return listPending(context.board, words, { limit, offset });
    const reach = await inProject(context, input.project);
    // Pending failures are never sent, so none are known of another project.
    if (kind === "pending") return { failures: [], more: false, total: 0 };
    if (kind === "fix") return listFixes(reach, { limit, offset });

    const { knowledge, projectId } = reach;
    if (search ?? filter ?? order) {
      const { failures, total } = await knowledge.findFailures({
        projectId,
        words,
        filter,
        order,
        limit,
        offset,
      });
      return { failures: failures.map(failureRow), more: offset + limit < total, total };
    }
    // Fetching one row more than the limit shows whether there are more, without a count of them all.
    const failures = await knowledge.failures({ projectId, limit: limit + 1, offset });
    return { failures: failures.slice(0, limit).map(failureRow), more: failures.length > limit };
  },
});

function listPending(board: Board, words: readonly string[], { limit, offset }: Page): ListResult {
  const pending = pendingFailures(board).filter(({ sighting: { failure } }) => {
    const searched = [failure.headline, failure.tool, failure.code, failure.fingerprint]
      .join(" ")
      .toLowerCase();
    return words.every((word) => searched.includes(word.toLowerCase()));
  });
  const revised = words.length === 0 ? revisedFixes(board) : [];
  const end = offset + limit;
  return {
    failures: pending.slice(offset, end).map((failure) => failureRow(knownOnBoard(failure))),
    revisions: revised.slice(offset, end).flatMap((fix) => viewWithRevision(fix).revision ?? []),
    more: Math.max(pending.length, revised.length) > end,
    total: pending.length,
  };
}

async function listFixes(
  { knowledge, projectId }: ProjectKnowledge,
  { limit, offset }: Page,
): Promise<ListResult> {
  const found = await knowledge.fixes({ projectId, limit: limit + 1, offset });
  const fixes = found.slice(0, limit).map(viewWithRevision);
  const failures = await knowledge.failures({ projectId, limit, only: fixes.map((fix) => fix.fingerprint) });
  return { failures: failures.map(failureRow), fixes, more: found.length > limit };
}

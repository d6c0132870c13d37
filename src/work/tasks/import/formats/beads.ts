// Reads the issues of beads, as `bd export`, `bd list --json` and `bd show --json` write them.
import * as z from "zod/mini";
import { plural } from "../../../../core/text/text.ts";
import type { Plan, PlanTask } from "../plan.ts";
import {
  isObject,
  joinedTexts,
  optionalList,
  optionalText,
  parseRecords,
  recordId,
  timeOf,
} from "./records.ts";
import { priorityCalled, statusFields } from "./words.ts";

/** `bd show` writes the whole issue that is depended on, and the other commands only its id. */
const dependency = z.union([
  z.pipe(
    z.object({ depends_on_id: recordId, type: optionalText }),
    z.transform(({ depends_on_id: id, type }) => ({ id, type })),
  ),
  z.pipe(
    z.object({ id: recordId, dependency_type: optionalText }),
    z.transform(({ id, dependency_type: type }) => ({ id, type })),
  ),
]);

const issue = z.object({
  id: recordId,
  title: z.string(),
  description: optionalText,
  design: optionalText,
  acceptance_criteria: optionalText,
  notes: optionalText,
  status: optionalText,
  close_reason: optionalText,
  priority: z.nullish(z.number()),
  external_ref: optionalText,
  labels: optionalList(z.string()),
  dependencies: optionalList(dependency),
  dependency_count: z.nullish(z.number()),
  defer_until: optionalText,
  updated_at: optionalText,
});

/** The types of dependency that keep an issue out of `bd ready`. Others, such as `related`, set no order. */
const BLOCKING_TYPES = ["blocks", "conditional-blocks", "waits-for"];
const BUILT_IN_STATUS = /^(open|in_progress|blocked|deferred|closed|hooked)$/;
/** beads has no status for an issue that was given up, and only the reason for closing it says so. */
const GIVEN_UP = /^(won'?t ?(fix|do)|duplicate|cancell?ed|not planned|obsolete|superseded)\b/i;

/** An id of beads is the project's prefix, a hyphen, and a number or hash. */
export function isBeadsIssue(record: unknown): boolean {
  if (!isObject(record) || !("title" in record) || !/^[\w.-]+-[\w.]+$/.test(String(record.id))) return false;
  return "issue_type" in record || BUILT_IN_STATUS.test(String(record.status));
}

export function readBeads(records: readonly unknown[], nowMs: number): Plan {
  const work = records.filter(isWork);
  const others = records.length - work.length;
  const why = "deleted issues, templates, messages and other records of beads are not work";
  return {
    format: "beads",
    tasks: parseRecords("beads", issue, work).map((parsed) => taskOf(parsed, nowMs)),
    skipped: others > 0 ? [{ what: plural(others, "record"), why }] : [],
  };
}

function isWork(record: unknown): boolean {
  if (!isObject(record)) return true;
  const { _type: type = "issue", status, issue_type: issueType, ephemeral, is_template, pinned } = record;
  const isMarker = status === "tombstone" || status === "pinned" || pinned || ephemeral || is_template;
  return type === "issue" && !isMarker && issueType !== "message" && issueType !== "event";
}

function taskOf(record: z.output<typeof issue>, nowMs: number): PlanTask {
  // Some versions of `bd list --json` count an issue's dependencies and do not name them.
  const dependencies = record.dependencies ?? (record.dependency_count ? undefined : []);
  return {
    id: record.id,
    title: record.title,
    description: joinedTexts(record.description, {
      Design: record.design,
      "Acceptance criteria": record.acceptance_criteria,
      Notes: record.notes,
      Labels: record.labels?.join(", "),
    }),
    // `bd ready` offers no issue whose status is a custom one.
    status: "blocked",
    ...statusFields(statusWord(record, nowMs)),
    priority: priorityCalled(`p${record.priority}`),
    issue: record.external_ref || null,
    after: dependencies?.filter(({ type }) => BLOCKING_TYPES.includes(type || "blocks")).map(({ id }) => id),
    parentId: dependencies && (dependencies.find(({ type }) => type === "parent-child")?.id ?? null),
    updatedAtMs: timeOf(record.updated_at),
  };
}

function statusWord({ status, close_reason, defer_until }: z.output<typeof issue>, nowMs: number): string {
  if (status === "closed") return GIVEN_UP.test(close_reason ?? "") ? "cancelled" : "done";
  return (timeOf(defer_until) ?? 0) > nowMs ? "deferred" : status || "open";
}

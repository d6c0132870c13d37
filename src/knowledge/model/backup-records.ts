// The records of a backup. They do not mirror tables or columns, so a backup stays readable after any
// migration. A change that an older waysign would misread needs a new BACKUP_FORMAT.

import * as z from "zod/mini";
import { RETENTION_DAYS_MAX } from "../limits.ts";
import { caseRecord, packageRecord } from "./cases.ts";
import { change, commitId, digest, failure, id, lookup, occurrence, source } from "./event-schema.ts";
import { OUTCOMES, VERDICTS } from "./events.ts";
import { erasureSchema, planRecord, taskRecord } from "./task-records.ts";
import type { ForgetSelection } from "./tombstones.ts";

/**
 * Format 2 added causes, the kinds of fix, `preexisting`, tokens' names, declined revisions and shared
 * tasks. Every backup of format 1 is also valid as format 2.
 */
export const BACKUP_FORMAT = 2;

const time = z.iso.datetime();
const texts = z.array(z.string());
const token = z.optional(id);
const tally = z.int32().check(z.gte(0));
const days = z.int().check(z.gte(1), z.lte(RETENTION_DAYS_MAX));
const { failure: _, ...circumstances } = occurrence.shape;

export const retentionDaysSchema = z.object({
  samples: days,
  failures: days,
  audit: days,
  tasks: z.optional(days),
});

export const selectionSchema = z.object({
  fingerprints: z.optional(texts),
  host: z.optional(id),
  since: z.optional(time),
  until: z.optional(time),
});

export const projectRecord = z.object({
  kind: z.literal("project"),
  id,
  name: id,
  names: texts,
  roots: texts,
  origins: texts,
});

/**
 * A failure with many occurrences is split over several records. Only the first has `retries` and
 * `preexisting`.
 */
const failureRecord = z.object({
  kind: z.literal("failure"),
  failure,
  retries: z.optional(z.object({ tried: z.int(), passed: z.int() })),
  preexisting: z.optional(z.object({ keys: z.array(digest), commit: z.optional(commitId), at: time })),
  occurrences: z.array(
    z.object({
      eventId: id,
      ...source,
      token,
      ...circumstances,
      machineId: z.optional(id),
      lookup: z.optional(lookup),
    }),
  ),
});

const version = z.object({
  versionId: id,
  parentId: z.nullable(id),
  text: z.string(),
  origin: z.enum(["recorded", "observed"]),
  verdict: z.nullable(z.enum(VERDICTS)),
  /** The version was rejected while it waited for approval, so an earlier version stays current. */
  isDeclined: z.optional(z.boolean()),
  ...source,
  token,
  votes: z.array(z.object({ agentId: id, episode: z.string(), outcome: z.enum(OUTCOMES), at: time, token })),
});

const fixRecord = z.object({
  kind: z.literal("fix"),
  fixId: id,
  global: z.boolean(),
  sighting: occurrence,
  authorId: z.optional(id),
  change: z.optional(change),
  quietUntil: z.optional(time),
  /** Oldest first. */
  versions: z.tuple([version], version),
});

/**
 * Each record belongs to the last "project" record before it. Those before the first project belong to the
 * knowledge base as a whole.
 */
export const backupRecord = z.discriminatedUnion("kind", [
  projectRecord,
  failureRecord,
  fixRecord,
  z.object({
    kind: z.literal("tombstone"),
    id,
    at: time,
    selection: z.nullable(selectionSchema),
    fixIds: texts,
    tasks: z.optional(z.nullable(erasureSchema)),
  }),
  taskRecord,
  planRecord,
  z.object({ kind: z.literal("link"), first: id, second: id, agent: z.string(), at: time }),
  z.object({ kind: z.literal("former"), former: id, fingerprint: id, isHeir: z.boolean() }),
  z.object({ kind: z.literal("events"), events: z.array(z.object({ id, kind: id, format: z.int32() })) }),
  z.object({
    kind: z.literal("audit"),
    id,
    at: time,
    agent: z.string(),
    machine: z.nullable(z.string()),
    token: z.nullable(z.string()),
    action: id,
    subject: z.string(),
  }),
  z.object({
    kind: z.literal("evidence"),
    namespace: id,
    id,
    section: z.string(),
    returned: tally,
    relevant: tally,
    irrelevant: tally,
    used: tally,
    doubts: tally,
  }),
  z.extend(caseRecord, { kind: z.literal("case") }),
  z.extend(packageRecord, { kind: z.literal("package") }),
  z.object({ kind: z.literal("retention"), days: retentionDaysSchema }),
]);

export type BackupRecord = z.output<typeof backupRecord>;
export type RecordOf<Kind extends BackupRecord["kind"]> = Extract<BackupRecord, { kind: Kind }>;
export type ProjectRecord = RecordOf<"project">;

export interface RecordCounts {
  failures: number;
  occurrences: number;
  fixes: number;
}

export interface RestoreResult extends RecordCounts {
  /**
   * The backup's deletions that cover something in this knowledge base. A restore does not carry them out.
   */
  unheeded: ForgetSelection[];
  /** How many occurrences and fixes were skipped, because this knowledge base has forgotten them. */
  forgotten: number;
  /** An older service does not send this. */
  list?: RestoredTasks;
}

export interface RestoredTasks {
  tasks: number;
  /** How many of them have got another number, because the list had theirs. */
  renumbered: number;
  /** The labels of tasks that have text here which the backup records as forgotten. */
  unheeded: string[];
}

export type TakePage = (records: BackupRecord[]) => Promise<void>;

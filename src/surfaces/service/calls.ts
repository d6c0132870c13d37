// Each call of the knowledge base as the service takes it: its shape, and the access that it needs.

import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { LIST_ROWS_MAX, TREND_DAYS } from "../../fixes/limits.ts";
import {
  backupRecord,
  projectRecord,
  retentionDaysSchema,
  selectionSchema,
} from "../../knowledge/backup/store/records.ts";
import {
  caseDecision,
  caseSnapshot,
  PACKAGE_STATUSES,
  packageEntries,
} from "../../knowledge/cases/records.ts";
import type { KnowledgeMethod, RequestOf } from "../../knowledge/knowledge.ts";
import { PUSH_EVENTS_MAX, RESTORE_BATCH, TOKEN_LIMITS_MAX } from "../../knowledge/limits.ts";
import { ACCESS_LEVELS } from "../../knowledge/team/access.ts";
import { type CallRule, limit, name, names, reads, searched, writes } from "./call-rule.ts";
import { LIBRARY_CALL_RULES } from "./library-calls.ts";

const IDS_MAX = 100_000;

const position = z.int().check(z.gte(0));
const offset = z.optional(position);
const sender = { machine: z.optional(name), machineId: z.optional(name) };
const actor = z.object({ ...sender, agent: name });
const nothing = z.object({});
const inProject = z.object({ projectId: name });
const page = z.object({ projectId: name, limit });
const related = z.optional(names(LIST_ROWS_MAX));
const relation = z.object({ components: related, families: related, scope: related });
const event = z.object({ id: name, kind: name, format: z.int32(), position, payload: z.unknown() });

const administers = <Request>(input: z.ZodMiniType<Request>) =>
  ({ needs: "admin", input, reaches: () => "all" as const }) as const;

/** Null for what the service keeps to itself. */
export const CALL_RULES: { [Method in KnowledgeMethod]: CallRule<RequestOf<Method>> | null } = {
  identify: reads(nothing),
  schema: reads(nothing),
  retention: reads(nothing),
  findProject: reads(z.object({ name })),
  projectNames: reads(inProject),
  join: reads(
    z.object({
      boardId: name,
      projectId: z.optional(name),
      name,
      origin: z.optional(name),
      roots: names(TOKEN_LIMITS_MAX),
      machineId: z.optional(name),
      applied: z.optional(names(IDS_MAX)),
      packagesDigest: z.optional(name),
      confinedTo: z.optional(z.literal("read")),
    }),
  ),
  pull: {
    ...reads(z.object({ boardId: name, scopeId: name, after: position, limit })),
    reaches: ({ scopeId }) => (scopeId === GLOBAL_SCOPE ? [] : [scopeId]),
  },
  copy: reads(z.object({ projectId: name, keys: names(LIST_ROWS_MAX) })),
  elsewhere: reads(z.object({ projectId: name, machineId: name, fingerprint: z.optional(name) })),
  failure: reads(z.object({ projectId: name, fingerprint: name })),
  failures: reads(z.extend(page, { offset, only: z.optional(names(LIST_ROWS_MAX)) })),
  fixes: reads(z.extend(page, { offset })),
  unfixed: reads(page),
  awaitingReview: reads(page),
  lookUp: reads(z.extend(page, { value: searched })),
  similar: reads(
    z.extend(page, {
      query: z.object({ kind: z.enum(["failure", "words"]), text: searched }),
      onlyFixed: z.boolean(),
    }),
  ),
  stats: reads(inProject),
  trend: reads(
    z.object({
      projectId: name,
      dayStarts: z.array(z.iso.datetime()).check(z.minLength(1), z.maxLength(TREND_DAYS.max)),
      fingerprint: z.optional(name),
    }),
  ),
  audit: {
    ...reads(z.object({ scopeIds: z.nullable(names(TOKEN_LIMITS_MAX)), limit, offset })),
    reaches: ({ scopeIds }) => scopeIds?.filter((id) => id !== GLOBAL_SCOPE) ?? "all",
  },
  projects: { ...reads(nothing), reaches: () => "all" },
  dump: {
    ...reads(z.object({ projectId: z.optional(name) })),
    reaches: ({ projectId }) => (projectId ? [projectId] : "all"),
  },

  push: {
    needs: "write",
    input: z.object({
      boardId: name,
      projectId: name,
      events: z.array(event).check(z.maxLength(PUSH_EVENTS_MAX * 2)),
      sender: z.optional(z.object(sender)),
      tombstoneCount: z.optional(position),
    }),
  },
  upgrade: { needs: "write", input: inProject },
  absorb: {
    needs: "write",
    input: z.object({
      projectId: name,
      records: z.array(backupRecord).check(z.maxLength(RESTORE_BATCH.records)),
      restoreId: name,
      actor,
    }),
  },
  prune: { needs: "write", input: z.object({ isRoutine: z.boolean(), actor }) },

  setLink: {
    needs: "admin",
    input: z.object({ projectId: name, link: z.tuple([name, name]), linked: z.boolean(), actor }),
  },
  forget: {
    needs: "admin",
    input: z.object({ projectId: name, selection: selectionSchema, id: z.optional(name), actor }),
  },
  linkProject: {
    needs: "admin",
    input: z.object({ projectId: name, intoId: name, actor }),
    reaches: ({ projectId, intoId }) => [projectId, intoId],
  },
  migrate: administers(nothing),
  prunable: administers(nothing),
  setRetention: administers(z.object({ days: z.partial(retentionDaysSchema), actor })),
  placeProject: administers(projectRecord),
  tokens: administers(nothing),
  revokeToken: administers(z.object({ name, actor })),
  createToken: administers(
    z.object({
      hash: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
      name,
      access: z.enum(ACCESS_LEVELS),
      projects: names(TOKEN_LIMITS_MAX),
      namespaces: names(TOKEN_LIMITS_MAX),
      actor,
    }),
  ),

  cases: reads(z.extend(page, { ids: z.optional(names(LIST_ROWS_MAX)), priorsAbout: z.optional(relation) })),
  packages: reads(inProject),
  reviewCase: writes(
    z.object({
      projectId: name,
      id: name,
      snapshot: caseSnapshot,
      decision: caseDecision,
      graceMs: position,
      actor,
    }),
  ),
  setPackage: {
    needs: "admin",
    input: z.object({
      projectId: name,
      name,
      status: z.nullable(z.enum(PACKAGE_STATUSES)),
      entries: z.optional(packageEntries),
      actor,
    }),
  },

  ...LIBRARY_CALL_RULES,

  findToken: null,
  verify: null,
};

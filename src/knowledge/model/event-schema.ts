// The schemas that validate a pushed event. They must match the types in `events.ts`. Backup records reuse
// their parts.
import * as z from "zod/mini";
import { MISSING_THINGS } from "../../fingerprint/types.ts";
import { CHANGE_KINDS, DOUBTS } from "./change.ts";
import { type KnowledgeEvent, OUTCOMES, VERDICTS } from "./events.ts";

export const id = z.string().check(z.minLength(1));
const optionalText = z.nullable(z.string());

export const source = {
  at: z.iso.datetime(),
  agent: z.string(),
  branch: optionalText,
  host: z.optional(z.string()),
  machine: z.optional(z.string()),
};

export const lookup = z.object({ wasHit: z.boolean(), ms: z.number() });

export const digest = z.string().check(z.regex(/^[0-9a-f]{12}$/));
export const commitId = z.string().check(z.regex(/^[0-9a-f]+$/));

const cause = z.object({
  key: digest,
  broadKey: z.optional(digest),
  anyNameKey: z.optional(digest),
  text: z.string(),
  missing: z.optional(z.object({ what: z.enum(MISSING_THINGS), name: z.string() })),
  rule: z.optional(z.string()),
  test: z.optional(z.string()),
});

export const failure = z.object({
  fingerprint: digest,
  rulesVersion: z.int32(),
  category: z.string(),
  tool: optionalText,
  code: optionalText,
  headline: z.string(),
  signature: z.string(),
  excerpt: z.string(),
  transient: z.boolean(),
  causes: z.optional(z.array(cause)),
});

export const occurrence = z.object({
  failure,
  command: optionalText,
  exitCode: z.nullable(z.int32()),
  platform: z.string(),
  versions: z.record(z.string(), z.string()),
});

const texts = z.array(z.string());
const attempt = { files: texts, commands: texts, diff: z.optional(z.string()) };
export const change = z.object({
  ...attempt,
  marks: texts,
  deadEnds: z.array(z.object(attempt)),
  tookMs: z.int(),
  base: z.optional(commitId),
  hasUnseen: z.optional(z.boolean()),
  doubt: z.optional(z.enum(DOUBTS)),
  kind: z.optional(z.enum(CHANGE_KINDS)),
  otherFiles: z.optional(texts),
  ownChange: z.optional(z.array(z.object({ path: z.string(), added: texts, removed: texts }))),
  difference: z.optional(
    z.object({
      program: z.optional(z.string()),
      removed: texts,
      added: texts,
      before: z.string(),
      folder: z.optional(z.string()),
      quoted: z.optional(z.string()),
    }),
  ),
  makes: z.optional(texts),
  arrival: z.optional(
    z.object({
      commit: z.optional(commitId),
      isLastOfSeveral: z.optional(z.boolean()),
      branch: z.optional(z.string()),
    }),
  ),
});

const VOTES_MAX = 100_000;
const votes = z.int().check(z.gte(0), z.lte(VOTES_MAX));
const envelope = { id, format: z.int32() };
const fixVersion = { ...source, fixId: id, versionId: id };

export const eventSchema: z.ZodMiniType<KnowledgeEvent> = z.discriminatedUnion("kind", [
  z.object({
    ...envelope,
    kind: z.literal("failure"),
    payload: z.object({
      ...source,
      sighting: occurrence,
      agentId: z.optional(id),
      machineId: z.optional(id),
      lookup: z.optional(lookup),
    }),
  }),
  z.object({
    ...envelope,
    kind: z.literal("retry"),
    payload: z.object({ ...source, fingerprint: id, passed: z.boolean() }),
  }),
  z.object({
    ...envelope,
    kind: z.literal("preexisting"),
    payload: z.object({ ...source, fingerprint: id, keys: z.array(digest), commit: z.optional(commitId) }),
  }),
  z.object({
    ...envelope,
    kind: z.literal("review"),
    payload: z.object({ ...fixVersion, verdict: z.enum(VERDICTS), isCopy: z.optional(z.boolean()) }),
  }),
  z.object({
    ...envelope,
    kind: z.literal("fix"),
    payload: z.object({
      ...fixVersion,
      parentId: z.nullable(id),
      text: z.string(),
      origin: z.enum(["recorded", "observed"]),
      global: z.boolean(),
      sighting: occurrence,
      authorId: z.optional(id),
      change: z.optional(change),
      quietUntil: z.optional(z.nullable(z.iso.datetime())),
      tally: z.optional(z.object({ successes: votes, failures: votes, at: z.iso.datetime() })),
    }),
  }),
  z.object({
    ...envelope,
    kind: z.literal("outcome"),
    payload: z.object({
      ...fixVersion,
      agentId: id,
      episode: z.string(),
      outcome: z.enum(OUTCOMES),
      replaces: z.nullable(z.enum(OUTCOMES)),
    }),
  }),
]);

// The knowledge base at the other end of a socket: the daemon's, or a service's. Teams upgrade one
// machine at a time, so a released call keeps its name and its meaning.

import type { Knowledge, KnowledgeMethod } from "../knowledge.ts";
import { MIGRATION_WAIT_MS, QUERY_WAIT_MS } from "../limits.ts";
import type { TakePage } from "../upkeep.ts";

/** With `take`, the answer comes in pages, and `waitMs` is the longest silence between two. */
export type Send = <Answer>(path: string, body: unknown, waitMs: number, take?: TakePage) => Promise<Answer>;

export const KNOWLEDGE_ROUTE = "/knowledge";
/** Answers once the embedded database has started. */
export const OPEN_ROUTE = "/open";
export const HEALTH_ROUTE = "/health";

const WAIT_MS_BY_METHOD: Record<KnowledgeMethod, number> = {
  identify: QUERY_WAIT_MS,
  schema: QUERY_WAIT_MS,
  migrate: MIGRATION_WAIT_MS,
  join: QUERY_WAIT_MS,
  findProject: QUERY_WAIT_MS,
  linkProject: MIGRATION_WAIT_MS,
  push: QUERY_WAIT_MS,
  pull: QUERY_WAIT_MS,
  failure: QUERY_WAIT_MS,
  failures: QUERY_WAIT_MS,
  fixes: QUERY_WAIT_MS,
  awaitingReview: QUERY_WAIT_MS,
  lookUp: QUERY_WAIT_MS,
  similar: QUERY_WAIT_MS,
  setLink: QUERY_WAIT_MS,
  upgrade: QUERY_WAIT_MS,
  stats: QUERY_WAIT_MS,
  trend: QUERY_WAIT_MS,
  copy: QUERY_WAIT_MS,
  elsewhere: QUERY_WAIT_MS,
  unfixed: QUERY_WAIT_MS,
  verify: MIGRATION_WAIT_MS,
  projects: QUERY_WAIT_MS,
  projectNames: QUERY_WAIT_MS,
  forget: MIGRATION_WAIT_MS,
  retention: QUERY_WAIT_MS,
  setRetention: QUERY_WAIT_MS,
  prune: MIGRATION_WAIT_MS,
  prunable: MIGRATION_WAIT_MS,
  audit: QUERY_WAIT_MS,
  dump: MIGRATION_WAIT_MS,
  placeProject: QUERY_WAIT_MS,
  absorb: MIGRATION_WAIT_MS,
  createToken: QUERY_WAIT_MS,
  revokeToken: QUERY_WAIT_MS,
  tokens: QUERY_WAIT_MS,
  findToken: QUERY_WAIT_MS,
  cases: QUERY_WAIT_MS,
  reviewCase: QUERY_WAIT_MS,
  packages: QUERY_WAIT_MS,
  setPackage: QUERY_WAIT_MS,
  libraryOpen: MIGRATION_WAIT_MS,
  libraryPut: MIGRATION_WAIT_MS,
  libraryFind: QUERY_WAIT_MS,
  libraryNearest: QUERY_WAIT_MS,
  libraryRead: QUERY_WAIT_MS,
  libraryUnembedded: QUERY_WAIT_MS,
  libraryEmbed: QUERY_WAIT_MS,
  libraryTidy: MIGRATION_WAIT_MS,
  libraryReturned: QUERY_WAIT_MS,
  libraryJudge: QUERY_WAIT_MS,
};

export const KNOWLEDGE_METHODS = Object.keys(WAIT_MS_BY_METHOD) as KnowledgeMethod[];

/** A knowledge base whose every method goes through one function. */
export function knowledgeThrough(
  call: (method: KnowledgeMethod, request: unknown, take?: TakePage) => Promise<unknown>,
): Knowledge {
  const methods = KNOWLEDGE_METHODS.map((method) => [
    method,
    (request: unknown, take?: TakePage) => call(method, request, take),
  ]);
  return Object.fromEntries(methods) as Knowledge;
}

export function remoteKnowledge(send: Send): Knowledge {
  return knowledgeThrough((method, request, take) =>
    send(`${KNOWLEDGE_ROUTE}/${method}`, request, WAIT_MS_BY_METHOD[method], take),
  );
}

// Every call of the knowledge base. To add one, write a `defineCall` beside its SQL and list it here. This file
// loads all SQL and schemas, so a client of the daemon or the service may import only types from it.

import { absorbCall } from "./backup/store/absorb.ts";
import { dumpCall } from "./backup/store/dump.ts";
import { casesCall, reviewCaseCall } from "./cases/cases.ts";
import { packagesCall, setPackageCall } from "./cases/packages.ts";
import { libraryJudgeCall, libraryReturnedCall } from "./library/counts.ts";
import { libraryFindCall, libraryReadCall } from "./library/find.ts";
import { libraryOpenCall, libraryPutCall } from "./library/put.ts";
import {
  libraryEmbedCall,
  libraryNearestCall,
  libraryTidyCall,
  libraryUnembeddedCall,
} from "./library/vectors.ts";
import { lookUpCall, similarCall } from "./search/search.ts";
import { auditCall } from "./store/audit.ts";
import { forgetCall } from "./store/erasure/forget.ts";
import { prunableCall, pruneCall, retentionCall, setRetentionCall } from "./store/erasure/retention.ts";
import { failureCall, failuresCall } from "./store/failures.ts";
import { awaitingReviewCall, copyCall, fixesCall, pullCall } from "./store/fixes.ts";
import { pushCall } from "./store/intake/push.ts";
import { joinCall } from "./store/join.ts";
import { setLinkCall } from "./store/links.ts";
import {
  findProjectCall,
  linkProjectCall,
  placeProjectCall,
  projectNamesCall,
  projectsCall,
} from "./store/projects.ts";
import { identifyCall, migrateCall, schemaCall, verifyCall } from "./store/schema-calls.ts";
import { statsCall, trendCall } from "./store/stats.ts";
import { elsewhereCall, unfixedCall } from "./store/team.ts";
import { upgradeCall } from "./store/upgrade.ts";
import { createTokenCall, findTokenCall, revokeTokenCall, tokensCall } from "./team/tokens.ts";

export const KNOWLEDGE_CALLS = [
  // The database as a whole
  identifyCall,
  schemaCall,
  migrateCall,
  verifyCall,
  // Projects
  findProjectCall,
  projectsCall,
  projectNamesCall,
  placeProjectCall,
  linkProjectCall,
  // Sync with a board
  joinCall,
  pushCall,
  pullCall,
  copyCall,
  upgradeCall,
  // Failures and fixes
  failureCall,
  failuresCall,
  setLinkCall,
  fixesCall,
  awaitingReviewCall,
  // Search
  lookUpCall,
  similarCall,
  // Statistics
  statsCall,
  trendCall,
  elsewhereCall,
  unfixedCall,
  // Deletion and audit
  forgetCall,
  retentionCall,
  setRetentionCall,
  prunableCall,
  pruneCall,
  auditCall,
  // Backups
  dumpCall,
  absorbCall,
  // The service's tokens
  createTokenCall,
  revokeTokenCall,
  tokensCall,
  findTokenCall,
  // Cases and packages
  casesCall,
  reviewCaseCall,
  packagesCall,
  setPackageCall,
  // The library's index
  libraryOpenCall,
  libraryPutCall,
  libraryFindCall,
  libraryReadCall,
  libraryNearestCall,
  libraryUnembeddedCall,
  libraryEmbedCall,
  libraryTidyCall,
  libraryReturnedCall,
  libraryJudgeCall,
] as const;

export const KNOWLEDGE_METHODS = KNOWLEDGE_CALLS.map(({ name }) => name);

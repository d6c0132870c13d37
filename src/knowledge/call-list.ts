// Every call of the knowledge base. To add one, write a `defineCall` beside its SQL and list it here. This
// file loads all SQL and schemas, so a client of the daemon or the service may import only types from it.

import { auditCall } from "./audit-log.ts";
import { dumpCall } from "./backup/dump.ts";
import { restoreRecordsCall } from "./backup/restore-records.ts";
import { casesCall, reviewCaseCall } from "./cases/cases.ts";
import { packagesCall, setPackageCall } from "./cases/packages.ts";
import { forgetCall } from "./deletion/forget.ts";
import { forgetTasksCall } from "./deletion/forget-tasks.ts";
import { prunableCall, pruneCall, retentionCall, setRetentionCall } from "./deletion/retention.ts";
import { failureCall, failuresCall } from "./failures/failures.ts";
import { findFailuresCall } from "./failures/find.ts";
import { setLinkCall } from "./failures/links.ts";
import { awaitingReviewCall, fixesCall } from "./fixes/fixes.ts";
import { libraryJudgeCall, libraryReturnedCall } from "./library/counts.ts";
import { libraryFindCall, libraryReadCall, libraryTermsCall } from "./library/find.ts";
import { libraryOutlineCall, libraryTitlesCall } from "./library/outlines.ts";
import { libraryOpenCall, libraryPutCall } from "./library/put.ts";
import {
  libraryEmbedCall,
  libraryNearestCall,
  libraryTidyCall,
  libraryUnembeddedCall,
} from "./library/vectors.ts";
import { projectsByFolderCall } from "./projects/folders.ts";
import {
  findProjectCall,
  linkProjectCall,
  placeProjectCall,
  projectNamesCall,
  projectsCall,
} from "./projects/projects.ts";
import { identifyCall, migrateCall, schemaCall, verifyCall } from "./schema/calls.ts";
import { lookUpCall } from "./search/look-up.ts";
import { similarCall } from "./search/similar.ts";
import { statsCall, trendCall } from "./stats/stats.ts";
import { elsewhereCall, unfixedCall } from "./stats/team.ts";
import { awaitChangeCall } from "./sync/await-change.ts";
import { joinCall } from "./sync/join.ts";
import { copyCall, pullCall } from "./sync/pull.ts";
import { pushCall } from "./sync/push.ts";
import { exchangeTasksCall, serviceStartedCall } from "./tasks/exchange.ts";
import { createTokenCall, findTokenCall, revokeTokenCall, tokensCall } from "./tokens.ts";
import { upgradeCall } from "./upgrade/stored-fingerprints.ts";

export const KNOWLEDGE_CALLS = [
  // The database as a whole
  identifyCall,
  schemaCall,
  migrateCall,
  verifyCall,
  // Projects
  findProjectCall,
  projectsByFolderCall,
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
  awaitChangeCall,
  // Shared tasks
  exchangeTasksCall,
  serviceStartedCall,
  // Failures and fixes
  failureCall,
  failuresCall,
  findFailuresCall,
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
  forgetTasksCall,
  retentionCall,
  setRetentionCall,
  prunableCall,
  pruneCall,
  auditCall,
  // Backups
  dumpCall,
  restoreRecordsCall,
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
  libraryTermsCall,
  libraryReadCall,
  libraryOutlineCall,
  libraryTitlesCall,
  libraryNearestCall,
  libraryUnembeddedCall,
  libraryEmbedCall,
  libraryTidyCall,
  libraryReturnedCall,
  libraryJudgeCall,
] as const;

export const KNOWLEDGE_METHODS = KNOWLEDGE_CALLS.map(({ name }) => name);

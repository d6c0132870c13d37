// Looks up the fix, failure or project that a caller has named, and throws an error with a next step if there
// is none. Fixes and occurrences are sought on the board first, so those need no knowledge base.

import { WaysignError } from "../../core/errors.ts";
import { normaliseOrigin } from "../../core/git/origin.ts";
import type { Context } from "../../core/operations/context.ts";
import { listed } from "../../core/text/text.ts";
import type { KnowledgeContext, ProjectKnowledge } from "../../knowledge/context.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";
import type { FailureDetail } from "../../knowledge/model/failures.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import type { Project } from "../../knowledge/model/sync.ts";
import { noneIfUnknownCall } from "../../knowledge/remote/older-service.ts";
import { failureOnBoard } from "../board-copy/failures/failures.ts";
import { fixById, fixesFor } from "../board-copy/fixes/fix-copy.ts";

export async function findFix(context: KnowledgeContext, id: string): Promise<Fix> {
  if (!fixById(context.board, id)) await context.synced([id]);
  const fix = fixById(context.board, id);
  if (fix) return fix;
  throw new WaysignError("not_found", {
    message: "There is no fix with that id in this project.",
    next: "See the fixes and their ids with `waysign list --kind fix`.",
  });
}

export async function findOccurrence(context: KnowledgeContext, fingerprint: string): Promise<Occurrence> {
  const { board } = context;
  const here = failureOnBoard(board, fingerprint);
  if (here) return here.sighting;
  const fixed = fixesFor(board, fingerprint).find(
    ({ sighting: occurrence }) => occurrence.failure.fingerprint === fingerprint,
  );
  // Drop the command, which came from another machine. Copied into a fix made here, it would escape `forget
  // --host` for that machine.
  return { ...(fixed?.sighting ?? (await occurrenceInKnowledge(context, fingerprint))), command: null };
}

async function occurrenceInKnowledge(context: KnowledgeContext, fingerprint: string): Promise<Occurrence> {
  const { knowledge, projectId } = await context.synced([fingerprint]);
  return (await findFailure(context, knowledge, projectId, fingerprint)).sighting;
}

export async function findFailure(
  context: Context,
  knowledge: Knowledge,
  projectId: string,
  fingerprint: string,
): Promise<FailureDetail> {
  const detail = await knowledge.failure({ projectId, fingerprint });
  if (detail) return detail;
  throw noSuchFailure(context, fingerprint);
}

export function noSuchFailure({ board, workspace }: Context, fingerprint: string): WaysignError {
  const next = workspace.caller.isRemote
    ? "Send the packet's `capture` to `record` first."
    : "See the failures with `waysign list`.";
  const isPending = failureOnBoard(board, fingerprint)?.recorded === false;
  return new WaysignError("not_found", {
    message: `There is no recorded failure ${fingerprint} in this project.`,
    next: isPending ? "Recall has offered it, and `waysign fix` records it with its fix." : next,
  });
}

export async function findProject(knowledge: Knowledge, name: string): Promise<Project> {
  const project =
    (await knowledge.findProject({ name: normaliseOrigin(name) ?? name })) ??
    (await knowledge.findProject({ name })) ??
    (await projectInFolder(knowledge, name));
  if (project) return project;
  throw new WaysignError("unknown_project", {
    message: "The knowledge base has no project of that name.",
    next: "Use the name that `waysign status` shows in that project, after a `waysign sync` there.",
  });
}

async function projectInFolder(knowledge: Knowledge, folder: string): Promise<Project | undefined> {
  const projects = await knowledge.projectsByFolder({ folder }).catch(noneIfUnknownCall);
  if (projects.length <= 1) return projects[0];
  throw new WaysignError("unknown_project", {
    message: `Several projects have a folder of that name: ${listed(projects.map(({ name }) => name))}.`,
    next: "Name one of these. In its folder, `waysign status --json` shows which it is.",
  });
}

/** Syncs, and returns the knowledge base with the id of the named project, or of the caller's own. */
export async function inProject(
  context: KnowledgeContext,
  name: string | undefined,
): Promise<ProjectKnowledge> {
  context.heartbeatIfRegistered();
  const own = await context.synced();
  return name === undefined ? own : { ...own, projectId: (await findProject(own.knowledge, name)).id };
}

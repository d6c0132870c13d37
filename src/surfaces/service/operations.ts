// The operations that the service offers under /api. Each answers with what its command prints for --json.

import * as z from "zod/mini";
import { WaysignError } from "../../core/errors.ts";
import { AGENT_NAME_CHARS_MAX, PROJECT_NAME_CHARS_MAX } from "../../core/limits.ts";
import { text } from "../../core/operations/fields.ts";
import { type InputSchema, type Operation, parseInput } from "../../core/operations/operation.ts";
import { forget } from "../../fixes/cleanup/forget.ts";
import { audit } from "../../fixes/operations/audit.ts";
import { feedback, fix } from "../../fixes/operations/fix-and-feedback.ts";
import { link } from "../../fixes/operations/links.ts";
import { findProject } from "../../fixes/operations/lookup.ts";
import { record } from "../../fixes/operations/record.ts";
import { approve, reject, review } from "../../fixes/operations/review.ts";
import { list, show } from "../../fixes/operations/show-and-list.ts";
import { stats } from "../../fixes/operations/stats.ts";
import { trend } from "../../fixes/operations/trend.ts";
import { libraryCapture } from "../../guides/library/operations/conversations.ts";
import { libraryFeedback, libraryShow } from "../../guides/library/operations/show-and-feedback.ts";
import { playbookCases } from "../../guides/playbooks/operations/lookups.ts";
import { outOfScope } from "../../knowledge/calls/token-scope.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { type Access, requireAccess } from "../../knowledge/model/access.ts";
import { ask } from "../../recall/operations/ask.ts";
import { explain } from "../../recall/operations/explain.ts";
import { recall } from "../../recall/operations/recall.ts";
import { search } from "../../recall/operations/search.ts";
import { RequestContext, type ServiceRequest } from "./request-context.ts";

export interface ServiceOperation {
  operation: Operation<InputSchema, unknown, KnowledgeContext>;
  needs: Access;
}

const withAccess = (needs: Access, ...operations: ServiceOperation["operation"][]): ServiceOperation[] =>
  operations.map((operation) => ({ operation, needs }));

export const SERVICE_OPERATIONS: ServiceOperation[] = [
  ...withAccess(
    "read",
    recall,
    search,
    explain,
    show,
    list,
    stats,
    trend,
    review,
    audit,
    ask,
    libraryShow,
    playbookCases,
  ),
  ...withAccess("write", record, fix, feedback, libraryFeedback, libraryCapture),
  ...withAccess("admin", approve, reject, link, forget),
];

/** The fields that every request may have, beside those of its operation. */
export const commonFields = z.object({
  project: z.optional(text("The project's name (default: the service's own)", PROJECT_NAME_CHARS_MAX)),
  as: z.optional(text("The calling agent's name (default: the token's)", AGENT_NAME_CHARS_MAX)),
});

const HELP = "See /openapi.json.";

export const routeOf = ({ operation }: ServiceOperation): string =>
  `/api/${operation.name.replace(" ", "/")}`;

export async function runOperation(
  { operation, needs }: ServiceOperation,
  request: ServiceRequest,
  body: unknown,
): Promise<unknown> {
  requireAccess(request.token.access, needs);
  const { project, as } = parseInput({ name: operation.name, input: commonFields }, body, HELP);
  const input = parseInput(operation, body, HELP);
  const projectId = await projectOf(request, project);
  const workspace = request.service.workspace.forRemoteCaller(as);
  try {
    const context = new RequestContext(workspace, request, projectId);
    return context.withWarnings(await operation.run(context, input));
  } finally {
    workspace.close();
  }
}

async function projectOf(
  { knowledge, token, ownProjectId }: ServiceRequest,
  name: string | undefined,
): Promise<string> {
  if (name === undefined && ownProjectId) return ownProjectId;
  if (name === undefined) {
    throw new WaysignError("bad_input", {
      message: "This service was started outside a repository, so it has no project of its own.",
      next: "Name one in the field `project`.",
    });
  }
  try {
    return (await findProject(knowledge, name)).id;
  } catch (error) {
    // A token that is limited to some projects must not learn which other projects exist.
    const isHidden =
      error instanceof WaysignError && error.code === "unknown_project" && token.projects.length > 0;
    throw isHidden ? outOfScope("This token is for no project of that name.") : error;
  }
}

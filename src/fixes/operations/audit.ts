import * as z from "zod/mini";
import { defineOperation } from "../../core/operations/operation.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { LIST_ROWS_DEFAULT } from "../limits.ts";
import { inProject } from "./lookup.ts";
import { allProjects, project, rowLimit, rowOffset } from "./shared-fields.ts";

export const audit = defineOperation({
  name: "audit",
  summary: "See who approved, edited, deleted or restored what.",
  input: z.object({ limit: rowLimit, offset: rowOffset, project, all_projects: allProjects }),
  async run(context: KnowledgeContext, { limit = LIST_ROWS_DEFAULT, offset, ...scope }) {
    const { knowledge, projectId } = await inProject(context, scope.project);
    const scopeIds = scope.all_projects ? null : [projectId, GLOBAL_SCOPE];
    const entries = await knowledge.audit({ scopeIds, limit: limit + 1, offset });
    return { entries: entries.slice(0, limit), more: entries.length > limit };
  },
});

import * as z from "zod/mini";
import { outboxCounts } from "../../../coord/outbox.ts";
import { WaysignError } from "../../core/errors.ts";
import { PROJECT_NAME_CHARS_MAX } from "../../core/limits.ts";
import { flag, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { isGeneratedName } from "../../core/workspace/project-names.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { prepareMove } from "../sync/prepare-move.ts";
import { sync as syncBoard } from "../sync/sync.ts";
import { findProject } from "./lookup.ts";

export const syncFixes = defineOperation({
  name: "sync",
  summary: "Send the outbox and fetch fixes now.",
  input: z.object({}),
  async run(context: KnowledgeContext) {
    context.heartbeatIfRegistered();
    const connection = await context.connection();
    await prepareMove(context, connection.address);
    const options = { mayMove: true, progress: context.report.progress };
    const { project, pushed, pulled, movedFrom, warnings } = await syncBoard(
      context.workspace,
      connection,
      options,
    );
    const { pending, setAside } = outboxCounts(context.board);
    return {
      pushed,
      pulled,
      pending,
      set_aside: setAside,
      project: project.name,
      knowledge_base: connection.address,
      moved_from: movedFrom,
      warnings,
    };
  },
});

export const projectLink = defineOperation({
  name: "project link",
  summary: "Join this project to another whose history is unrelated.",
  input: z.object({
    name: text("The other project's name", PROJECT_NAME_CHARS_MAX),
    yes: flag("Confirm: this is a person's act, and cannot be undone"),
  }),
  async run(context: KnowledgeContext, { name, yes }) {
    if (!yes) {
      throw new WaysignError("bad_input", {
        message:
          "Linking merges two projects' failures, fixes and shared tasks for good, so a person must confirm it.",
        next: "Nothing changed. If you are an agent, ask your user. A person adds --yes.",
      });
    }
    const { knowledge, projectId } = await context.synced();
    const into = await findProject(knowledge, name);
    const project = await knowledge.linkProject({ projectId, intoId: into.id, actor: context.actor });
    await context.synced();
    return { project: project.name, project_title: isGeneratedName(project.name) ? name : project.name };
  },
});

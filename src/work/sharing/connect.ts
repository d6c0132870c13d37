// Connects a board's client to its project's list in the team's knowledge base.
import type { Renumbering } from "../../../coord/sharing/incoming.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { WaysignError } from "../../core/errors.ts";
import type { Reporter } from "../../core/operations/context.ts";
import { senderOf } from "../../core/workspace/caller/sender.ts";
import { addressOf, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { KnowledgeConnection } from "../../knowledge/connect.ts";
import { syncState } from "../../knowledge/sync-state.ts";
import { ListClient } from "./client.ts";
import { RENUMBERINGS_SHOWN_MAX } from "./limits.ts";

export function listClient(
  workspace: Workspace,
  connect: () => Promise<KnowledgeConnection>,
  { progress, warn }: Reporter,
): ListClient {
  const { board } = workspace;
  return new ListClient({
    board,
    machine: senderOf(workspace).machine,
    progress,
    onRenumbered: (renumberings) => warn(describeRenumberings(renumberings)),
    async send(request) {
      const knownId = boundProjectId(workspace);
      const connection = await connect();
      const sendTo = (projectId: string) => connection.knowledge.exchangeTasks({ ...request, projectId });
      try {
        return await sendTo(knownId ?? (await bindToProject(workspace, connection)));
      } catch (error) {
        if (!(error instanceof WaysignError && error.code === "unknown_project" && knownId)) throw error;
        // The project has been merged into another, or the knowledge base has been replaced.
        return sendTo(await bindToProject(workspace, connection));
      }
    },
  });
}

/** Throws if the caller's settings name another knowledge base than the board's. */
function boundProjectId(workspace: Workspace): string | undefined {
  const location = knowledgeLocationOf(workspace);
  const [bound, named] = [syncState.read(workspace.board), addressOf(workspace, location)];
  if (location.kind !== "embedded") return bound?.address === named ? bound.projectId : undefined;
  throw new WaysignError("bound_elsewhere", {
    message: `This board shares its tasks with a team${bound ? ` at ${bound.address}` : ""}, but the settings here name no server or service.`,
    next: "Check `waysign config`. `waysign team join` saves the address for every caller, and `tasks.shared: false` ends the sharing.",
  });
}

async function bindToProject(workspace: Workspace, connection: KnowledgeConnection): Promise<string> {
  const { bind } = await import("../../fixes/sync/binding.ts");
  return (await bind(workspace, connection, false)).joined.project.id;
}

function describeRenumberings(renumberings: readonly Renumbering[]): string {
  const shown = renumberings
    .slice(0, RENUMBERINGS_SHOWN_MAX)
    .map(({ task, formerNumber }) => `${taskLabel(formerNumber)} is now ${taskLabel(task.number)}`);
  const more = renumberings.length - shown.length;
  return `The team's list had other tasks under this board's numbers. All are kept: ${shown.join(", ")}${more > 0 ? `, and ${more} more have moved` : ""}.`;
}

import { BoardFault } from "../../coord/fault.ts";
import { senderOf } from "../core/workspace/caller/sender.ts";
import { knowledgeLocationOf } from "../core/workspace/knowledge-location.ts";
import { KnowledgeContext, type ProjectKnowledge } from "../knowledge/context.ts";
import { wakeDaemon, wakeRadar } from "../knowledge/daemon/wake.ts";
import { type Actor, lacksAccess } from "../knowledge/model/access.ts";
import { syncState } from "../knowledge/sync-state.ts";

/** An operation's context for a caller on this machine, who works on a real board: the CLI, MCP and the page. */
export class LocalContext extends KnowledgeContext {
  #needsOwnToken = false;

  get actor(): Actor {
    return { ...senderOf(this.workspace), agent: this.agent.name };
  }

  async synced(): Promise<ProjectKnowledge> {
    const { sync } = await import("../fixes/sync/sync.ts");
    const connection = await this.connection();
    const caller = { knowledge: connection.knowledge, machineId: senderOf(this.workspace).machineId };
    try {
      const { project, warnings } = await sync(this.workspace, connection, {
        progress: this.report.progress,
      });
      for (const warning of warnings) this.warn(warning);
      return { ...caller, projectId: project.id };
    } catch (error) {
      const isReadOnly = error instanceof BoardFault && error.allowsReads;
      const projectId = isReadOnly && syncState.read(this.board)?.projectId;
      if (!projectId) throw error;
      this.warn("The board cannot be written, so its unsent events are missing from this answer.");
      return { ...caller, projectId };
    }
  }

  async sendEvents(): Promise<{ duplicates: number }> {
    // The daemon may hold a token with fewer rights than this caller's, so an admin's events are sent from here.
    if (this.#needsOwnToken) await this.synced();
    else wakeDaemon(this.workspace);
    return { duplicates: 0 };
  }

  async requireAdmin(): Promise<void> {
    if (knowledgeLocationOf(this.workspace).kind !== "service") return;
    const { access } = await (await this.knowledge()).identify({});
    if (access !== "admin") throw lacksAccess("admin");
    this.#needsOwnToken = true;
  }

  /** The library is the caller's own, so every namespace is open. */
  requireNamespace(): void {}

  override delivered(): void {
    super.delivered();
    if (this.hasActed) wakeRadar(this.workspace);
  }
}

import type { Agent } from "../../coord/agents/agent.ts";
import type { Board } from "../../coord/board.ts";
import { isSharing } from "../../coord/membership.ts";
import { BoardFault, ifWritable, ignoreBoardFault } from "../../coord/sqlite/fault.ts";
import { isCi } from "../core/system/ci.ts";
import { identify } from "../core/workspace/caller/identity.ts";
import { senderOf } from "../core/workspace/caller/sender.ts";
import { knowledgeLocationOf } from "../core/workspace/knowledge-location.ts";
import { KnowledgeContext, type ProjectKnowledge } from "../knowledge/context.ts";
import { wakeDaemon, wakeFollower, wakeRadar } from "../knowledge/daemon/wake.ts";
import { type Actor, lacksAccess } from "../knowledge/model/access.ts";
import { syncState } from "../knowledge/sync-state.ts";
import { applySetting } from "../work/sharing/setting.ts";

/** An operation's context for a caller on this machine, who works on a real board: the CLI, MCP and the page. */
export class LocalContext extends KnowledgeContext {
  #needsOwnToken = false;
  #hasAppliedSetting = false;

  override get board(): Board {
    const { board } = this.workspace;
    if (!this.#hasAppliedSetting) ifWritable(() => applySetting(this));
    this.#hasAppliedSetting = true;
    return board;
  }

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

  override async finish(): Promise<void> {
    try {
      if (!this.workspace.isBoardOpen || !isSharing(this.workspace.board)) return;
      const { reportToList, warnOfClaims } = await import("../work/sharing/end-of-call.ts");
      await reportToList(this);
      const agent = this.showsMail ? undefined : this.knownAgent();
      if (agent) warnOfClaims(this, agent);
    } catch (error) {
      // The operation itself has succeeded.
      ignoreBoardFault(error);
    }
  }

  /** A caller that has only read, and is known only by its worktree, may be a person who looks on. */
  protected knownAgent(): Agent | undefined {
    if (this.hasActed) return this.agent;
    const { agent, by } = identify(this.workspace);
    return by === "worktree" ? undefined : agent;
  }

  override delivered(): void {
    super.delivered();
    if (!this.hasActed) return;
    wakeRadar(this.workspace);
    // A CI job should leave no process behind, and its commands renew the lease themselves.
    if (!isCi(this.workspace.caller.env)) wakeFollower(this.workspace);
  }
}

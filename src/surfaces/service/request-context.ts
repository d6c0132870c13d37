// The context in which the service runs an operation for one request. Operations expect a board, so it gets a
// temporary one in memory. That fetches only the fixes that the operation asks about, and its events are
// pushed to the knowledge base before the response.

import type { Agent } from "../../../coord/agents/agent.ts";
import { addAgent } from "../../../coord/agents/heartbeat.ts";
import { lastPosition, markSent, unsentEvents } from "../../../coord/outbox.ts";
import { WaysignError } from "../../core/errors.ts";
import { derivedId } from "../../core/hash.ts";
import { SILENT } from "../../core/operations/context.ts";
import { statedName } from "../../core/workspace/caller/agent-name.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { storeLinks } from "../../fixes/board-copy/failures/links.ts";
import { storePreexisting } from "../../fixes/board-copy/failures/preexisting.ts";
import { storeRetries } from "../../fixes/board-copy/failures/retries.ts";
import { forgetChangeNumbers, storePulled } from "../../fixes/board-copy/fixes/fix-copy.ts";
import { requireNamespace } from "../../knowledge/calls/token-scope.ts";
import { type HostingService, KnowledgeContext, type ProjectKnowledge } from "../../knowledge/context.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { PUSH_EVENTS_MAX } from "../../knowledge/limits.ts";
import { type Actor, requireAccess, type Token } from "../../knowledge/model/access.ts";
import { syncState } from "../../knowledge/sync-state.ts";

const HOST = "http";
const ID = /^[\w-]{1,70}$/;

export interface ServiceRequest {
  service: HostingService;
  /** The knowledge base with the token's rights. */
  knowledge: Knowledge;
  token: Token;
  ownProjectId: string | undefined;
}

export class RequestContext extends KnowledgeContext {
  override readonly service: HostingService;
  readonly #project: ProjectKnowledge;
  readonly #token: Token;
  readonly #agent: Agent;

  constructor(workspace: Workspace, { service, knowledge, token }: ServiceRequest, projectId: string) {
    super(workspace, SILENT);
    const name = statedName(workspace) ?? token.name;
    const idOf = (...parts: string[]): string => derivedId(20, token.name, token.createdAt, ...parts);
    this.#token = token;
    this.service = service;
    this.#project = { knowledge, projectId, machineId: idOf() };
    // The agent has the same id in every request and on every instance, so that it gets only one vote.
    this.#agent = addAgent(this.board, name, { worktree: null, branch: null, host: HOST }, idOf(name));
    const unbound = {
      boardId: HOST,
      baseId: "",
      address: "",
      sentPosition: 0,
      cursors: { project: 0, global: 0 },
    };
    syncState.write(this.board, { ...unbound, projectId });
  }

  override get agent(): Agent {
    return this.#agent;
  }

  override get actor(): Actor {
    return { agent: this.#agent.name, machine: this.#token.name, machineId: this.#project.machineId };
  }

  override heartbeatIfRegistered(): void {}

  override async requireAdmin(): Promise<void> {
    requireAccess(this.#token.access, "admin");
  }

  override async knowledge(): Promise<Knowledge> {
    return this.#project.knowledge;
  }

  override requireNamespace(namespace: string): void {
    requireNamespace(this.#token, namespace);
  }

  override async synced(about: readonly string[] = []): Promise<ProjectKnowledge> {
    await this.sendEvents(about);
    return this.#project;
  }

  override async sendEvents(about: readonly string[] = []): Promise<{ duplicates: number }> {
    const duplicates = await this.#flush();
    if (about.length > 0) await this.#fetch(about.filter((key) => ID.test(key)));
    return { duplicates };
  }

  async #flush(): Promise<number> {
    const { board, actor: sender } = this;
    const { knowledge, projectId } = this.#project;
    const range = { upTo: lastPosition(board), limit: PUSH_EVENTS_MAX };
    let duplicates = 0;
    for (let queued = unsentEvents(board, range); queued.length > 0; queued = unsentEvents(board, range)) {
      // Position 0 tells the knowledge base not to record this temporary board's progress.
      const events = queued.map((event) => ({ ...event, position: 0 }));
      const pushed = await knowledge.push({ boardId: HOST, projectId, events, sender });
      const [refused] = pushed.refusals;
      if (refused)
        throw new WaysignError("bad_input", {
          message: `It was refused: ${refused.reason}.`,
          next: "See /openapi.json.",
        });
      duplicates += pushed.duplicates;
      markSent(board, queued.at(-1)?.position ?? 0, []);
    }
    return duplicates;
  }

  async #fetch(keys: string[]): Promise<void> {
    const { board } = this;
    const {
      changes,
      links,
      flaky,
      preexisting = [],
    } = await this.#project.knowledge.copy({
      projectId: this.#project.projectId,
      keys,
    });
    forgetChangeNumbers(board);
    storePulled(board, { changes, seenPosition: lastPosition(board) });
    storeLinks(board, HOST, 0, links);
    storeRetries(board, flaky);
    storePreexisting(board, preexisting);
  }
}

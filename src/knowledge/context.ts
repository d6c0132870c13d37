import { lastPosition } from "../../coord/outbox.ts";
import { WaysignError } from "../core/errors.ts";
import { Context } from "../core/operations/context.ts";
import type { Workspace } from "../core/workspace/workspace.ts";
import type { OpenConnection } from "./connect.ts";
import type { Knowledge } from "./knowledge.ts";
import type { Actor } from "./upkeep.ts";

/** The knowledge base, and the caller's project and machine in it. */
export interface ProjectKnowledge {
  knowledge: Knowledge;
  projectId: string;
  machineId: string;
}

/** The service that runs an operation for a remote caller. */
export interface HostingService {
  workspace: Workspace;
  /** With all rights, where the caller has only those of its token. */
  knowledge: Knowledge;
}

/**
 * The context of an operation that uses the knowledge base. `LocalContext` serves callers on this machine,
 * and `RequestContext` those who call the service over HTTP.
 */
export abstract class KnowledgeContext extends Context {
  /** Undefined for a caller on this machine. */
  readonly service: HostingService | undefined;
  readonly #open: OpenConnection[] = [];
  #connection: OpenConnection | undefined;

  /** The caller, as the audit log names it. */
  abstract get actor(): Actor;

  /**
   * The knowledge base after a sync, so that a read sees the caller's own writes. `about` lists the fingerprints
   * and fix ids that the operation will look for on the board: a request's board starts empty, and fetches only those.
   */
  abstract synced(about?: readonly string[]): Promise<ProjectKnowledge>;

  /** Makes sure that the events just written go on to the knowledge base. Counts those known to be there already. */
  abstract sendEvents(about?: readonly string[]): Promise<{ duplicates: number }>;

  /** Call it before writing a person's act to the board, since a service would refuse that event only later. */
  abstract requireAdmin(): Promise<void>;

  /** Call it before writing to a namespace of the library's folder. */
  abstract requireNamespace(namespace: string): void;

  /** The knowledge base with the caller's rights, without a sync. */
  async knowledge(): Promise<Knowledge> {
    return (await this.connection()).knowledge;
  }

  async connection(): Promise<OpenConnection> {
    const { connect } = await import("./connect.ts");
    this.#connection ??= await this.keptOpen(connect(this.workspace, this.report.progress));
    return this.#connection;
  }

  /** Closes the connection when this context is closed. */
  async keptOpen(connecting: Promise<OpenConnection>): Promise<OpenConnection> {
    const connection = await connecting;
    this.#open.push(connection);
    return connection;
  }

  /** For work on all projects. It sees the caller's own writes, but a board that belongs to another knowledge base does not stop it. */
  async allProjects(): Promise<Knowledge> {
    const hasWritten = this.workspace.repository !== undefined || lastPosition(this.board) > 0;
    try {
      if (hasWritten) await this.synced();
    } catch (error) {
      if (!(error instanceof WaysignError && error.code === "bound_elsewhere")) throw error;
      this.warn(`${error.message} ${error.next}`);
    }
    return this.knowledge();
  }

  override async close(): Promise<void> {
    await super.close();
    await Promise.all(this.#open.map(({ knowledge }) => knowledge.close()));
  }
}

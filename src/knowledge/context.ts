import { lastPosition } from "../../coord/outbox.ts";
import { WaysignError } from "../core/errors.ts";
import { Context } from "../core/operations/context.ts";
import type { Workspace } from "../core/workspace/workspace.ts";
import type { OpenConnection } from "./connect.ts";
import type { Knowledge } from "./knowledge.ts";
import type { Actor } from "./model/access.ts";

/** The knowledge base, and the caller's project and machine in it. */
export interface ProjectKnowledge {
  knowledge: Knowledge;
  projectId: string;
  machineId: string;
}

/** For work that a write can do without. Gives undefined if the knowledge base cannot be used just now. */
export async function ifReachable<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof WaysignError) return undefined;
    throw error;
  }
}

/** The service that runs an operation for a remote caller. */
export interface HostingService {
  workspace: Workspace;
  /** This has all rights, whereas the context's own `knowledge()` has only those of the caller's token. */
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
   * The knowledge base after a sync, so that a read sees the caller's own writes. `about` lists the
   * fingerprints and fix ids that the operation will look for on the board: a request's board starts empty,
   * and fetches only those.
   */
  abstract synced(about?: readonly string[]): Promise<ProjectKnowledge>;

  /**
   * Makes sure that the events just written to the board go on to the knowledge base, and counts those that
   * it is known to have already.
   */
  abstract sendEvents(about?: readonly string[]): Promise<{ duplicates: number }>;

  /**
   * Throws unless the caller has admin access. Call it before writing an admin's action to the board, because
   * a service would refuse that event only at the next sync.
   */
  abstract requireAdmin(): Promise<void>;

  /** Throws unless the caller may use this namespace. Call it before writing to the library's folder. */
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

  /**
   * The knowledge base for an operation on all projects, such as a backup. It syncs first, so that the
   * caller's own writes are included. If the board is bound to another knowledge base, it only warns.
   */
  async syncForAllProjects(): Promise<Knowledge> {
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

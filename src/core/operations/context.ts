import type { Agent } from "../../../coord/agents/agent.ts";
import { checkIn } from "../../../coord/agents/check-in.ts";
import type { Board } from "../../../coord/board.ts";
import { BoardFault, ifWritable } from "../../../coord/fault.ts";
import { lastPosition } from "../../../coord/outbox.ts";
import type { LibraryAccess } from "../../guides/library/search/access.ts";
import type { OpenConnection } from "../../knowledge/connect.ts";
import { wakeDaemon, wakeRadar } from "../../knowledge/daemon/wake.ts";
import type { Knowledge, Reach } from "../../knowledge/knowledge.ts";
import { syncState } from "../../knowledge/sync-state.ts";
import { lacksAccess } from "../../knowledge/team/access.ts";
import type { Actor } from "../../knowledge/upkeep.ts";
import { WaysignError } from "../errors.ts";
import type { Progress } from "../terminal/progress.ts";
import { baseOf } from "../workspace/base.ts";
import { callingAgent, identify, whereabouts } from "../workspace/caller/identity.ts";
import { senderOf } from "../workspace/caller/sender.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Reporter {
  progress: Progress;
  warn(message: string): void;
  /** Undefined where no person is there to ask. */
  confirm?(question: string, subject: string): Promise<boolean | undefined>;
}

export const SILENT: Reporter = { progress: () => {}, warn: () => {} };

/** What an operation works with. Nothing is opened, registered or connected until it is asked for. */
export class Context {
  readonly workspace: Workspace;
  readonly report: Reporter;
  readonly warnings: string[] = [];
  readonly #afterDelivery: (() => void)[] = [];
  readonly #open: OpenConnection[] = [];
  #agent: Agent | undefined;
  #connection: OpenConnection | undefined;
  #needsOwnToken = false;

  constructor(workspace: Workspace, report: Reporter) {
    this.workspace = workspace;
    this.report = report;
  }

  get board(): Board {
    return this.workspace.board;
  }

  /** The caller, registered if it is new. */
  get agent(): Agent {
    this.#agent ??= callingAgent(this.workspace);
    return this.#agent;
  }

  /** The caller, as the audit log names it. */
  get actor(): Actor {
    return { ...senderOf(this.workspace), agent: this.agent.name };
  }

  /** As `agent`, but one that is registered already can do without its heartbeat. */
  agentEvenIfReadOnly(): Agent {
    try {
      return this.agent;
    } catch (error) {
      const known = error instanceof BoardFault && identify(this.workspace).agent;
      if (!known) throw error;
      return known;
    }
  }

  /** Something beside the result that the caller should know. */
  warn(message: string): void {
    if (this.warnings.includes(message)) return;
    this.warnings.push(message);
    this.report.warn(message);
  }

  /** Any result may carry `warnings`, which people read on standard error. */
  withWarnings(result: unknown): unknown {
    const own = (result as { warnings?: string[] }).warnings ?? [];
    return this.warnings.length === 0
      ? result
      : { ...(result as object), warnings: [...own, ...this.warnings] };
  }

  /** For a person's act that was not confirmed beforehand. */
  async askPerson(question: string, subject: string): Promise<void> {
    const answer = await this.report.confirm?.(question, subject);
    if (answer) return;
    throw new WaysignError("bad_input", {
      message:
        answer === undefined
          ? "This is a person's act, and no terminal is there to ask on."
          : "It was not confirmed.",
      next:
        answer === undefined
          ? "Nothing changed. If you are an agent, ask your user. A person adds --yes."
          : "Nothing changed.",
    });
  }

  /** Before a person's act is written to the board, from where a service would only refuse it later. */
  async requireAdmin(): Promise<void> {
    if (baseOf(this.workspace).kind !== "service") return;
    const { access } = await (await this.connection()).knowledge.identify({});
    if (access !== "admin") throw lacksAccess("admin");
    this.#needsOwnToken = true;
  }

  /** Sees to it that what was written goes on to the knowledge base. Returns how much of it is known to be a repeat. */
  async handOver(_about: readonly string[] = []): Promise<{ duplicates: number }> {
    if (this.#needsOwnToken) await this.synced();
    else wakeDaemon(this.workspace);
    return { duplicates: 0 };
  }

  /** For what must not happen unless the caller has really got the result. */
  afterDelivery(write: () => void): void {
    this.#afterDelivery.push(write);
  }

  /** The surface calls this once the result has been written out. */
  delivered(): void {
    for (const write of this.#afterDelivery) ifWritable(write);
    if (this.#agent) wakeRadar(this.workspace);
  }

  /**
   * For a call that only reads: a heartbeat for an agent that exists, and no new agent. A person who
   * looks on from an agent's worktree must not keep that agent alive, hence `unlessByWorktree`.
   */
  noteReader({ unlessByWorktree = false } = {}): void {
    const { agent, by } = identify(this.workspace);
    if (!agent || (unlessByWorktree && by === "worktree")) return;
    ifWritable(() => checkIn(this.board, agent, whereabouts(this.workspace)));
  }

  async connection(): Promise<OpenConnection> {
    const { connect } = await import("../../knowledge/connect.ts");
    this.#connection ??= await this.keptOpen(connect(this.workspace, this.report.progress));
    return this.#connection;
  }

  async library(): Promise<LibraryAccess> {
    const { Library } = await import("../../guides/library/library.ts");
    const connection = await this.connection();
    const { progress } = this.report;
    return {
      library: new Library(this.workspace),
      connection,
      index: connection.knowledge,
      isRemote: false,
      progress,
    };
  }

  /** Before a write to the library's folder. Its owner may write to all of it. */
  requireNamespace(_namespace: string): void {}

  /** It is closed with this context. */
  async keptOpen(connecting: Promise<OpenConnection>): Promise<OpenConnection> {
    const connection = await connecting;
    this.#open.push(connection);
    return connection;
  }

  /** The knowledge base after a sync, so that a read sees the caller's own writes. `_about` is all that the caller will look for on the board. */
  async synced(_about: readonly string[] = []): Promise<Reach> {
    const { sync } = await import("../../fixes/sync/sync.ts");
    const connection = await this.connection();
    const reach = { knowledge: connection.knowledge, machineId: senderOf(this.workspace).machineId };
    try {
      const { project, warnings } = await sync(this.workspace, connection, {
        progress: this.report.progress,
      });
      for (const warning of warnings) this.warn(warning);
      return { ...reach, projectId: project.id };
    } catch (error) {
      const isReadOnly = error instanceof BoardFault && error.allowsReads;
      const projectId = isReadOnly && syncState.read(this.board)?.projectId;
      if (!projectId) throw error;
      this.warn("The board cannot be written, so its unsent events are missing from this answer.");
      return { ...reach, projectId };
    }
  }

  /** Before a sync that may take the board to this address. */
  async prepareMove(address: string): Promise<void> {
    const { takeLeave } = await import("../../fixes/sync/leave.ts");
    const warning = await takeLeave(this.workspace, address, this.report.progress);
    if (warning) this.warn(warning);
  }

  /** For work on all projects. It sees the caller's own writes, but a board that belongs elsewhere does not stop it. */
  async wholeBase(): Promise<Knowledge> {
    const hasWritten = this.workspace.repository !== undefined || lastPosition(this.board) > 0;
    try {
      if (hasWritten) await this.synced();
    } catch (error) {
      if (!(error instanceof WaysignError && error.code === "bound_elsewhere")) throw error;
      this.warn(`${error.message} ${error.next}`);
    }
    return (await this.connection()).knowledge;
  }

  async close(): Promise<void> {
    this.workspace.close();
    await Promise.all(this.#open.map(({ knowledge }) => knowledge.close()));
  }
}

import type { Agent } from "../../coord/agents/agent.ts";
import { checkIn } from "../../coord/agents/check-in.ts";
import type { Board } from "../../coord/board.ts";
import { BoardFault, ifWritable } from "../../coord/fault.ts";
import { WaysignError } from "../base/errors.ts";
import type { Progress } from "../base/progress.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import type { OpenConnection } from "../sync/connect.ts";
import { wakeRadar } from "../sync/daemon/wake.ts";
import { syncState } from "../sync/state.ts";
import { callingAgent, identify, whereabouts } from "../workspace/identity.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Reporter {
  progress: Progress;
  warn(message: string): void;
  /** Undefined where no person is there to ask. */
  confirm?(question: string, subject: string): Promise<boolean | undefined>;
}

/** What an operation works with. Nothing is opened, registered or connected until it is asked for. */
export class Context {
  readonly workspace: Workspace;
  readonly report: Reporter;
  readonly warnings: string[] = [];
  readonly #afterDelivery: (() => void)[] = [];
  #agent: Agent | undefined;
  #connection: OpenConnection | undefined;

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
    const { connect } = await import("../sync/connect.ts");
    this.#connection ??= await connect(this.workspace, this.report.progress);
    return this.#connection;
  }

  /** The knowledge base after a sync, so that a read sees the caller's own writes. */
  async synced(): Promise<{ knowledge: Knowledge; projectId: string }> {
    const { sync } = await import("../sync/sync.ts");
    const connection = await this.connection();
    const { knowledge } = connection;
    try {
      const { project, warnings } = await sync(this.workspace, connection, {
        progress: this.report.progress,
      });
      for (const warning of warnings) this.warn(warning);
      return { knowledge, projectId: project.id };
    } catch (error) {
      const isReadOnly = error instanceof BoardFault && error.allowsReads;
      const projectId = isReadOnly && syncState.read(this.board)?.projectId;
      if (!projectId) throw error;
      this.warn("The board cannot be written, so its unsent events are missing from this answer.");
      return { knowledge, projectId };
    }
  }

  async close(): Promise<void> {
    this.workspace.close();
    await this.#connection?.knowledge.close();
  }
}

import type { Agent } from "../../../coord/agents/agent.ts";
import { recordHeartbeat } from "../../../coord/agents/heartbeat.ts";
import type { Board } from "../../../coord/board.ts";
import { BoardFault, ifWritable } from "../../../coord/sqlite/fault.ts";
import { WaysignError } from "../errors.ts";
import type { Progress } from "../terminal/progress.ts";
import { callingAgent, identify, presenceOf } from "../workspace/caller/identity.ts";
import { isPersonAtTerminal } from "../workspace/caller/person.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** How an operation reaches its caller before it has a result. Each surface has its own. */
export interface Reporter {
  progress: Progress;
  warn(message: string): void;
  /** Asks a person yes or no. It is missing, or gives undefined, where nobody is there to ask. */
  confirm?(question: string, subject: string): Promise<boolean | undefined>;
}

export const SILENT: Reporter = { progress: () => {}, warn: () => {} };

/**
 * What an operation works with: the board, its caller, and a way to report. Nothing is opened or registered
 * until it is asked for. An operation that also needs PostgreSQL asks for a `KnowledgeContext`.
 */
export class Context {
  readonly workspace: Workspace;
  readonly report: Reporter;
  readonly warnings: string[] = [];
  readonly startedAtMs = Date.now();
  /** Set by an operation whose result is the caller's mail, so that none of it is also shown as a warning. */
  showsMail = false;
  /**
   * Throws if a task is no longer as the caller saw it. It runs in the transaction of each change to tasks, so
   * that nothing can come between the check and the change.
   */
  precondition?: () => void;
  readonly #afterDelivery: (() => void)[] = [];
  #agent: Agent | undefined;

  constructor(workspace: Workspace, report: Reporter) {
    this.workspace = workspace;
    this.report = report;
  }

  get board(): Board {
    return this.workspace.board;
  }

  /** The calling agent. Asking for it registers a new caller, and counts as a heartbeat. */
  get agent(): Agent {
    this.#agent ??= callingAgent(this.workspace);
    return this.#agent;
  }

  /**
   * As `agent`, for an operation by which a person leads, such as editing the plan. A caller in a plain
   * terminal is then named in logs and mail, but is not listed as an agent.
   */
  get author(): Agent {
    this.#agent ??= callingAgent(this.workspace, { mayBePerson: true });
    return this.#agent;
  }

  /** Whether a person is calling, from the page or from a terminal outside any agent's session. */
  get isPerson(): boolean {
    return isPersonAtTerminal(this.workspace);
  }

  /** Whether this call has registered its caller, or renewed its heartbeat, by asking for `agent`. */
  protected get hasActed(): boolean {
    return this.#agent !== undefined;
  }

  /**
   * As `agent`. On a board that cannot be written, a caller that is registered already is returned without a
   * heartbeat.
   */
  agentEvenIfReadOnly(): Agent {
    try {
      return this.isPerson ? this.author : this.agent;
    } catch (error) {
      const known = error instanceof BoardFault && identify(this.workspace).agent;
      if (!known) throw error;
      return known;
    }
  }

  /** Adds a warning to the result, once. */
  warn(message: string): void {
    if (this.warnings.includes(message)) return;
    this.warnings.push(message);
    this.report.warn(message);
  }

  /** For work that is given no context. Its warnings reach the result too. */
  get reporter(): Reporter {
    return { progress: this.report.progress, warn: (message) => this.warn(message) };
  }

  /** The result for `--json`, with the warnings under `warnings`. People have seen them on standard error. */
  withWarnings(result: unknown): unknown {
    const own = (result as { warnings?: string[] }).warnings ?? [];
    return this.warnings.length === 0
      ? result
      : { ...(result as object), warnings: [...own, ...this.warnings] };
  }

  /**
   * Asks for confirmation of something that only a person may do, and throws without it. Skip it when `--yes`
   * was given.
   */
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

  /**
   * Puts off a write until the caller has really got the result. So mail that never arrived is not marked as
   * read.
   */
  afterDelivery(write: () => void): void {
    this.#afterDelivery.push(write);
  }

  /** The surface calls this when the operation has its result, before it writes that out. */
  async finish(): Promise<void> {}

  /** The surface calls this once the result has been written out. */
  delivered(): void {
    for (const write of this.#afterDelivery) ifWritable(write);
  }

  /**
   * For an operation that only reads: renews the caller's heartbeat if it is registered, and registers
   * nobody. With `unlessByWorktree`, a caller that is known only by its worktree does not count, since it may
   * be a person who looks on from the worktree of an agent that has died.
   */
  heartbeatIfRegistered({ unlessByWorktree = false } = {}): void {
    const { agent, by } = identify(this.workspace);
    if (!agent || (unlessByWorktree && by === "worktree")) return;
    ifWritable(() =>
      recordHeartbeat(this.board, agent, { ...presenceOf(this.workspace), isPerson: agent.isPerson }),
    );
  }

  async close(): Promise<void> {
    this.workspace.close();
  }
}

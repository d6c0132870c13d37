// The team's list of tasks, as one call of an operation uses it.

import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { EXCHANGE_MAX } from "../../../coord/limits.ts";
import { membershipOf } from "../../../coord/membership.ts";
import { reserve } from "../../../coord/reservations/reservations.ts";
import { tryOut, withNewLines } from "../../../coord/sharing/outgoing.ts";
import type { Proposal } from "../../../coord/sharing/protocol.ts";
import { activeRemoteAgents } from "../../../coord/sharing/remote-agents.ts";
import { BoardFault } from "../../../coord/sqlite/fault.ts";
import { isRefused, logOf } from "../../../coord/tasks/log.ts";
import { bestReadyTodos } from "../../../coord/tasks/ready.ts";
import { reloadTask, type Task, taskByNumber } from "../../../coord/tasks/task.ts";
import { WaysignError } from "../../core/errors.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import type { Decision, ListClient, ProposalOptions } from "./client.ts";
import { listClient } from "./connect.ts";
import { FRESH_COPY_MS, RUNNERS_UP, SLOW_FAILURE } from "./limits.ts";
import type { ClaimRequest, TaskList } from "./task-list.ts";

/** What the list needs of the call that uses it. */
export interface ListCall {
  readonly board: Board;
  readonly author: Pick<Agent, "id">;
  warn(message: string): void;
}

export function sharedList(context: KnowledgeContext): SharedList {
  const reporter = { progress: context.report.progress, warn: (message: string) => context.warn(message) };
  const client = listClient(context.workspace, () => context.connection(), reporter);
  return new SharedList(context, client);
}

export class SharedList implements TaskList {
  readonly board: Board;
  readonly #context: ListCall;
  readonly #client: ListClient;
  /** The outcome of this call's first sync: nothing, or why it failed. */
  #synced: Promise<WaysignError | BoardFault | undefined> | undefined;

  constructor(context: ListCall, client: ListClient) {
    this.board = context.board;
    this.#context = context;
    this.#client = client;
  }

  async refresh(): Promise<void> {
    if (!this.#hasJustHung()) this.#synced ??= this.#trySync();
    const failure = this.#synced ? await this.#synced : membershipOf(this.board)?.failure;
    if (failure)
      this.#context.warn(`The team's tasks are shown as this board last saw them. ${failure.message}`);
  }

  sync(): Promise<void> {
    return this.#client.sync();
  }

  /** Sends what waits on the board, and renews its lease. Returns why that failed, if it did. */
  async send(): Promise<{ message: string } | undefined> {
    return this.#hasJustHung() ? membershipOf(this.board)?.failure : this.#trySync();
  }

  async change<Result>(rule: () => Result, followUp?: (result: Result) => void): Promise<Result> {
    const { result } = await this.#decide(rule);
    this.board.write(() => followUp?.(result));
    return result;
  }

  async changeAsHolder<Result>(agent: Agent, number: number, rule: () => Result): Promise<Result> {
    const { board } = this;
    const made = board.write(() =>
      taskByNumber(board, number)?.holderId === agent.id ? withNewLines(board, rule) : undefined,
    );
    if (!made) return this.change(rule);
    this.#synced = this.#trySync();
    await this.#synced;
    const wasRefused = made.lines.some(({ id, taskUid: uid }) =>
      logOf(board, { uid }).some((line) => line.id === id && isRefused(line)),
    );
    // The copy now shows who has the task, so the rule can word its usual refusal.
    return wasRefused ? this.change(rule) : made.result;
  }

  async claim<Claimed extends Task | undefined>(
    rule: () => Claimed,
    { agent, areas = [], next }: ClaimRequest,
  ): Promise<Claimed | Task> {
    const { board } = this;
    const runnersUp = ({ lines: [line] }: Proposal, losses: number): number[] =>
      next && line?.from === "todo" ? bestReadyTodos(board, next, runnersUpCount(board, losses)) : [];
    const { result, taskUid: uid = result?.uid } = await this.#decide(rule, runnersUp);
    if (uid === undefined) return result;
    // The rule has found these free, but another agent of this board may have been quicker since.
    if (areas.length > 0 && reserve(board, agent, areas, uid))
      this.#context.warn(
        "You hold the task, but another agent has just reserved some of those files, so you have none.",
      );
    return reloadTask(board, { uid });
  }

  async #decide<Result>(
    rule: () => Result,
    runnersUp?: ProposalOptions["runnersUp"],
  ): Promise<Decision<Result>> {
    this.#synced ??= this.#isFresh() ? Promise.resolve(undefined) : this.#trySync();
    const failure = await this.#synced;
    if (!failure) return this.#client.decide(rule, { callerId: this.#context.author.id, runnersUp });
    const repeated = this.#repeatOffline(rule);
    if (repeated) return repeated;
    if (failure instanceof BoardFault || failure.code !== "knowledge_unavailable") throw failure;
    throw new WaysignError(failure.code, {
      message: `Tasks are shared, and the team's list cannot be reached. ${failure.message}`,
      next: "Nothing changed. Work on with what you hold: its post, done and release wait on the board. Try this again later.",
      details: failure.details,
      cause: failure,
    });
  }

  /** A call that succeeds and changes nothing, such as a holder's repeated claim, needs no list. */
  #repeatOffline<Result>(rule: () => Result): Decision<Result> | undefined {
    try {
      const { result, proposal } = tryOut(this.board, rule);
      return proposal ? undefined : { result };
    } catch (error) {
      // A refusal may rest on an old copy.
      if (error instanceof WaysignError) return undefined;
      throw error;
    }
  }

  async #trySync(): Promise<WaysignError | BoardFault | undefined> {
    try {
      await this.#client.sync();
      return undefined;
    } catch (error) {
      if (error instanceof WaysignError || (error instanceof BoardFault && error.allowsReads)) return error;
      throw error;
    }
  }

  #isFresh(): boolean {
    const { last, failure, isReadOnly } = membershipOf(this.board) ?? {};
    return last !== undefined && !failure && !isReadOnly && this.#ageOf(last) < FRESH_COPY_MS;
  }

  #hasJustHung(): boolean {
    const { failure } = membershipOf(this.board) ?? {};
    return (
      failure !== undefined &&
      failure.tookMs > SLOW_FAILURE.slowMs &&
      this.#ageOf(failure) < SLOW_FAILURE.pauseMs
    );
  }

  #ageOf({ atMs }: { atMs: number }): number {
    return Math.abs(this.board.runtime.clock.now().wallMs - atMs);
  }
}

/** While a proposal is on its way, each agent of the team may take a task or two. */
function runnersUpCount(board: Board, losses: number): number {
  const rivals = activeRemoteAgents(board) + RUNNERS_UP.ownAgents;
  return Math.min(rivals * RUNNERS_UP.factor ** (losses + 1), EXCHANGE_MAX.runnersUp);
}

// A board's client of the team's list of tasks. It brings the copy up to date, and has the list decide on changes.
import { setTimeout as sleep } from "node:timers/promises";
import type { Board } from "../../../coord/board.ts";
import { EXCHANGE_MAX } from "../../../coord/limits.ts";
import { membershipOf, updateMembership } from "../../../coord/membership.ts";
import { beginExchange, type Exchange, finishExchange } from "../../../coord/sharing/exchange.ts";
import type { Renumbering } from "../../../coord/sharing/incoming.ts";
import { rememberUnansweredClaims } from "../../../coord/sharing/notices.ts";
import { hasHistory, nextHistory, tryOut } from "../../../coord/sharing/outgoing.ts";
import type { ExchangeAnswer, ExchangeRequest, Proposal } from "../../../coord/sharing/protocol.ts";
import { WaysignError } from "../../core/errors.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { withJitter } from "../../core/time/retry.ts";
import { CONTENTION } from "./limits.ts";

export interface ClientOptions {
  board: Board;
  machine: string;
  send(request: ExchangeRequest): Promise<ExchangeAnswer>;
  progress?: Progress;
  onRenumbered?(renumberings: Renumbering[]): void;
}

/** A rule's result, and the task that got its first line. */
export interface Decision<Result> {
  result: Result;
  taskUid?: string;
}

export interface ProposalOptions {
  /** The agent that makes the call, which is not told of its own change. */
  callerId?: string;
  /** `losses` counts the earlier proposals of this call that came too late. */
  runnersUp?(proposal: Proposal, losses: number): number[];
}

type Reply = Pick<ExchangeAnswer, "verdict" | "taskUid"> & { isUpToDate: boolean; hasMoreToSend: boolean };

export class ListClient {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  /** Sends all that the board has for the list, and fetches all that has changed there. */
  async sync(): Promise<void> {
    const { board, progress } = this.#options;
    const contention = new Contention();
    let exchange = this.#begin();
    for (let sent = 0; ; ) {
      const history = exchange.request.proposal;
      const { verdict, isUpToDate, hasMoreToSend } = await this.#exchange(exchange);
      if (verdict === "outdated" || verdict === "overtaken") await contention.pause();
      if (verdict === "accepted" && history) {
        sent += history.heads.length;
        progress?.(`Sharing tasks: ${sent}`);
      }
      if (isUpToDate && verdict === "read_only") return;
      const isSettled = isUpToDate && verdict === "accepted" && !history && !hasMoreToSend;
      if (isSettled && !hasHistory(board)) return;
      exchange = board.write(() => this.#begin(isUpToDate ? nextHistory(board) : undefined));
    }
  }

  /**
   * Tries `rule` on the copy, and proposes what it has written. If the copy turns out to be old, the answer has
   * renewed it, and the rule runs again. So the rule must do nothing but read and write the board.
   */
  async decide<Result>(rule: () => Result, options: ProposalOptions = {}): Promise<Decision<Result>> {
    const { board } = this.#options;
    const contention = new Contention();
    for (;;) {
      if (membershipOf(board)?.isReadOnly) throw onlyReads();
      const trial = board.write(() =>
        this.#isReady() ? this.#tryOut(rule, options, contention) : undefined,
      );
      if (!trial) {
        await this.sync();
        continue;
      }
      const { result, exchange } = trial;
      if (!exchange) return { result };
      const { verdict, taskUid, isUpToDate } = await this.#propose(exchange);
      if (verdict === "accepted") return { result, taskUid };
      await contention.pause();
      if (!isUpToDate) await this.sync();
    }
  }

  #tryOut<Result>(
    rule: () => Result,
    { callerId, runnersUp }: ProposalOptions,
    { losses }: Contention,
  ): { result: Result; exchange?: Exchange } {
    const { result, proposal } = tryOut(this.#options.board, rule);
    if (!proposal) return { result };
    const lines = proposal.lines.map((line) => (line.agentId === callerId ? line : { ...line, callerId }));
    return {
      result,
      exchange: this.#begin({ ...proposal, lines, runnersUp: runnersUp?.(proposal, losses) }),
    };
  }

  /** Whether the copy is whole, and the list has all of the board's own tasks. */
  #isReady(): boolean {
    const { board } = this.#options;
    return membershipOf(board)?.last !== undefined && !hasHistory(board);
  }

  /** Once a proposal has been accepted, the copy has its rows. */
  async #propose(exchange: Exchange): Promise<Reply> {
    try {
      const reply = await this.#exchange(exchange);
      if (reply.verdict === "accepted" && !reply.isUpToDate) await this.sync();
      return reply;
    } catch (error) {
      rememberUnansweredClaims(this.#options.board, exchange.request.proposal?.lines ?? []);
      if (!(error instanceof WaysignError && error.code === "knowledge_unavailable")) throw error;
      throw new WaysignError(error.code, {
        message: `The team's list of tasks has not answered, so the change may or may not have been made. ${error.message}`,
        next: "See `waysign task list` once it is back. If a claim has gone through, its agent is told.",
        cause: error,
      });
    }
  }

  /**
   * The request's cursor tells the list what the proposal rests on. Another process may move the cursor at any
   * moment, so this must run in the transaction that has made the proposal.
   */
  #begin(proposal?: Proposal): Exchange {
    const exchange = beginExchange(this.#options.board, this.#options.machine, proposal);
    if (!exchange) throw turnedOff();
    return exchange;
  }

  async #exchange(exchange: Exchange): Promise<Reply> {
    const { board, onRenumbered } = this.#options;
    const answer = await this.#send(exchange.request);
    const { isUpToDate, renumberings } = finishExchange(board, exchange, answer);
    if (renumberings.length > 0) onRenumbered?.(renumberings);
    const { waiting, messages } = exchange.request;
    const hasMoreToSend = waiting.length === EXCHANGE_MAX.lines || messages.length === EXCHANGE_MAX.messages;
    return { verdict: answer.verdict, taskUid: answer.taskUid, isUpToDate, hasMoreToSend };
  }

  async #send(request: ExchangeRequest): Promise<ExchangeAnswer> {
    const { board, send } = this.#options;
    const startedMs = performance.now();
    try {
      return await send(request);
    } catch (error) {
      if (error instanceof WaysignError && error.code !== "bound_elsewhere") {
        const [atMs, tookMs] = [board.runtime.clock.now().wallMs, performance.now() - startedMs];
        const isOutage = error.code === "knowledge_unavailable";
        updateMembership(board, {
          failure: { atMs, tookMs, isOutage, message: board.runtime.redact(error.message) },
        });
      }
      throw error;
    }
  }
}

/** Of those that race, one always wins. The losers pause for a random and growing time, so that they spread out. */
class Contention {
  losses = 0;
  #sinceMs: number | undefined;

  async pause(): Promise<void> {
    this.#sinceMs ??= performance.now();
    if (performance.now() - this.#sinceMs > CONTENTION.giveUpMs) {
      throw new WaysignError("knowledge_unavailable", {
        message: "Other boards keep changing the same tasks in the team's list.",
        next: "Nothing changed. Try again.",
      });
    }
    const pauseMs = Math.min(CONTENTION.stepMs * this.losses++, CONTENTION.pauseMsMax);
    if (pauseMs > 0) await sleep(withJitter(pauseMs));
  }
}

function onlyReads(): WaysignError {
  return new WaysignError("forbidden", {
    message: "This token only reads, so it cannot change the team's list of tasks.",
    next: "Nothing changed. Ask whoever runs the service for a token that may write.",
  });
}

function turnedOff(): WaysignError {
  return new WaysignError("bad_config", {
    message: "Another command has just turned off the sharing of this board's tasks.",
    next: "See `tasks.shared` in `waysign config`, and try again.",
  });
}

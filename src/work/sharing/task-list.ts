// Where an operation's changes to tasks are decided: on the board itself, or by the team's list. The operation
// gives the same rule to both.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import type { ClaimOptions } from "../../../coord/tasks/claims.ts";
import type { Task } from "../../../coord/tasks/task.ts";

export interface ClaimRequest extends Pick<ClaimOptions, "areas"> {
  agent: Agent;
  /**
   * Set for `claim --next`. It has the finished tasks whose work the caller's HEAD lacks, or says that git has not
   * been asked, so that only a task without prerequisites will do.
   */
  next?: { lacking: readonly string[] } | "independent";
}

/** A rule reads and writes the board, and does nothing else, since it may be rolled back and run again. */
export interface TaskList {
  readonly board: Board;
  /** Brings the board's tasks up to date, if the list can be reached. */
  refresh(): Promise<void>;
  /** Exchanges all changes with the list, or throws. */
  sync(): Promise<void>;
  /** Applies `rule`. Only what it does to tasks and plans is sure to last, so all else belongs in `followUp`. */
  change<Result>(rule: () => Result, followUp?: (result: Result) => void): Promise<Result>;
  /** As `change`, but the task's holder can also make it while the list cannot be reached. */
  changeAsHolder<Result>(agent: Agent, number: number, rule: () => Result): Promise<Result>;
  /** As `change`, for a rule that claims a task and reserves files with it. */
  claim<Claimed extends Task | undefined>(
    rule: () => Claimed,
    request: ClaimRequest,
  ): Promise<Claimed | Task>;
}

/** The same list, on which each rule begins with `check`. */
export function withPrecondition(list: TaskList, check: () => void): TaskList {
  const checked =
    <Result>(rule: () => Result) =>
    (): Result => {
      check();
      return rule();
    };
  return {
    board: list.board,
    refresh: () => list.refresh(),
    sync: () => list.sync(),
    change: (rule, followUp) => list.change(checked(rule), followUp),
    changeAsHolder: (agent, number, rule) => list.changeAsHolder(agent, number, checked(rule)),
    claim: (rule, request) => list.claim(checked(rule), request),
  };
}

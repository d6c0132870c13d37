// What the board needs from outside: the time, processes, worktrees and redaction. These are passed in as
// interfaces, so that tests can simulate sleep, crashes and containers.
/** A point in time, on two clocks. */
export interface Moment {
  /** Milliseconds since 1970. */
  wallMs: number;
  /** Milliseconds since boot, on a clock that stops during sleep and never jumps. */
  awakeMs: number;
  /** Identifies the boot that `awakeMs` counts from. Null on a system without such a clock. */
  boot: string | null;
}

export interface Clock {
  now(): Moment;
  /** When the machine last woke. It is for systems such as macOS, whose clocks keep running during sleep. */
  wokeAtMs(): number | undefined;
}

/**
 * Identifies a process. A PID is not enough: it gets reused, and means another process in another namespace.
 */
export interface ProcessIdentity {
  pid: number;
  /** The process's start time, which tells it from a later process with the same PID. */
  started: string;
  scope: string;
  /** The computer's name, on systems where `scope` changes at each boot. */
  computer?: string;
}

export function isSameIdentity(first: ProcessIdentity, second: ProcessIdentity | null | undefined): boolean {
  return first.pid === second?.pid && first.started === second.started && first.scope === second.scope;
}

export interface Machine {
  /**
   * Identifies this boot and PID namespace. Processes and folders of another scope cannot be checked from
   * here.
   */
  scope(): string;
  /** True only if the process is known to be dead. It is false when that cannot be checked from here. */
  hasDied(process: ProcessIdentity): boolean;
  /** Finds a worktree by git's id for it and its last known path. Undefined if git no longer knows it. */
  locateWorktree(id: string, lastPath: string): { path: string; exists: boolean } | undefined;
}

/**
 * A machine that looks at each process and worktree only once, for the length of one transaction. Many agents
 * share those, and several rules ask about the same agent.
 */
export function remembering(machine: Machine): Machine {
  const answers = new Map<string, unknown>();
  function once<Answer>(question: string, look: () => Answer): Answer {
    if (!answers.has(question)) answers.set(question, look());
    return answers.get(question) as Answer;
  }
  return {
    scope: () => machine.scope(),
    hasDied: (process) => once(JSON.stringify(process), () => machine.hasDied(process)),
    locateWorktree: (id, lastPath) => once(`${id} ${lastPath}`, () => machine.locateWorktree(id, lastPath)),
  };
}

export interface BoardRuntime {
  clock: Clock;
  machine: Machine;
  /** Masks secrets. Text from agents and people passes through this before it is stored. */
  redact(text: string): string;
  /** How long an agent may be silent before it is stale: the setting `board.stale_after`. */
  staleAfterMs: number;
}

export interface Moment {
  wallMs: number;
  /** A clock that stops during sleep and never jumps. It counts from `boot`. */
  awakeMs: number;
  /** Null where the system has no such clock. */
  boot: string | null;
}

export interface Clock {
  now(): Moment;
  /** When the machine last woke, for systems whose clocks all run on during sleep. */
  wokeAtMs(): number | undefined;
}

/** A pid alone is used again by other processes, and means another one in another namespace. */
export interface ProcessIdentity {
  pid: number;
  started: string;
  scope: string;
}

export interface Machine {
  /** This boot and PID namespace. Processes and folders of another scope cannot be judged from here. */
  scope(): string;
  isRunning(process: ProcessIdentity): boolean;
  /** Tells a worktree from a later one at the same path. Null where there is none. */
  worktreeStamp(path: string): string | null;
}

/** All that the board knows of the world is handed to it, so that a simulation can stand in. */
export interface Surroundings {
  clock: Clock;
  machine: Machine;
  redact(text: string): string;
  staleAfterMs: number;
}

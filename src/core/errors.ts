// Every error that waysign reports has a code, a cause and a next step. The code decides the exit code.

export const EXIT = {
  ok: 0,
  internal: 1,
  badInput: 2,
  notFound: 3,
  unavailable: 4,
  badConfig: 5,
  held: 6,
} as const;

/**
 * The exit code of each error code, as a key of `EXIT`. Programs match on these codes, so one that has been
 * released keeps its name and its exit code.
 */
const EXIT_BY_CODE = {
  internal: "internal",
  board_busy: "internal",
  board_read_only: "internal",
  board_full: "internal",
  board_damaged: "internal",
  install_broken: "internal",
  git_failed: "internal",
  file_unwritable: "internal",
  bad_input: "badInput",
  bad_backup: "badInput",
  budget_full: "badInput",
  changed: "badInput",
  too_large: "badInput",
  task_done: "badInput",
  cycle: "badInput",
  no_repository: "badInput",
  none_ready: "notFound",
  not_found: "notFound",
  knowledge_unavailable: "unavailable",
  provider_failed: "unavailable",
  bound_elsewhere: "unavailable",
  unauthorized: "unavailable",
  rate_limited: "unavailable",
  forbidden: "badConfig",
  bad_config: "badConfig",
  unknown_project: "badConfig",
  schema_newer: "badConfig",
  schema_altered: "badConfig",
  held: "held",
  reserved: "held",
  not_holder: "held",
} as const satisfies Record<string, keyof typeof EXIT>;

export type ErrorCode = keyof typeof EXIT_BY_CODE;

export interface ErrorFacts {
  /** What failed, and why. */
  message: string;
  /** What to do now. Never a destructive command, because an agent will run it. */
  next: string;
  /** Further fields for programs, such as `holder`. */
  details?: Record<string, unknown>;
  cause?: unknown;
}

export interface ErrorJson extends Record<string, unknown> {
  code: ErrorCode;
  message: string;
  next: string;
}

export class WaysignError extends Error {
  readonly code: ErrorCode;
  readonly next: string;
  readonly details: Record<string, unknown>;

  constructor(code: ErrorCode, { message, next, details = {}, cause }: ErrorFacts) {
    super(message, { cause });
    this.code = code;
    this.next = next;
    this.details = details;
  }

  static fromJSON({ code, message, next, ...details }: ErrorJson): WaysignError {
    return new WaysignError(code in EXIT_BY_CODE ? code : "internal", { message, next, details });
  }

  get exitCode(): number {
    return EXIT[EXIT_BY_CODE[this.code]];
  }

  get isUnavailable(): boolean {
    return this.exitCode === EXIT.unavailable;
  }

  toJSON(): ErrorJson {
    return { code: this.code, message: this.message, next: this.next, ...this.details };
  }
}

export function messageOf(error: unknown): string {
  // When Node has tried several addresses of a host, the error has no message of its own.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  if (error instanceof Error) return error.message;
  // The embedded database's file system (WebAssembly) throws plain objects.
  return typeof error === "object" ? JSON.stringify(error) : String(error);
}

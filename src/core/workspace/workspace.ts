import { join } from "node:path";
import type { Board } from "../../../coord/board.ts";
import type { KeptBoards } from "../../../coord/kept-boards.ts";
import { type BoardOptions, openBoard, openBoardInMemory } from "../../../coord/open.ts";
import { WaysignError } from "../errors.ts";
import { type Env, type Folders, homeFolder, userPath, waysignFolders } from "../files/paths.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { shippedMigrations } from "../package.ts";
import { createRedactor, type Redact } from "../redaction/redact.ts";
import { type Config, defaultConfig, loadConfig } from "../settings/load.ts";
import { changeFlags, turnOn } from "../startup/v8-flags.ts";
import { systemClock } from "../system/machine.ts";
import { BOARD_WAIT_MS, BOARD_WAIT_TURNS } from "./limits.ts";
import { machineOf } from "./machine.ts";

/** The host's tool call in which waysign was called. It tells apart agents that share one host process. */
export interface CallingTool {
  /** A shell command that runs the CLI, or one of waysign's MCP tools. */
  kind: "shell" | "waysign";
  /**
   * Words to look for in the calls that the hooks have recorded: the CLI's arguments, or an MCP tool's name
   * and a hash of its arguments.
   */
  words: readonly string[];
  /** The host's id for the call, where it sends one. */
  id?: string;
  /** Names what runs this call, where one process serves many calls, as the MCP server does. */
  runner?: string;
}

/** Where a call comes from. Nothing below the surfaces reads `process.env` or the working directory. */
export interface Caller {
  cwd: string;
  env: Env;
  /** The agent's name, where the caller states it. */
  as?: string;
  /** The host's tool call that this call is part of, as far as the surface can tell. */
  tool?: CallingTool;
  /** An agent is waiting for this call, so it waits for a locked board only until `hooks.deadline`. */
  hasDeadline?: boolean;
  /** The repository, if it is known already or is not the one around `cwd`. */
  repository?: Repository;
  ignoresRepository?: boolean;
  /** Use the default settings. For commands that must work while the settings are broken. */
  ignoresSettings?: boolean;
  /** The call comes over HTTP, so this machine's system and tools say nothing about the caller. */
  isRemote?: boolean;
  /** Start no daemon, since the caller syncs by itself and must leave no process behind, as in CI. */
  hasNoDaemon?: boolean;
  /** Given by a process that keeps boards open between its calls. */
  keptBoards?: KeptBoards;
}

/** One call's repository, settings and board. The board is opened, and created, on first use. */
export class Workspace {
  readonly caller: Caller;
  readonly folders: Folders;
  readonly repository: Repository | undefined;
  readonly config: Config;
  #redact: Redact | undefined;
  #board: Board | undefined;

  static async open(caller: Caller): Promise<Workspace> {
    const folders = waysignFolders(caller.env, caller.cwd);
    const repository = caller.ignoresRepository
      ? undefined
      : (caller.repository ?? findRepository(caller.cwd, caller.env));
    const config = caller.ignoresSettings
      ? defaultConfig(folders, repository?.worktree)
      : await loadConfig(caller.env, folders, repository?.worktree);
    return new Workspace(caller, folders, repository, config);
  }

  private constructor(caller: Caller, folders: Folders, repository: Repository | undefined, config: Config) {
    this.caller = caller;
    this.folders = folders;
    this.repository = repository;
    this.config = config;
  }

  /**
   * A workspace for one request to the service, with an empty board in memory. Its redactor knows none of
   * this machine's secrets: a client could otherwise send guesses, and see which of them is masked.
   */
  forRemoteCaller(as?: string): Workspace {
    const defaults = defaultConfig(this.folders, undefined);
    const settings = { ...defaults.settings, "redact.patterns": this.config.settings["redact.patterns"] };
    const caller = { cwd: "/", env: {}, as, isRemote: true, hasNoDaemon: true };
    return new Workspace(caller, this.folders, undefined, { ...defaults, settings });
  }

  readonly redact: Redact = (text) => {
    this.#redact ??= this.redactorWith(this.config.settings["redact.patterns"]);
    return this.#redact(text);
  };

  redactorWith(patterns: readonly string[]): Redact {
    return callerRedactor({ ...secretsIn(this.config), ...this.caller.env }, patterns);
  }

  /** The repository, for a command that cannot work outside one. */
  requireRepository(): Repository {
    if (this.repository) return this.repository;
    throw new WaysignError("no_repository", {
      message: "This command needs a git repository, and the working folder is in none.",
      next: "Change to a worktree of your project.",
    });
  }

  get boardFolder(): string {
    const { env, cwd } = this.caller;
    if (env.WAYSIGN_BOARD) return userPath(env.WAYSIGN_BOARD, env, cwd);
    return this.repository ? join(this.repository.commonDir, "waysign") : join(this.folders.data, "board");
  }

  get boardOptions(): BoardOptions {
    return {
      folder: this.boardFolder,
      migrations: shippedMigrations("board"),
      busyTimeoutMs: this.caller.hasDeadline ? this.config.settings["hooks.deadline"] : BOARD_WAIT_MS,
      busyTurns: this.caller.hasDeadline ? 1 : BOARD_WAIT_TURNS,
    };
  }

  get board(): Board {
    this.#board ??= this.#openBoard();
    return this.#board;
  }

  #openBoard(): Board {
    const { boardFolder, caller } = this;
    const runtime = {
      clock: systemClock,
      machine: machineOf(boardFolder),
      redact: this.redact,
      staleAfterMs: this.config.settings["board.stale_after"],
    };
    const open = (): Board => (caller.isRemote ? openBoardInMemory : openBoard)(this.boardOptions, runtime);
    return caller.keptBoards?.borrow(boardFolder, runtime, open) ?? open();
  }

  get isBoardOpen(): boolean {
    return this.#board !== undefined;
  }

  /**
   * In place of `close`, for a process that exits next. It skips SQLite's WAL checkpoint, which waits for the
   * disk.
   */
  closeForExit(): void {
    this.#board?.closeForExit();
    this.#board = undefined;
  }

  close(): void {
    this.#board?.close();
    this.#board = undefined;
  }
}

/**
 * A redactor that knows the values of the caller's variables. Without `patterns` it needs no settings, and so
 * also works when those cannot be read.
 */
export function callerRedactor(env: Env, patterns: readonly string[] = []): Redact {
  // No check of a pattern finds every one that can hang. With this flag V8 changes to its linear engine when a match runs away.
  if (patterns.length > 0) changeFlags(turnOn("enable-experimental-regexp-engine-on-excessive-backtracks"));
  return createRedactor({ env, home: homeFolder(env), patterns });
}

/**
 * The secrets in the settings, as variables for the redactor. Their made-up names cannot replace any of the
 * caller's own.
 */
function secretsIn({ secrets, sources }: Config): Env {
  const inFile = Object.entries(secrets).map(([name, value]) => [`FILED_${name}`, value]);
  const inAddresses = sources.flatMap(({ text }, index) =>
    text.includes("@") ? [[`ADDRESS_${index}`, text]] : [],
  );
  return Object.fromEntries([...inFile, ...inAddresses]);
}

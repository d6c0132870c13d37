// The board is one SQLite file that all worktrees of a repository share. It holds agents, tasks, mail,
// reservations and the outbox. Each process opens the file itself, and SQLite's write lock is what makes a
// change such as a claim atomic.
import { closeSync, constants, openSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { type BoardRuntime, type Moment, remembering } from "./runtime.ts";
import { BoardFault, withBoardFaults } from "./sqlite/fault.ts";
import { retryWhileOthersCommit, type Sqlite, type Statement } from "./sqlite/sqlite.ts";

/**
 * The largest WAL that an exiting process leaves behind. The next process to open the board reads all of it.
 */
const WAL_LEFT_BYTES_MAX = 512 * 1024;

/** A file that is rewritten after each commit. Processes that wait for a change to the board watch it. */
export const changeMarkerFile = (folder: string): string => join(folder, "changed");

/**
 * A connection to the board. It provides transactions and cached statements, and turns storage errors into
 * `BoardFault`. The SQL itself is in the module of each topic, such as mail.ts. It says `LIMIT +?`, since SQLite
 * compiles a statement anew for every run if its limit is a bare parameter.
 */
export class Board {
  readonly folder: string;
  #runtime: BoardRuntime;
  readonly #sqlite: Sqlite;
  #statements = new Map<string, Statement>();
  #isLent = false;
  readonly #unwritable: BoardFault | undefined;
  readonly #busyTurns: number;
  #hasUnsignalledChanges = false;
  #waitMs: (() => number) | undefined;

  /**
   * If `unwritable` is given, `sqlite` is a read-only copy in memory, and every write throws that fault.
   * `BoardOptions` explains `busyTurns`.
   */
  constructor(
    folder: string,
    sqlite: Sqlite,
    runtime: BoardRuntime,
    { unwritable, busyTurns = 1 }: { unwritable?: BoardFault; busyTurns?: number } = {},
  ) {
    this.#busyTurns = busyTurns;
    this.#unwritable = unwritable;
    this.folder = folder;
    this.#runtime = runtime;
    this.#sqlite = sqlite;
  }

  get runtime(): BoardRuntime {
    return this.#runtime;
  }

  /**
   * Runs `work` in a write transaction. The lock is taken before anything is read, so that what `work` has
   * checked still holds when it writes, and `now` is read after the wait for the lock. A nested call joins
   * the outer transaction.
   */
  write<T>(work: (now: Moment) => T): T {
    if (this.#waitMs && !this.#sqlite.inTransaction) this.#sqlite.pragma(`busy_timeout = ${this.#waitMs()}`);
    return this.#transaction("BEGIN IMMEDIATE", work, this.#busyTurns);
  }

  /**
   * For a caller with a deadline, such as a hook. Before each write, `waitMs` gives the time left to wait for
   * the lock.
   */
  limitWaits(waitMs: () => number): void {
    this.#waitMs = waitMs;
  }

  /** Like `write`, but rolls back all that `work` did unless its outcome has the kind "ok". */
  attempt<Outcome extends { kind: string }>(work: (now: Moment) => Outcome): Outcome {
    return this.write((now) => {
      this.run("SAVEPOINT attempt");
      const outcome = work(now);
      if (outcome.kind !== "ok") this.run("ROLLBACK TO attempt");
      this.run("RELEASE attempt");
      return outcome;
    });
  }

  /** Runs `work` on one consistent snapshot of the board. It does not block writers. */
  read<T>(work: (now: Moment) => T): T {
    return this.#transaction("BEGIN", work);
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#execute(sql, (statement) => statement.get(...parameters) as Row | undefined);
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#execute(sql, (statement) => statement.all(...parameters) as Row[]);
  }

  /**
   * Returns the single value of a query such as `SELECT count(*)`, or 0 if that is null or there is no row.
   */
  number(sql: string, ...parameters: unknown[]): number {
    return Object.values(this.get<Record<string, number | null>>(sql, ...parameters) ?? {})[0] ?? 0;
  }

  /** Returns how many rows changed. */
  run(sql: string, ...parameters: unknown[]): number {
    const changes = this.#execute(sql, (statement) => statement.run(...parameters).changes);
    this.#hasUnsignalledChanges ||= changes > 0;
    if (!this.#sqlite.inTransaction) this.#wakeWaiters();
    return changes;
  }

  /** Returns a number that changes whenever another connection commits. */
  dataVersion(): number {
    return this.number("PRAGMA data_version");
  }

  /** Checks every page of the database, and throws a `BoardFault` if one is damaged. */
  verify(): void {
    const verdict = this.get<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check;
    if (verdict !== "ok") throw new BoardFault(this.folder, { kind: "damaged" }, verdict);
  }

  /**
   * Rewrites the database and empties the WAL, so that the text of deleted rows is gone from the disk too. It
   * holds the write lock for as long as copying the whole board takes.
   */
  purgeDeletedRows(): void {
    withBoardFaults(this.folder, () => this.#sqlite.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  get isWritable(): boolean {
    return this.#unwritable === undefined;
  }

  /**
   * Returns a board on the same connection and statements, for one call with its own settings. Closing that
   * one leaves the connection open.
   */
  lend(runtime: BoardRuntime): Board {
    const lent = new Board(this.folder, this.#sqlite, runtime, { unwritable: this.#unwritable });
    lent.#statements = this.#statements;
    lent.#isLent = true;
    return lent;
  }

  close(): void {
    if (!this.#isLent) this.#sqlite.close();
  }

  /**
   * Use this in place of `close` when the process is about to exit. Closing the last connection runs a WAL
   * checkpoint, which waits for the disk three times, so the connection is left open unless the WAL is large.
   */
  closeForExit(): void {
    if (this.#isLent) return;
    const wal = statSync(`${this.#sqlite.name}-wal`, { throwIfNoEntry: false });
    if (!wal || wal.size > WAL_LEFT_BYTES_MAX) this.close();
  }

  /** Rewrites the change marker file. Watching SQLite's own files instead would miss some commits. */
  #wakeWaiters(): void {
    if (!this.#hasUnsignalledChanges || this.#sqlite.memory) return;
    this.#hasUnsignalledChanges = false;
    try {
      // The file is opened without O_TRUNC, because ext4 flushes a truncated file to disk at once.
      const descriptor = openSync(changeMarkerFile(this.folder), constants.O_WRONLY | constants.O_CREAT);
      try {
        writeSync(descriptor, String(process.hrtime.bigint()));
      } finally {
        closeSync(descriptor);
      }
    } catch {
      // The commit has succeeded anyway, and waiting processes also poll.
    }
  }

  #execute<T>(sql: string, use: (statement: Statement) => T): T {
    return withBoardFaults(this.folder, () => {
      const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
      this.#statements.set(sql, statement);
      if (this.#unwritable && !statement.readonly) throw this.#unwritable;
      return use(statement);
    });
  }

  #transaction<T>(begin: string, work: (now: Moment) => T, turns = 1): T {
    if (this.#sqlite.inTransaction) return work(this.runtime.clock.now());
    this.#execute(begin, (statement) => retryWhileOthersCommit(this.#sqlite, turns, () => statement.run()));
    const lasting = this.#runtime;
    this.#runtime = { ...lasting, machine: remembering(lasting.machine) };
    try {
      const result = work(this.runtime.clock.now());
      this.run("COMMIT");
      return result;
    } catch (error) {
      // On a full disk SQLite has already rolled back.
      if (this.#sqlite.inTransaction) this.run("ROLLBACK");
      throw error;
    } finally {
      this.#runtime = lasting;
    }
  }
}

import { closeSync, constants, openSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { BoardFault, guarded } from "./fault.ts";
import { inTurn, type Sqlite, type Statement } from "./sqlite.ts";
import type { Moment, Surroundings } from "./surroundings.ts";

/** Whoever opens the board next reads all of it. */
const LEFT_LOG_BYTES_MAX = 512 * 1024;

export const touchFile = (folder: string): string => join(folder, "changed");

/** An open board. Each topic owns its queries and runs them through this. */
export class Board {
  readonly folder: string;
  readonly surroundings: Surroundings;
  readonly #sqlite: Sqlite;
  readonly #statements = new Map<string, Statement>();
  readonly #unwritable: BoardFault | undefined;
  readonly #busyTurns: number;
  #hasNews = false;
  #waitMs: (() => number) | undefined;

  /** With `unwritable`, `sqlite` is a copy in memory, and every write fails for the reason given. */
  constructor(
    folder: string,
    sqlite: Sqlite,
    world: Surroundings,
    { unwritable, busyTurns = 1 }: { unwritable?: BoardFault; busyTurns?: number } = {},
  ) {
    this.#busyTurns = busyTurns;
    this.#unwritable = unwritable;
    this.folder = folder;
    this.surroundings = world;
    this.#sqlite = sqlite;
  }

  /** Locks before reading, and reads the clock under the lock. Inside another write it joins that one. */
  write<T>(work: (now: Moment) => T): T {
    if (this.#waitMs && !this.#sqlite.inTransaction) this.#sqlite.pragma(`busy_timeout = ${this.#waitMs()}`);
    return this.#transaction("BEGIN IMMEDIATE", work, this.#busyTurns);
  }

  /** For a caller with a deadline: each write asks how many milliseconds it may still wait for the lock. */
  limitWaits(waitMs: () => number): void {
    this.#waitMs = waitMs;
  }

  /** A write of several steps, all of which are undone unless its outcome is "ok". */
  attempt<Outcome extends { kind: string }>(work: (now: Moment) => Outcome): Outcome {
    return this.write((now) => {
      this.run("SAVEPOINT attempt");
      const outcome = work(now);
      if (outcome.kind !== "ok") this.run("ROLLBACK TO attempt");
      this.run("RELEASE attempt");
      return outcome;
    });
  }

  /** Sees one state of the board throughout, and keeps no writer waiting. */
  read<T>(work: (now: Moment) => T): T {
    return this.#transaction("BEGIN", work);
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#execute(sql, (statement) => statement.get(...parameters) as Row | undefined);
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#execute(sql, (statement) => statement.all(...parameters) as Row[]);
  }

  /** The one number that a query such as `SELECT count(*)` gives, or 0 for null. */
  number(sql: string, ...parameters: unknown[]): number {
    return Object.values(this.get<Record<string, number | null>>(sql, ...parameters) ?? {})[0] ?? 0;
  }

  /** Returns how many rows changed. */
  run(sql: string, ...parameters: unknown[]): number {
    const changes = this.#execute(sql, (statement) => statement.run(...parameters).changes);
    this.#hasNews ||= changes > 0;
    if (!this.#sqlite.inTransaction) this.#wakeWaiters();
    return changes;
  }

  /** Differs from its last value when another connection has committed since. */
  dataVersion(): number {
    return this.number("PRAGMA data_version");
  }

  /** Reads every page, and throws the fault of a damaged board. */
  verify(): void {
    const verdict = this.get<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check;
    if (verdict !== "ok") throw new BoardFault(this.folder, { kind: "damaged" }, verdict);
  }

  /** Takes deleted rows out of the files too. It holds the lock for as long as copying the board takes. */
  scrub(): void {
    guarded(this.folder, () => this.#sqlite.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  close(): void {
    this.#sqlite.close();
  }

  /**
   * For a process that is about to end. Closing the last connection folds the log into the board and deletes it,
   * with three waits for the disk, so that is left to whoever finds the log long.
   */
  leave(): void {
    const log = statSync(`${this.#sqlite.name}-wal`, { throwIfNoEntry: false });
    if (!log || log.size > LEFT_LOG_BYTES_MAX) this.close();
  }

  /** Watching the database's own files misses commits, so waiters watch one that is touched after each. */
  #wakeWaiters(): void {
    if (!this.#hasNews || this.#sqlite.memory) return;
    this.#hasNews = false;
    try {
      // Not truncated first, which ext4 answers by writing the file out at once.
      const descriptor = openSync(touchFile(this.folder), constants.O_WRONLY | constants.O_CREAT);
      try {
        writeSync(descriptor, String(process.hrtime.bigint()));
      } finally {
        closeSync(descriptor);
      }
    } catch {
      // The commit stands, and waiters also poll.
    }
  }

  #execute<T>(sql: string, use: (statement: Statement) => T): T {
    return guarded(this.folder, () => {
      const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
      this.#statements.set(sql, statement);
      if (this.#unwritable && !statement.readonly) throw this.#unwritable;
      return use(statement);
    });
  }

  #transaction<T>(begin: string, work: (now: Moment) => T, turns = 1): T {
    if (this.#sqlite.inTransaction) return work(this.surroundings.clock.now());
    this.#execute(begin, (statement) => inTurn(this.#sqlite, turns, () => statement.run()));
    try {
      const result = work(this.surroundings.clock.now());
      this.run("COMMIT");
      return result;
    } catch (error) {
      // On a full disk SQLite has already rolled back.
      if (this.#sqlite.inTransaction) this.run("ROLLBACK");
      throw error;
    }
  }
}

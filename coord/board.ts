import { guarded } from "./fault.ts";
import type { Sqlite, Statement } from "./sqlite.ts";
import type { Moment, Surroundings } from "./surroundings.ts";

/** An open board. Each topic owns its queries and runs them through this. */
export class Board {
  readonly folder: string;
  readonly world: Surroundings;
  readonly #sqlite: Sqlite;
  readonly #statements = new Map<string, Statement>();

  constructor(folder: string, sqlite: Sqlite, world: Surroundings) {
    this.folder = folder;
    this.world = world;
    this.#sqlite = sqlite;
  }

  /** Locks before reading, and reads the clock under the lock. Inside another write it joins that one. */
  write<T>(work: (now: Moment) => T): T {
    return this.#transaction("BEGIN IMMEDIATE", work);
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
    return this.#execute(sql, (statement) => statement.run(...parameters).changes);
  }

  close(): void {
    this.#sqlite.close();
  }

  #execute<T>(sql: string, use: (statement: Statement) => T): T {
    return guarded(this.folder, () => {
      const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
      this.#statements.set(sql, statement);
      return use(statement);
    });
  }

  #transaction<T>(begin: string, work: (now: Moment) => T): T {
    if (this.#sqlite.inTransaction) return work(this.world.clock.now());
    this.run(begin);
    try {
      const result = work(this.world.clock.now());
      this.run("COMMIT");
      return result;
    } catch (error) {
      // On a full disk SQLite has already rolled back.
      if (this.#sqlite.inTransaction) this.run("ROLLBACK");
      throw error;
    }
  }
}

// Reads the numbered SQL migration files, and compares them with a database's ledger, which is its table of
// applied migrations. The board (SQLite) and the knowledge base (PostgreSQL) both use this.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface LedgerEntry {
  version: number;
  name: string;
  checksum: string;
  /**
   * The lowest schema version that a client must know in order to use a database that has this migration.
   * Null, the default, means this migration's own version. A migration that only adds things lowers it with
   * the line `-- oldest client: N`, so that a team can upgrade one machine at a time.
   */
  oldestClient: number | null;
}

export interface Migration extends LedgerEntry {
  sql: string;
  /** The PostgreSQL extensions that the migration needs, each named in a line `-- needs extension: NAME`. */
  extensions: string[];
}

export type SchemaRefusal =
  { kind: "newer"; version: number; knownVersion: number } | { kind: "altered"; name: string };

export interface SchemaStatus {
  version: number;
  knownVersion: number;
  pending: Migration[];
  refusal?: SchemaRefusal;
}

export const LEDGER_QUERY = `SELECT version, name, checksum, oldest_client AS "oldestClient"
  FROM schema_migrations ORDER BY version`;

/**
 * `checksums` maps file names to the checksums that the build has computed. When it is given, a file is read
 * only if its migration has to be applied.
 */
export function readMigrations(folder: string, checksums?: Readonly<Record<string, string>>): Migration[] {
  const files = checksums
    ? Object.keys(checksums)
    : readdirSync(folder).filter((file) => /^\d+-.*\.sql$/.test(file));
  return files.sort().map((file) => new MigrationFile(folder, file, checksums?.[file]));
}

class MigrationFile implements Migration {
  readonly version: number;
  readonly name: string;
  readonly checksum: string;
  readonly #folder: string;

  constructor(folder: string, file: string, checksum: string | undefined) {
    this.#folder = folder;
    this.version = Number.parseInt(file, 10);
    this.name = file.slice(0, -".sql".length);
    this.checksum = checksum ?? createHash("sha256").update(this.sql).digest("hex");
  }

  get sql(): string {
    // A checkout with CRLF line ends must give the same checksum.
    return readFileSync(join(this.#folder, `${this.name}.sql`), "utf8").replaceAll("\r\n", "\n");
  }

  get oldestClient(): number | null {
    const stated = /^-- oldest client: (\d+)$/m.exec(this.sql)?.[1];
    return stated ? Number(stated) : null;
  }

  get extensions(): string[] {
    return this.sql.match(/(?<=^-- needs extension: )\w+$/gm) ?? [];
  }
}

export function schemaStatus(known: readonly Migration[], ledger: readonly LedgerEntry[]): SchemaStatus {
  const version = ledger.at(-1)?.version ?? 0;
  const knownVersion = known.at(-1)?.version ?? 0;
  const status = { version, knownVersion, pending: known.slice(ledger.length) };

  const unknown = ledger.filter((entry) => entry.version > knownVersion);
  if (unknown.some((entry) => (entry.oldestClient ?? entry.version) > knownVersion)) {
    return { ...status, refusal: { kind: "newer", version, knownVersion } };
  }
  const altered = known
    .slice(0, ledger.length)
    .find((file, index) => file.checksum !== ledger[index]?.checksum);
  return altered ? { ...status, refusal: { kind: "altered", name: altered.name } } : status;
}

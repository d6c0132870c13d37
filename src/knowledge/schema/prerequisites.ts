// Checks that a server is fit for a migration, and creates the schema and extensions that it needs. If
// waysign's role may not create one, the error gives the statement for an administrator to run.
import type { Migration } from "../../../migrations/ledger.ts";
import { WaysignError } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import { queryRow, SCHEMA, type Transaction } from "../drivers/database.ts";

interface Server {
  major: number;
  encoding: string;
  role: string;
  database: string;
  /** Null if the schema does not exist. */
  mayUseSchema: boolean | null;
  mayCreateSchema: boolean;
  extensions: string[];
}

const OLDEST_MAJOR = 15;
/** SQL_ASCII works too, because it stores bytes unchanged. */
const ENCODINGS = ["UTF8", "SQL_ASCII"];
/** The SQLSTATE codes for lacking the right to create an extension, and for its files not being installed. */
const REFUSED_EXTENSION = /^(42501|0A000|58P01)$/;

const SERVER = `SELECT current_setting('server_version_num')::integer / 10000 AS major,
  current_setting('server_encoding') AS encoding,
  quote_ident(current_user) AS role, quote_ident(current_database()) AS database,
  (SELECT has_schema_privilege(oid, 'CREATE') AND has_schema_privilege(oid, 'USAGE')
   FROM pg_namespace WHERE nspname = $1) AS "mayUseSchema",
  has_database_privilege(current_database(), 'CREATE') AS "mayCreateSchema",
  ARRAY(SELECT extname::text FROM pg_extension) AS extensions`;

export async function prepare(transaction: Transaction, migration: Migration): Promise<void> {
  const server = await queryRow<Server>(transaction, SERVER, [SCHEMA]);
  if (server.major < OLDEST_MAJOR)
    throw unsuitableServer(
      `The server is PostgreSQL ${server.major}.`,
      `Name one of version ${OLDEST_MAJOR} or later.`,
    );
  if (!ENCODINGS.includes(server.encoding)) {
    throw unsuitableServer(
      `The knowledge base's encoding is ${server.encoding}, which cannot hold every tool's output.`,
      "Name a database that was created with ENCODING 'UTF8'.",
    );
  }
  await prepareSchema(transaction, server);
  for (const extension of migration.extensions.filter((name) => !server.extensions.includes(name)))
    await addExtension(transaction, server, extension);
}

/** Adds an extension that only an optional feature needs, such as pgvector for embeddings. */
export async function requireExtension(transaction: Transaction, name: string): Promise<void> {
  await addExtension(transaction, await queryRow<Server>(transaction, SERVER, [SCHEMA]), name);
}

async function prepareSchema(transaction: Transaction, server: Server): Promise<void> {
  const { role, mayUseSchema, mayCreateSchema } = server;
  if (mayUseSchema) return;
  if (mayUseSchema === null && mayCreateSchema) return transaction.script(`CREATE SCHEMA ${SCHEMA}`);
  throw forAdministrator(
    server,
    `The role ${role} may not create the schema ${SCHEMA}, or tables in it.`,
    mayUseSchema === null
      ? `CREATE SCHEMA ${SCHEMA} AUTHORIZATION ${role};`
      : `GRANT USAGE, CREATE ON SCHEMA ${SCHEMA} TO ${role};`,
  );
}

async function addExtension(transaction: Transaction, server: Server, name: string): Promise<void> {
  const statement = `CREATE EXTENSION IF NOT EXISTS ${name} SCHEMA ${SCHEMA};`;
  await transaction.script(statement).catch((error: unknown) => {
    if (!REFUSED_EXTENSION.test(errorCode(error instanceof WaysignError ? error.cause : error))) throw error;
    const message = `The knowledge base needs the extension ${name}, which the role ${server.role} cannot add.`;
    throw forAdministrator(server, message, `CREATE EXTENSION IF NOT EXISTS ${name};`);
  });
}

function forAdministrator({ database }: Server, message: string, statement: string): WaysignError {
  return unsuitableServer(
    message,
    `An administrator must run this in the database ${database}: \`${statement}\``,
    {
      statement,
    },
  );
}

function unsuitableServer(message: string, advice: string, details = {}): WaysignError {
  return new WaysignError("bad_config", { message, next: `${advice} Nothing was changed.`, details });
}

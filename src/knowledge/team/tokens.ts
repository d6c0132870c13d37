import { WaysignError } from "../../core/errors.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Database, Queryable } from "../drivers/database.ts";
import type { RequestOf } from "../knowledge.ts";
import { audit } from "../store/audit.ts";
import { isoText } from "../store/sql.ts";
import type { Token } from "../upkeep.ts";

const COLUMNS = `name, access, projects, namespaces, ${isoText("created_at")} AS "createdAt",
  ${isoText("revoked_at")} AS "revokedAt"`;

export function createToken(
  db: Database,
  { hash, name, access, projects, namespaces, actor }: RequestOf<"createToken">,
): Promise<Token> {
  return db.transaction(async (transaction) => {
    const added = await transaction.query(
      "INSERT INTO tokens VALUES ($1, $2, $3, $4::text[], $5::text[]) ON CONFLICT DO NOTHING RETURNING name",
      [hash, name, access, projects, namespaces],
    );
    if (added.length > 0)
      await audit(transaction, GLOBAL_SCOPE, actor, "created_token", `${name} (${access})`);
    const token = await findToken(transaction, hash);
    if (token) return token;
    throw new WaysignError("bad_input", {
      message: `There is a token named ${name} already.`,
      next: "Choose another name. `waysign token list` shows those in use.",
    });
  });
}

export function revokeToken(db: Database, { name, actor }: RequestOf<"revokeToken">): Promise<Token | null> {
  return db.transaction(async (transaction) => {
    const sql = "UPDATE tokens SET revoked_at = now() WHERE name = $1 AND revoked_at IS NULL RETURNING name";
    const revoked = await transaction.query(sql, [name]);
    if (revoked.length > 0) await audit(transaction, GLOBAL_SCOPE, actor, "revoked_token", name);
    const latest = `SELECT ${COLUMNS} FROM tokens WHERE name = $1 ORDER BY created_at DESC LIMIT 1`;
    return (await transaction.query<Token>(latest, [name]))[0] ?? null;
  });
}

export function listTokens(db: Queryable): Promise<Token[]> {
  return db.query(`SELECT ${COLUMNS} FROM tokens ORDER BY revoked_at IS NOT NULL, name, created_at`);
}

export async function findToken(db: Queryable, hash: string): Promise<Token | null> {
  const sql = `SELECT ${COLUMNS} FROM tokens WHERE hash = $1 AND revoked_at IS NULL`;
  return (await db.query<Token>(sql, [hash]))[0] ?? null;
}

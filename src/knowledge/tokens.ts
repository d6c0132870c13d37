// The calls that create, revoke and look up the service's tokens.
import * as z from "zod/mini";
import { WaysignError } from "../core/errors.ts";
import { GLOBAL_SCOPE } from "../core/workspace/project-names.ts";
import { audit } from "./audit-log.ts";
import { defineCall } from "./calls/define-call.ts";
import * as field from "./calls/fields.ts";
import type { Queryable } from "./drivers/database.ts";
import { TOKEN_LIMITS_MAX } from "./limits.ts";
import { ACCESS_LEVELS, type Token } from "./model/access.ts";
import { isoText } from "./sql/expressions.ts";

const COLUMNS = `name, access, projects, namespaces, ${isoText("created_at")} AS "createdAt",
  ${isoText("revoked_at")} AS "revokedAt"`;

/** Stores a new token. Only its hash is sent, so the knowledge base never sees the secret. */
export const createTokenCall = defineCall({
  name: "createToken",
  needs: "admin",
  input: z.object({
    hash: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
    name: field.name,
    access: z.enum(ACCESS_LEVELS),
    projects: field.names(TOKEN_LIMITS_MAX),
    namespaces: field.names(TOKEN_LIMITS_MAX),
    actor: field.actor,
  }),
  projects: () => "all",
  run({ db }, { hash, name, access, projects, namespaces, actor }): Promise<Token> {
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
  },
});

export const revokeTokenCall = defineCall({
  name: "revokeToken",
  needs: "admin",
  input: z.object({ name: field.name, actor: field.actor }),
  projects: () => "all",
  run({ db }, { name, actor }): Promise<Token | null> {
    return db.transaction(async (transaction) => {
      const sql =
        "UPDATE tokens SET revoked_at = now() WHERE name = $1 AND revoked_at IS NULL RETURNING name";
      const revoked = await transaction.query(sql, [name]);
      if (revoked.length > 0) await audit(transaction, GLOBAL_SCOPE, actor, "revoked_token", name);
      const latest = `SELECT ${COLUMNS} FROM tokens WHERE name = $1 ORDER BY created_at DESC LIMIT 1`;
      return (await transaction.query<Token>(latest, [name]))[0] ?? null;
    });
  },
});

export const tokensCall = defineCall({
  name: "tokens",
  needs: "admin",
  input: field.nothing,
  projects: () => "all",
  run({ db }): Promise<Token[]> {
    return db.query(`SELECT ${COLUMNS} FROM tokens ORDER BY revoked_at IS NOT NULL, name, created_at`);
  },
});

/** The service makes this call to authenticate each request. A revoked token is not found. */
export const findTokenCall = defineCall({
  name: "findToken",
  needs: "local",
  input: z.object({ hash: field.name }),
  run: ({ db }, { hash }) => findToken(db, hash),
});

async function findToken(db: Queryable, hash: string): Promise<Token | null> {
  const sql = `SELECT ${COLUMNS} FROM tokens WHERE hash = $1 AND revoked_at IS NULL`;
  return (await db.query<Token>(sql, [hash]))[0] ?? null;
}

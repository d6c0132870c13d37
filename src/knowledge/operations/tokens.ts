import * as z from "zod/mini";
import { WaysignError } from "../../core/errors.ts";
import { PROJECT_NAME_CHARS_MAX } from "../../core/limits.ts";
import { flag, list, patternField, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { projectPattern } from "../../core/text/project-patterns.ts";
import { PLAIN_NAME } from "../../core/text/text.ts";
import type { KnowledgeContext } from "../context.ts";
import { namespaces } from "../library/namespace-fields.ts";
import { TOKEN_LIMITS_MAX } from "../limits.ts";
import { type Access, hashOfToken, newToken, type Token } from "../model/access.ts";

const name = patternField(
  "Whose it is, as the audit log will show",
  PLAIN_NAME.pattern,
  PLAIN_NAME.form,
  String,
);
const limits = (description: string) =>
  z.optional(list(text(`${description}. May be repeated`, PROJECT_NAME_CHARS_MAX), TOKEN_LIMITS_MAX));

export const tokenCreate = defineOperation({
  name: "token create",
  summary: "Make a token for the service. It is shown only once.",
  input: z
    .object({
      name,
      project: limits("Only this project, or those that match this glob"),
      namespace: namespaces("Only this namespace of the library"),
      read_only: flag("It may not write"),
      admin: flag("It may also approve, promote, forget and restore"),
    })
    .check(z.refine((input) => !(input.read_only && input.admin), "cannot be both read-only and admin")),
  async run(context: KnowledgeContext, input) {
    const token = newToken();
    const knowledge = await context.knowledge();
    const created = await knowledge.createToken({
      hash: hashOfToken(token),
      name: input.name,
      access: accessOf(input),
      projects: (input.project ?? []).map(projectPattern),
      namespaces: input.namespace ?? [],
      actor: context.actor,
    });
    return { token, ...tokenView(created) };
  },
});

export const tokenList = defineOperation({
  name: "token list",
  summary: "See the tokens, without their secrets.",
  input: z.object({}),
  async run(context: KnowledgeContext) {
    const knowledge = await context.knowledge();
    return { tokens: (await knowledge.tokens({})).map(tokenView) };
  },
});

export const tokenRevoke = defineOperation({
  name: "token revoke",
  summary: "End a token at once, on every instance of the service.",
  input: z.object({ name }),
  async run(context: KnowledgeContext, input) {
    const knowledge = await context.knowledge();
    const revoked = await knowledge.revokeToken({ name: input.name, actor: context.actor });
    if (revoked) return tokenView(revoked);
    throw new WaysignError("not_found", {
      message: "There is no token of that name.",
      next: "See the names with `waysign token list`.",
    });
  },
});

function accessOf({ admin, read_only }: { admin?: boolean; read_only?: boolean }): Access {
  if (admin) return "admin";
  return read_only ? "read" : "write";
}

function tokenView({ createdAt, revokedAt, ...token }: Token) {
  return { ...token, created_at: createdAt, revoked_at: revokedAt };
}

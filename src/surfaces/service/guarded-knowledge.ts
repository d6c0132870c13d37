// Enforces each call's definition for a token. Every request to the service passes through here, whether it
// is an operation under /api or a direct call under /knowledge.
import { WaysignError } from "../../core/errors.ts";
import type { Redact } from "../../core/redaction/redact.ts";
import type { AnyCall } from "../../knowledge/calls/define-call.ts";
import { outOfScope, TokenScope } from "../../knowledge/calls/token-scope.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { type Actor, requireAccess, type Token } from "../../knowledge/model/access.ts";
import { knowledgeFrom } from "../../knowledge/sql-knowledge.ts";

/** The fields that are checked in every request that has them, whichever call it is for. */
interface CommonFields {
  projectId?: string;
  actor?: Actor;
}

/** The knowledge base as one token may use it. */
export function guardedKnowledge(knowledge: Knowledge, token: Token, redact: Redact): Knowledge {
  const scope = new TokenScope(knowledge, token, redact);
  return knowledgeFrom(async (call, given, ...rest) => {
    const request = await checkRequest(call, given, scope);
    const method = knowledge[call.name] as (...given: unknown[]) => Promise<unknown>;
    const answer = await method(request, ...rest);
    return call.restrictAnswer ? call.restrictAnswer(answer, scope) : answer;
  });
}

/** Returns the request as it may reach the knowledge base, or throws a refusal. */
async function checkRequest(call: AnyCall, given: unknown, scope: TokenScope): Promise<unknown> {
  // No token may make a "local" call. It needs a direct connection to the database.
  if (call.needs === "local") throw outOfScope("The service keeps this call to itself.");
  requireAccess(scope.access, call.needs);
  const request = parseRequest(call, given);
  const { projectId, actor } = request;
  await scope.requireProjects(call.projects?.(request) ?? (projectId === undefined ? [] : [projectId]));
  const authenticated = actor ? { ...request, actor: scope.authenticate(actor) } : request;
  return call.restrictRequest ? call.restrictRequest(authenticated, scope) : authenticated;
}

function parseRequest({ name, input }: AnyCall, given: unknown): CommonFields {
  const result = input.safeParse(given);
  if (result.success) return result.data as CommonFields;
  throw new WaysignError("bad_input", {
    message: `The field ${result.error.issues[0]?.path.join(".")} of the call ${name} is not valid.`,
    next: "Nothing changed. These calls are for waysign's own clients, and programs use /api.",
  });
}

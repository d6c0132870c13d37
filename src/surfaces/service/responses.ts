// Turns errors into HTTP responses, and parses request bodies. The web UI's server uses this too.
import type { Context as Exchange } from "hono";
import { type ErrorCode, EXIT, WaysignError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { explainFault } from "../../core/workspace/faults.ts";

const STATUS_BY_CODE: Partial<Record<ErrorCode, number>> = {
  bad_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  unknown_project: 404,
  changed: 409,
  too_large: 413,
  rate_limited: 429,
};

const STATUS_BY_EXIT: Record<number, number> = {
  [EXIT.badInput]: 400,
  [EXIT.notFound]: 404,
  [EXIT.held]: 409,
  [EXIT.unavailable]: 503,
};

/**
 * Gives the error that a client may see. A fault on the service's side may name the database, so it is logged
 * and replaced by a general message.
 */
export function errorForClient(fault: unknown, log: Log): WaysignError {
  const error = explainFault(fault);
  if (error.code in STATUS_BY_CODE) return error;
  log(`${error.message} ${error.next}`);
  const isAway = error.exitCode !== EXIT.internal;
  return new WaysignError(isAway ? "knowledge_unavailable" : "internal", {
    message: isAway ? "The service cannot use its database." : "The service failed unexpectedly.",
    next: "Try again later. Its log says why.",
  });
}

export function errorResponse(error: WaysignError): Response {
  const status = STATUS_BY_CODE[error.code] ?? STATUS_BY_EXIT[error.exitCode] ?? 500;
  const headers = {
    ...(error.code === "unauthorized" && { "www-authenticate": "Bearer" }),
    ...(error.code === "rate_limited" && { "retry-after": String(error.details.retry_after) }),
  };
  return Response.json({ error }, { status, headers });
}

/** Parses the request's body, which must be a JSON object. An empty body counts as `{}`. */
export async function bodyOf({ req }: Exchange): Promise<Record<string, unknown>> {
  const text = await req.text();
  try {
    const body: unknown = JSON.parse(text.trim() || "{}");
    if (typeof body === "object" && body !== null && !Array.isArray(body))
      return body as Record<string, unknown>;
  } catch {
    // The parser's own message is not used, because it would quote the body.
  }
  throw new WaysignError("bad_input", {
    message: "The body is not a JSON object.",
    next: "Nothing changed. See /openapi.json.",
  });
}

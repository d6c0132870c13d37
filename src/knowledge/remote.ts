// The knowledge base at the other end of the daemon's socket.
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { type ErrorJson, WaysignError } from "../base/errors.ts";
import { MIGRATION_WAIT_MS, QUERY_WAIT_MS } from "../base/limits.ts";
import type { Knowledge, KnowledgeMethod } from "./knowledge.ts";

export type Send = <Answer>(path: string, body: unknown, waitMs: number) => Promise<Answer>;

export const KNOWLEDGE_ROUTE = "/knowledge";
/** Answers once the embedded database has started. */
export const OPEN_ROUTE = "/open";
export const HEALTH_ROUTE = "/health";

/** The methods that cross the socket, and how long each may take. */
export const WAIT_MS_BY_METHOD: Record<KnowledgeMethod, number> = {
  identify: QUERY_WAIT_MS,
  schema: QUERY_WAIT_MS,
  migrate: MIGRATION_WAIT_MS,
  join: QUERY_WAIT_MS,
  findProject: QUERY_WAIT_MS,
  linkProject: MIGRATION_WAIT_MS,
  push: QUERY_WAIT_MS,
  pull: QUERY_WAIT_MS,
  failure: QUERY_WAIT_MS,
  failures: QUERY_WAIT_MS,
  fixes: QUERY_WAIT_MS,
  awaitingReview: QUERY_WAIT_MS,
  lookUp: QUERY_WAIT_MS,
  similar: QUERY_WAIT_MS,
  setLink: QUERY_WAIT_MS,
  upgrade: QUERY_WAIT_MS,
  stats: QUERY_WAIT_MS,
};

export function remoteKnowledge(send: Send): Knowledge {
  const methods = Object.entries(WAIT_MS_BY_METHOD).map(([method, waitMs]) => [
    method,
    (body: unknown) => send(`${KNOWLEDGE_ROUTE}/${method}`, body, waitMs),
  ]);
  return Object.fromEntries(methods) as Knowledge;
}

/** Rejects with a WaysignError for what the daemon refused, and with the system's error for the rest. */
export function socketSender(socketPath: string): Send {
  return <Answer>(path: string, body: unknown, waitMs: number) =>
    new Promise<Answer>((resolve, reject) => {
      const options = { socketPath, path, method: "POST", agent: false, signal: AbortSignal.timeout(waitMs) };
      const call = request(options, (reply) => {
        text(reply)
          .then((json) => answerOf<Answer>(reply.statusCode, json))
          .then(resolve, reject);
      });
      call.setHeader("content-type", "application/json");
      call.on("error", reject).end(JSON.stringify(body));
    });
}

function answerOf<Answer>(status: number | undefined, json: string): Answer {
  if (status === 200) return JSON.parse(json) as Answer;
  throw WaysignError.fromJSON((JSON.parse(json) as { error: ErrorJson }).error);
}

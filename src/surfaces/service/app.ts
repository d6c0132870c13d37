// The service's routes. /api offers operations to any program, and /knowledge offers the knowledge base's
// calls to waysign's own clients.

import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { WaysignError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { withDeadline } from "../../core/time/retry.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { KNOWLEDGE_METHODS } from "../../knowledge/call-list.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { CONNECT_WAIT_MS } from "../../knowledge/limits.ts";
import { HEALTH_ROUTE, KNOWLEDGE_ROUTE } from "../../knowledge/remote/client.ts";
import { respond } from "../../knowledge/remote/respond.ts";
import { awaitChangeCall } from "../../knowledge/sync/await-change.ts";
import { SERVICE } from "../limits.ts";
import { guardedKnowledge } from "./guarded-knowledge.ts";
import {
  type AuthenticatedEnv,
  type AuthenticationOptions,
  allowOwnHostsOnly,
  answerAtShutdown,
  limitBodySize,
  requireToken,
} from "./middleware.ts";
import { openApiDocument } from "./openapi.ts";
import { routeOf, runOperation, SERVICE_OPERATIONS } from "./operations.ts";
import { bodyOf, errorForClient, errorResponse } from "./responses.ts";

export interface AppOptions extends AuthenticationOptions {
  workspace: Workspace;
  ownProjectId: string | undefined;
  publicUrls: readonly string[];
  log: Log;
  stopping: AbortSignal;
}

export function createApp(options: AppOptions): Hono<AuthenticatedEnv> {
  const { workspace, knowledge, ownProjectId, publicUrls, log } = options;
  const { redact } = workspace.forRemoteCaller();
  const explain = (error: unknown): WaysignError => errorForClient(error, log);
  const [authenticate, checkHealth] = [requireToken(options), healthCheck(knowledge)];
  const app = new Hono<AuthenticatedEnv>();

  app.use(secureHeaders({ strictTransportSecurity: false }));
  // This comes before the check of the Host header, because a load balancer asks by IP address. It reveals
  // nothing else.
  app.on(["GET", "POST"], HEALTH_ROUTE, async (exchange) => exchange.json(await checkHealth()));
  app.use(allowOwnHostsOnly(publicUrls));
  app.get("/openapi.json", (exchange) => exchange.json(openApiDocument(publicUrls)));

  app.use("/api/*", authenticate, limitBodySize(SERVICE.operationBytes));
  for (const served of SERVICE_OPERATIONS) {
    app.post(routeOf(served), async (exchange) => {
      const { token } = exchange.var;
      const request = {
        service: { workspace, knowledge },
        knowledge: guardedKnowledge(knowledge, token, redact),
        token,
        ownProjectId,
      };
      return Response.json(await runOperation(served, request, await bodyOf(exchange)));
    });
  }

  app.use(`${KNOWLEDGE_ROUTE}/*`, authenticate, limitBodySize(SERVICE.syncBytes));
  app.use(`${KNOWLEDGE_ROUTE}/${awaitChangeCall.name}`, answerAtShutdown(options.stopping));
  for (const method of KNOWLEDGE_METHODS) {
    app.post(`${KNOWLEDGE_ROUTE}/${method}`, async (exchange) => {
      const guarded = guardedKnowledge(knowledge, exchange.var.token, redact);
      return (await respond(guarded, method, await bodyOf(exchange), explain)).response;
    });
  }

  app.notFound(() => errorResponse(noSuchRoute()));
  app.onError((error) => errorResponse(explain(error)));
  return app;
}

/**
 * The health check needs no token, so simultaneous requests share one query and cannot flood the database.
 */
function healthCheck(knowledge: Knowledge): () => Promise<{ status: "ok" }> {
  let asking: Promise<unknown> | undefined;
  const silent = (): WaysignError =>
    new WaysignError("knowledge_unavailable", {
      message: "The database does not answer.",
      next: "Check its server.",
    });
  return async () => {
    asking ??= knowledge.identify({}).finally(() => {
      asking = undefined;
    });
    await withDeadline(asking, CONNECT_WAIT_MS, silent);
    return { status: "ok" };
  };
}

function noSuchRoute(): WaysignError {
  return new WaysignError("not_found", {
    message: "The service has no such route. Operations take POST.",
    next: "See /openapi.json. If a newer waysign has called this, the service needs upgrading too.",
  });
}

// The page's HTTP routes: the operations under /api, the board's live stream, and the static files.

import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { streamSSE } from "hono/streaming";
import { WaysignError } from "../../../core/errors.ts";
import { type InputSchema, type Operation, parseInput } from "../../../core/operations/operation.ts";
import { shippedPageFile } from "../../../core/package.ts";
import { explainFault } from "../../../core/workspace/faults.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { SERVICE } from "../../limits.ts";
import { allowOwnHostsOnly, limitBodySize } from "../../service/middleware.ts";
import { bodyOf, errorResponse } from "../../service/responses.ts";
import type { PageKeys } from "./keys.ts";
import { sendFrames } from "./live.ts";
import { PAGE_OPERATIONS } from "./operations.ts";
import type { PageOrigin } from "./origin.ts";
import { asPerson } from "./person.ts";
import { RadarStandIn } from "./radar.ts";
import { Retries } from "./retries.ts";

type PageOperation = Operation<InputSchema, unknown, KnowledgeContext>;

const [NONE, SELF] = [["'none'"], ["'self'"]];
const CONTENT_POLICY = {
  defaultSrc: NONE,
  scriptSrc: SELF,
  styleSrc: SELF,
  imgSrc: SELF,
  connectSrc: SELF,
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
  // With Trusted Types required and no policy allowed, the browser refuses to turn any string into markup.
  requireTrustedTypesFor: ["'script'"],
  trustedTypes: NONE,
};
const FILE_TYPES = { "main.js": "text/javascript", "main.css": "text/css", "icon.svg": "image/svg+xml" };

export function createPageApp(origin: PageOrigin, keys: PageKeys, stopping: AbortSignal): Hono {
  const [app, retries, radar] = [new Hono(), new Retries(), new RadarStandIn(origin)];
  app.use(secureHeaders({ strictTransportSecurity: false, contentSecurityPolicy: CONTENT_POLICY }));
  app.use(async (exchange, next) => {
    await next();
    exchange.header("cache-control", "no-store");
  });
  app.use(allowOwnHostsOnly([]));

  app.use("/api/*", keys.require, limitBodySize(SERVICE.operationBytes));
  for (const [route, operation] of Object.entries<PageOperation>(PAGE_OPERATIONS)) {
    app.post(`/api/${route}`, async (exchange) => {
      const [key, body] = [exchange.req.header("idempotency-key"), await bodyOf(exchange)];
      const request = JSON.stringify([route, body]);
      return Response.json(await retries.once(key, request, () => perform(origin, operation, body)));
    });
  }
  app.get("/api/events", (exchange) =>
    streamSSE(exchange, (stream) => {
      const left = new AbortController();
      const leave = (): void => left.abort();
      stream.onAbort(leave);
      stopping.addEventListener("abort", leave, { signal: left.signal });
      radar.watchUntil(left.signal);
      return sendFrames(origin, (data) => stream.writeSSE({ data }), left.signal);
    }),
  );
  app.all("/api/*", () => errorResponse(noSuchRoute()));

  // Static files hold no user data, so they need no key. They are read once at the start, so that upgrading
  // waysign while it runs cannot mix files of two builds.
  for (const [name, type] of Object.entries(FILE_TYPES)) {
    const text = shippedPageFile(name);
    app.get(`/${name}`, (exchange) => exchange.body(text, 200, { "content-type": `${type}; charset=utf-8` }));
  }
  const shell = shippedPageFile("index.html");
  app.get("*", keys.redeemOneTimeKey, (exchange) => exchange.html(shell));

  app.notFound(() => errorResponse(noSuchRoute()));
  app.onError((error) => errorResponse(explainFault(error)));
  return app;
}

async function perform(origin: PageOrigin, operation: PageOperation, body: unknown): Promise<unknown> {
  const input = parseInput(operation, body, "Correct it, and try again.");
  return asPerson(origin, async (context) => {
    const result = await operation.run(context, input);
    await context.finish();
    context.delivered();
    return context.withWarnings(result);
  });
}

function noSuchRoute(): WaysignError {
  return new WaysignError("not_found", {
    message: "The page has no such route. Operations take POST.",
    next: "If waysign was upgraded while this page was open, load it again.",
  });
}

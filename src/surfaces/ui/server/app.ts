// The page's HTTP routes: the operations under /api, the board's live stream, and the static files.
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { streamSSE } from "hono/streaming";
import { WaysignError } from "../../../core/errors.ts";
import { type InputSchema, type Operation, parseInput } from "../../../core/operations/operation.ts";
import { shippedPageFile } from "../../../core/package.ts";
import { explainFault } from "../../../core/workspace/faults.ts";
import type { Caller } from "../../../core/workspace/workspace.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { SERVICE } from "../../limits.ts";
import { allowOwnHostsOnly, limitBodySize } from "../../service/middleware.ts";
import { bodyOf, errorResponse } from "../../service/responses.ts";
import type { PageKeys } from "./keys.ts";
import { sendFrames } from "./live.ts";
import { PAGE_OPERATIONS } from "./operations.ts";
import { asPerson } from "./person.ts";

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

export function createPageApp(caller: Caller, keys: PageKeys, stopping: AbortSignal): Hono {
  const app = new Hono();
  app.use(secureHeaders({ strictTransportSecurity: false, contentSecurityPolicy: CONTENT_POLICY }));
  app.use(async (exchange, next) => {
    await next();
    exchange.header("cache-control", "no-store");
  });
  app.use(allowOwnHostsOnly([]));

  app.use("/api/*", keys.require, limitBodySize(SERVICE.operationBytes));
  for (const [route, operation] of Object.entries<PageOperation>(PAGE_OPERATIONS)) {
    app.post(`/api/${route}`, async (exchange) =>
      Response.json(await perform(caller, operation, await bodyOf(exchange))),
    );
  }
  app.get("/api/events", (exchange) =>
    streamSSE(exchange, (stream) => {
      const left = new AbortController();
      const leave = (): void => left.abort();
      stream.onAbort(leave);
      stopping.addEventListener("abort", leave, { signal: left.signal });
      return sendFrames(caller, (data) => stream.writeSSE({ data }), left.signal);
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

function perform(caller: Caller, operation: PageOperation, body: unknown): Promise<unknown> {
  const input = parseInput(operation, body, "Correct it, and try again.");
  return asPerson(caller, async (context) => {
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

// Starts the team's HTTP service, for `waysign serve`. It keeps nothing between requests but its rate limits.

import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { isIPv6 } from "node:net";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { userPath } from "../../core/files/paths.ts";
import type { Log } from "../../core/log.ts";
import type { Context } from "../../core/operations/context.ts";
import { isLoopback } from "../../core/settings/knowledge-location.ts";
import { knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { sync } from "../../fixes/sync/sync.ts";
import { connect, type OpenConnection } from "../../knowledge/connect.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { CONNECTIONS_MAX } from "../../knowledge/limits.ts";
import { SERVICE } from "../limits.ts";
import { createApp } from "./app.ts";
import { drain, listenOn } from "./listener.ts";
import type { ServeOptions } from "./options.ts";

export interface Service {
  url: string;
  stop(): Promise<void>;
}

export async function startService(
  context: KnowledgeContext,
  options: ServeOptions,
  log: Log,
): Promise<Service> {
  const { port = SERVICE.port, listen = "127.0.0.1", public_url: publicUrls = [] } = options;
  const { workspace } = context;
  refuseUnsafe(listen, options);
  const server = makeServer(workspace, options);
  const connection = await context.keptOpen(connectToDatabase(context));
  const stopping = new AbortController();
  const app = createApp({
    workspace,
    stopping: stopping.signal,
    knowledge: connection.knowledge,
    ownProjectId: await ownProject(context, connection),
    publicUrls,
    requestsPerMinute: options.rate ?? SERVICE.requestsPerMinute,
    isBehindProxy: options.behind_proxy === true,
    log,
  });
  await connection.knowledge.serviceStarted({});
  const remedy = "Choose another --port or --listen.";
  const ownPort = await listenOn(server, app.fetch, { address: listen, port, advice: remedy });
  const host = isIPv6(listen) ? `[${listen}]` : listen;
  const url = `${options.tls_cert ? "https" : "http"}://${host}:${ownPort}`;
  return {
    url,
    stop() {
      stopping.abort();
      return drain(server);
    },
  };
}

function refuseUnsafe(listen: string, { tls_cert, behind_proxy, public_url = [] }: ServeOptions): void {
  if (!isLoopback(listen) && !tls_cert && !behind_proxy) {
    throw new WaysignError("bad_input", {
      message: "Beyond loopback, tokens and code would cross the network in the clear.",
      next: "Give --tls-cert and --tls-key, or --behind-proxy where a proxy does the TLS.",
    });
  }
  if ((isLoopback(listen) && !behind_proxy) || public_url.length > 0) return;
  throw new WaysignError("bad_input", {
    message: "The service answers only under the names that it knows to be its own.",
    next: "Give its address, as in --public-url https://waysign.example.",
  });
}

function makeServer({ caller }: Workspace, { tls_cert, tls_key }: ServeOptions): Server {
  const deadlines = { requestTimeout: SERVICE.receiveMs };
  if (!tls_cert || !tls_key) return createServer(deadlines);
  try {
    const [cert, key] = [tls_cert, tls_key].map((file) =>
      readFileSync(userPath(file, caller.env, caller.cwd)),
    );
    return createTlsServer({ ...deadlines, cert, key });
  } catch (cause) {
    throw new WaysignError("bad_input", {
      message: `Cannot use that certificate and key: ${messageOf(cause)}.`,
      next: "Name two readable PEM files that belong together.",
      cause,
    });
  }
}

function connectToDatabase({ workspace }: Context): Promise<OpenConnection> {
  if (knowledgeLocationOf(workspace).kind !== "service")
    return connect(workspace, () => {}, { connectionsMax: CONNECTIONS_MAX.service });
  throw new WaysignError("bad_config", {
    message: "The settings here name another service, and a service needs a database.",
    next: "Set WAYSIGN_DATABASE_URL, and start it outside any project that has joined a service.",
  });
}

/**
 * Gives the id of the project in whose repository the service was started, if any. It always contacts the
 * knowledge base, so that the service fails at start-up if that cannot be used.
 */
async function ownProject(
  { workspace, report }: Context,
  connection: OpenConnection,
): Promise<string | undefined> {
  report.progress("Reaching the knowledge base");
  if (workspace.repository)
    return (await sync(workspace, connection, { progress: report.progress })).project.id;
  await connection.knowledge.identify({});
  return undefined;
}

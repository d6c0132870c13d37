import { once } from "node:events";
import { chmodSync, mkdtempSync, rmdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createAdaptorServer } from "@hono/node-server";
import { Hono } from "hono";
import { randomId } from "../../../coord/ids.ts";
import { WaysignError } from "../../core/errors.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { KNOWLEDGE_METHODS } from "../../knowledge/call-list.ts";
import { HEALTH_ROUTE, KNOWLEDGE_ROUTE, OPEN_ROUTE } from "../../knowledge/remote/client.ts";
import { respond } from "../../knowledge/remote/respond.ts";
import type { LazyKnowledge } from "./lazy-knowledge.ts";

export interface ApiCallbacks {
  /**
   * Wraps each request, to keep the daemon from going idle. The health check is not wrapped, so it keeps no
   * daemon alive.
   */
  aroundCall(answer: () => Promise<void>): Promise<void>;
  onFault(error: unknown): void;
}

export interface DaemonApi {
  socket: string;
  close(): Promise<void>;
}

/** A socket's path may have 104 bytes on macOS, including the closing NUL, and 108 on Linux. */
const SOCKET_PATH_BYTES_MAX = 103;
const SOCKET_NAME = "api.sock";

/**
 * Serves the knowledge base on a socket to this user's other processes. There are no tokens: only the
 * socket's file permissions protect it.
 */
export async function serveApi(
  folder: string,
  lazyKnowledge: LazyKnowledge,
  callbacks: ApiCallbacks,
): Promise<DaemonApi> {
  const socket = socketPath(folder);
  const server = createAdaptorServer({ fetch: routes(lazyKnowledge, callbacks).fetch });
  await once(server.listen(socket), "listening");
  if (process.platform !== "win32") chmodSync(socket, 0o600);
  return {
    socket,
    async close() {
      await new Promise((closed) => server.close(closed));
      removeSocket(folder, socket);
    },
  };
}

/**
 * Deletes a socket, and its temporary folder if it has one. This also cleans up after a daemon that was
 * killed.
 */
export function removeSocket(folder: string, socket: string): void {
  if (!socket.endsWith(SOCKET_NAME)) return;
  rmSync(socket, { force: true });
  try {
    if (dirname(socket) !== folder) rmdirSync(dirname(socket));
  } catch {
    // The operating system may already have cleared its temporary folder.
  }
}

function socketPath(folder: string): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\waysign-${randomId()}`;
  const fits = (path: string): boolean => Buffer.byteLength(path) <= SOCKET_PATH_BYTES_MAX;
  const beside = join(folder, SOCKET_NAME);
  if (fits(beside)) {
    removeSocket(folder, beside);
    return beside;
  }
  const temporary = fits(join(tmpdir(), "waysign-XXXXXX", SOCKET_NAME)) ? tmpdir() : "/tmp";
  return join(mkdtempSync(join(temporary, "waysign-")), SOCKET_NAME);
}

function routes(lazyKnowledge: LazyKnowledge, callbacks: ApiCallbacks): Hono {
  const app = new Hono();
  app.all(HEALTH_ROUTE, (context) => context.json({ pid: process.pid }));
  app.use((_context, next) => callbacks.aroundCall(next));
  app.post(OPEN_ROUTE, async (context) => {
    await lazyKnowledge.open();
    return context.json({});
  });
  for (const method of KNOWLEDGE_METHODS) {
    app.post(`${KNOWLEDGE_ROUTE}/${method}`, async (context) => {
      const { response, finished } = await respond(
        await lazyKnowledge.open(),
        method,
        await context.req.json(),
        explainFault,
      );
      void callbacks.aroundCall(() => finished);
      return response;
    });
  }
  app.notFound((context) => {
    const error = new WaysignError("knowledge_unavailable", {
      message: "The running daemon is of another waysign version, and does not know this request.",
      next: "Run `waysign daemon stop`, then try again.",
    });
    return context.json({ error }, 404);
  });
  app.onError((error, context) => {
    callbacks.onFault(error);
    return context.json({ error: explainFault(error) }, 500);
  });
  return app;
}

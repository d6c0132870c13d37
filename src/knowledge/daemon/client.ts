// The client for the embedded database. Only the daemon may open that, so this sends each call to the
// daemon's socket, and starts the daemon if it is not running.

import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import { logFile } from "../../core/log.ts";
import { isNewerBuild, thisBuild } from "../../core/package.ts";
import { EMBEDDED } from "../../core/settings/knowledge-location.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { MINUTE } from "../../core/time/duration.ts";
import { embeddedFolder } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { OpenKnowledge } from "../knowledge.ts";
import { CONNECT_WAIT_MS } from "../limits.ts";
import type { TakePage } from "../model/backup-records.ts";
import { HEALTH_ROUTE, OPEN_ROUTE, remoteKnowledge, type Send } from "../remote/client.ts";
import { socketSender } from "../remote/send.ts";
import { POLL_MS, runningDaemon, stopDaemon } from "./control.ts";
import { type DaemonPaths, type DaemonState, daemonPaths } from "./paths.ts";
import { isSandboxed, startDaemon } from "./wake.ts";

/** The embedded database's first start takes about five seconds, and far longer on a busy machine. */
const DAEMON_START_WAIT_MS = 2 * MINUTE;

const CREATING = "Creating the embedded PostgreSQL database (first start only)";
const STARTS_MAX = 3;
/** These errors mean that the daemon has exited or was killed since it was found, so it is started again. */
const DAEMON_GONE_CODES = ["ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE"];

export function daemonKnowledge(workspace: Workspace, progress: Progress): OpenKnowledge {
  let send: Send | undefined;
  return remoteKnowledge(async <Answer>(path: string, body: unknown, waitMs: number, take?: TakePage) => {
    for (let attempt = 1; ; attempt++) {
      try {
        send ??= await connectToDaemon(workspace, progress);
        return await send<Answer>(path, body, waitMs, take);
      } catch (error) {
        if (error instanceof WaysignError) throw error;
        send = undefined;
        // A paged call is never retried, because `take` would get the earlier pages twice.
        if (take || attempt === STARTS_MAX || !DAEMON_GONE_CODES.includes(errorCode(error)))
          throw unreachable(workspace, error);
      }
    }
  });
}

async function connectToDaemon(workspace: Workspace, progress: Progress): Promise<Send> {
  const paths = daemonPaths(workspace, EMBEDDED);
  await replaceIfOlder(workspace, paths);
  const isFirstStart = !existsSync(embeddedFolder(workspace.folders));
  const endMs = performance.now() + DAEMON_START_WAIT_MS;
  for (let starts = 0; performance.now() < endMs; await sleep(POLL_MS)) {
    const daemon = runningDaemon(paths);
    if (daemon?.store !== "open") progress(isFirstStart ? CREATING : "Starting the database");
    const send = daemon && (await senderIfReady(paths, daemon));
    if (send) return send;
    if (!daemon && isSandboxed(workspace.caller.env)) throw notFromSandbox();
    if (startDaemon(workspace, EMBEDDED) && ++starts > STARTS_MAX)
      throw new Error("it ends as soon as it has started");
  }
  throw new Error("it has not started in time");
}

/**
 * Stops a daemon of an older build, which lacks this waysign's migrations and calls. Inside a sandbox it is
 * left running, because no new one could be started from there.
 */
async function replaceIfOlder({ caller }: Workspace, paths: DaemonPaths): Promise<void> {
  const daemon = runningDaemon(paths);
  if (daemon && isNewerBuild(thisBuild(), daemon) && !isSandboxed(caller.env))
    await stopDaemon(paths, daemon);
}

/**
 * Gives undefined while the daemon is still starting. The health check has a short timeout, to detect a
 * daemon that hangs. Opening the database has a long one.
 */
async function senderIfReady(paths: DaemonPaths, { socket, store }: DaemonState): Promise<Send | undefined> {
  if (!socket || store === "opening") return undefined;
  const send = socketSender(socket);
  try {
    await send(HEALTH_ROUTE, {}, CONNECT_WAIT_MS);
    if (store === "shut") await send(OPEN_ROUTE, {}, DAEMON_START_WAIT_MS);
    return send;
  } catch (error) {
    if (DAEMON_GONE_CODES.includes(errorCode(error)) || runningDaemon(paths)?.store !== store)
      return undefined;
    throw error;
  }
}

function unreachable({ folders }: Workspace, cause: unknown): WaysignError {
  const why = errorCode(cause) === "ABORT_ERR" ? "it does not answer" : messageOf(cause);
  return new WaysignError("knowledge_unavailable", {
    message: `Cannot reach the daemon that holds the embedded database: ${why}.`,
    next: `See ${logFile(folders)}, or run \`waysign daemon stop\` and try again. Events wait on the board.`,
    cause,
  });
}

function notFromSandbox(): WaysignError {
  return new WaysignError("knowledge_unavailable", {
    message:
      "The daemon that holds the embedded database is not running, and is never started from a sandbox.",
    next: "Run `waysign sync` outside the sandbox. Events wait on the board until then.",
  });
}

// Checks the daemon and the knowledge base, without starting, creating or migrating either.
import { existsSync } from "node:fs";
import { WaysignError } from "../../core/errors.ts";
import { logFile } from "../../core/log.ts";
import { packageVersion } from "../../core/package.ts";
import { schemaError } from "../../core/schema-errors.ts";
import { formatAge } from "../../core/time/duration.ts";
import { addressOf, embeddedFolder, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { openRemote } from "../../knowledge/connect.ts";
import { isConnectionDenied } from "../../knowledge/connection-denied.ts";
import type { DaemonState } from "../../knowledge/daemon/paths.ts";
import { checkFolder } from "../../knowledge/drivers/embedded-faults.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { CONNECT_WAIT_MS } from "../../knowledge/limits.ts";
import { HEALTH_ROUTE, remoteKnowledge } from "../../knowledge/remote/client.ts";
import { socketSender } from "../../knowledge/remote/send.ts";
import { type CheckResult, degraded, note, ok } from "./check.ts";

const RESTART = "Run `waysign daemon stop`. It starts again when it is needed.";

export async function checkDaemon(
  workspace: Workspace,
  daemon: DaemonState | undefined,
): Promise<CheckResult> {
  if (!daemon) return ok("Not running. It starts when it is needed.");
  const { process, version, startedAt, socket, store } = daemon;
  const running = `Running as pid ${process.pid}, started ${formatAge(startedAt)}`;
  if (version !== packageVersion()) return degraded(`${running}, from waysign ${version}.`, RESTART);
  if (!socket || store === "opening") return ok(`${running}, and still starting.`);
  return socketSender(socket)(HEALTH_ROUTE, {}, CONNECT_WAIT_MS).then(
    () => ok(`${running}.`),
    (error: unknown) =>
      error instanceof WaysignError && isConnectionDenied(error.cause)
        ? degraded(`${running}. ${error.message}`, error.next)
        : degraded(`${running}, but it does not answer.`, `${RESTART} See ${logFile(workspace.folders)}`),
  );
}

export async function checkDatabase(
  workspace: Workspace,
  daemon: DaemonState | undefined,
): Promise<CheckResult> {
  const location = knowledgeLocationOf(workspace);
  if (location.kind !== "embedded") {
    const server = await openRemote(workspace, location);
    return checkSchema(workspace, server).finally(() => server.close());
  }
  if (daemon?.socket && daemon.store === "open") {
    const send = socketSender(daemon.socket);
    return checkSchema(
      workspace,
      remoteKnowledge((path, body) => send(path, body, CONNECT_WAIT_MS)),
    );
  }
  const folder = embeddedFolder(workspace.folders);
  if (!existsSync(folder)) return ok(`Embedded, and not made yet. The first sync makes it in ${folder}`);
  checkFolder(folder);
  return note(
    `Embedded, in ${folder}. It is not open, so its schema was not read.`,
    "`waysign db status` opens it and looks. `waysign repair` reads all of it.",
  );
}

async function checkSchema(workspace: Workspace, knowledge: Knowledge): Promise<CheckResult> {
  const { engine, version, pending, refusal } = await knowledge.schema({});
  if (refusal) throw schemaError("The knowledge base", refusal);
  const found = `${engine}, at schema version ${version}: ${addressOf(workspace, knowledgeLocationOf(workspace))}`;
  return pending.length === 0
    ? ok(found)
    : note(found, "The next sync migrates it, as does `waysign db migrate`.");
}

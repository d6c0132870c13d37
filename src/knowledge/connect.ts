// Chooses the client for a knowledge location. Each kind is imported only when used, so that a command which
// talks to the daemon or a service loads no SQL.
import type { KnowledgeLocation, RemoteLocation } from "../core/settings/knowledge-location.ts";
import type { Progress } from "../core/terminal/progress.ts";
import { addressOf, knowledgeLocationOf } from "../core/workspace/knowledge-location.ts";
import type { Workspace } from "../core/workspace/workspace.ts";
import type { Knowledge, OpenKnowledge } from "./knowledge.ts";

export interface OpenConnection extends KnowledgeConnection {
  knowledge: OpenKnowledge;
}

export interface ConnectOptions {
  location?: KnowledgeLocation;
  connectionsMax?: number;
}

/**
 * Gives a client for the workspace's knowledge base. A server or a service is reached directly, and the
 * embedded database through the daemon. Nothing connects until the first call.
 */
export async function connect(
  workspace: Workspace,
  progress: Progress,
  { location = knowledgeLocationOf(workspace), connectionsMax }: ConnectOptions = {},
): Promise<OpenConnection> {
  const address = addressOf(workspace, location);
  if (location.kind !== "embedded")
    return { address, knowledge: await openRemote(workspace, location, connectionsMax) };
  const { daemonKnowledge } = await import("./daemon/client.ts");
  return { address, knowledge: daemonKnowledge(workspace, progress) };
}

export async function openRemote(
  { caller, config }: Workspace,
  { kind, url, secret }: RemoteLocation,
  connectionsMax?: number,
): Promise<OpenKnowledge> {
  if (kind === "service") {
    const { serviceKnowledge } = await import("./remote/service.ts");
    return serviceKnowledge(url, { token: secret, caFile: config.settings["service.ca_file"] });
  }
  const { openServer } = await import("./drivers/server.ts");
  const { sqlKnowledge } = await import("./sql-knowledge.ts");
  return sqlKnowledge(openServer(url, { password: secret, connectionsMax, env: caller.env }));
}

export interface KnowledgeConnection {
  knowledge: Knowledge;
  /** The address as it is shown to people. */
  address: string;
}

import type { Progress } from "../base/progress.ts";
import type { OpenKnowledge } from "../knowledge/knowledge.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Connection } from "./binding.ts";
import { knowledgeAddress } from "./daemon/place.ts";

export interface OpenConnection extends Connection {
  knowledge: OpenKnowledge;
}

/** A server is spoken to directly, and the embedded database through the daemon. Neither connects yet. */
export async function connect(workspace: Workspace, progress: Progress): Promise<OpenConnection> {
  const address = knowledgeAddress(workspace);
  const url = workspace.config.settings["database.url"];
  if (url) return { address, knowledge: await serverKnowledge(url) };
  const { daemonKnowledge } = await import("./daemon/client.ts");
  return { address, knowledge: { ...daemonKnowledge(workspace, progress), close: async () => {} } };
}

export async function serverKnowledge(url: string): Promise<OpenKnowledge> {
  const { openServer } = await import("../knowledge/drivers/server.ts");
  const { sqlKnowledge } = await import("../knowledge/sql-knowledge.ts");
  return sqlKnowledge(openServer(url));
}

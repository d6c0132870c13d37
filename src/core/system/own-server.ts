// waysign's MCP server as a subprocess, called as a host would call it.
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { CLI_PATH, packageVersion } from "../package.ts";

/** A key of a call's `_meta`. With it the answer also has what `--json` prints. */
export const WANTS_JSON = "waysign/structured";

export interface OwnServer {
  /** The program and its first arguments, where it is not this very install. */
  program?: readonly [string, ...string[]];
  cwd: string;
  env: Record<string, string>;
  connectWaitMs?: number;
}

export async function withOwnServer<T>(
  { program: [command, ...args] = [process.execPath, CLI_PATH], cwd, env, connectWaitMs }: OwnServer,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const [{ Client }, { StdioClientTransport }] = await Promise.all([
    import("@modelcontextprotocol/sdk/client/index.js"),
    import("@modelcontextprotocol/sdk/client/stdio.js"),
  ]);
  const client = new Client({ name: "waysign", version: packageVersion() });
  const transport = new StdioClientTransport({ command, args: [...args, "mcp"], cwd, env, stderr: "ignore" });
  try {
    await client.connect(transport, { timeout: connectWaitMs });
    return await work(client);
  } finally {
    await client.close();
  }
}

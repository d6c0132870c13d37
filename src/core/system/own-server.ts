// Starts waysign's own MCP server and calls it as a host would, for `doctor` and `library eval`.
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { CLI_PATH, packageVersion } from "../package.ts";

/** A call that sets this key in its `_meta` also gets the result as `--json` prints it. */
export const WANTS_JSON = "waysign/structured";

export interface OwnServer {
  /** The program to start and its first arguments. The default is this install's CLI. */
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

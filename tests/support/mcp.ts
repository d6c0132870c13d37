import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished } from "vitest";
import { CLI_PATH } from "../../src/core/package.ts";

export async function connect(box, cwd, { flags = [], env = {}, root = undefined } = {}) {
  const client = new Client({ name: "test", version: "1" }, { capabilities: root ? { roots: {} } : {} });
  if (root)
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  const server = {
    command: process.execPath,
    args: [CLI_PATH, "mcp", ...flags],
    cwd,
    env: { ...box.env, ...env },
  };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  async function call(name, args = {}, { isError = undefined, meta = undefined } = {}) {
    const result = await client.callTool({ name, arguments: args, _meta: meta });
    expect(result.isError, result.content[0].text).toBe(isError);
    return result.content[0].text;
  }
  return { call, tools: async () => (await client.listTools()).tools };
}

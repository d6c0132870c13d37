// Calls an operation through each way in that stays open: an MCP server, the page's server and the service.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CLI_PATH } from "../../../src/core/package.ts";
import { SERVICE_OPERATIONS } from "../../../src/surfaces/service/operations.ts";
import { PAGE_OPERATIONS } from "../../../src/surfaces/ui/server/operations.ts";
import type { Machine } from "./machine.ts";

export interface Surface {
  name: string;
  has(operation: string): boolean;
  call(operation: string, input: Record<string, unknown>): Promise<unknown>;
  close(): Promise<unknown>;
}

export async function mcpSurface({ env }: Machine, cwd: string): Promise<Surface> {
  const client = new Client({ name: "bench", version: "1" });
  const args = [CLI_PATH, "mcp", "--tools", "all"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  const { tools } = await client.listTools();
  const toolOf = (operation: string): string => operation.replace(" ", "_");
  return {
    name: "MCP",
    has: (operation) => tools.some(({ name }) => name === toolOf(operation)),
    async call(operation, input) {
      const { isError, content } = await client.callTool({ name: toolOf(operation), arguments: input });
      if (isError) throw new Error(JSON.stringify(content));
    },
    close: () => client.close(),
  };
}

export const pageSurface = (machine: Machine, cwd: string): Promise<Surface> =>
  httpSurface("page", machine, cwd, ["ui", "--no-open"], Object.keys(PAGE_OPERATIONS));

export function serviceSurface(machine: Machine, cwd: string): Promise<Surface> {
  const { token } = machine.json<{ token: string }>(cwd, "token", "create", "bench");
  const routes = SERVICE_OPERATIONS.map(({ operation }) => routeOf(operation.name));
  return httpSurface("HTTP", machine, cwd, ["serve", "--port", "0", "--rate", "100000"], routes, token);
}

const routeOf = (operation: string): string => operation.replace(" ", "/");

async function httpSurface(
  name: string,
  { env }: Machine,
  cwd: string,
  words: string[],
  routes: string[],
  token?: string,
): Promise<Surface> {
  const server = spawn(process.execPath, [CLI_PATH, ...words, "--json"], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  process.on("exit", () => server.kill());
  const [line] = await once(createInterface(server.stdout), "line");
  const url = new URL((JSON.parse(line) as { url: string }).url);
  const authorization = `Bearer ${token ?? url.searchParams.get("key")}`;
  return {
    name,
    has: (operation) => routes.includes(routeOf(operation)),
    async call(operation, input) {
      const response = await fetch(new URL(`/api/${routeOf(operation)}`, url), {
        method: "POST",
        headers: { authorization, "content-type": "application/json", connection: "close" },
        body: JSON.stringify(input),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
    },
    close: () => Promise.all([once(server, "close"), server.kill()]),
  };
}

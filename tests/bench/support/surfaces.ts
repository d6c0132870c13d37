import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CLI_PATH } from "../../../src/core/package.ts";
import { SERVICE_OPERATIONS } from "../../../src/surfaces/service/operations.ts";
import { PAGE_OPERATIONS } from "../../../src/surfaces/ui/server/operations.ts";
import type { Machine } from "./machine.ts";
import { type StartedServer, startServer, startService } from "./servers.ts";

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

export async function pageSurface(machine: Machine, cwd: string): Promise<Surface> {
  return httpSurface(
    "page",
    await startServer(machine, cwd, ["ui", "--no-open"]),
    Object.keys(PAGE_OPERATIONS),
  );
}

export async function serviceSurface(machine: Machine, cwd: string): Promise<Surface> {
  const routes = SERVICE_OPERATIONS.map(({ operation }) => routeOf(operation.name));
  return httpSurface("HTTP", await startService(machine, cwd), routes);
}

const routeOf = (operation: string): string => operation.replace(" ", "/");

function httpSurface(name: string, { url, token, stop }: StartedServer, routes: string[]): Surface {
  const authorization = `Bearer ${token ?? new URL(url).searchParams.get("key")}`;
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
    close: stop,
  };
}

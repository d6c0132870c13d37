// Starts a command of waysign's that listens: the page's server or the service.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { CLI_PATH } from "../../../src/core/package.ts";
import type { Machine } from "./machine.ts";

export interface StartedServer {
  url: string;
  pid: number;
  token?: string;
  stop(): Promise<unknown>;
}

export async function startServer({ env }: Machine, cwd: string, words: string[]): Promise<StartedServer> {
  const server = spawn(process.execPath, [CLI_PATH, ...words, "--json"], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  process.on("exit", () => server.kill());
  const ended = once(server, "close");
  const [line] = await once(createInterface(server.stdout), "line");
  return {
    url: (JSON.parse(line) as { url: string }).url,
    pid: server.pid ?? 0,
    stop: () => Promise.all([ended, server.kill()]),
  };
}

/** One token stands in for everybody's, so its limit is lifted. */
export async function startService(machine: Machine, cwd: string): Promise<Required<StartedServer>> {
  const { token } = machine.json<{ token: string }>(cwd, "token", "create", "bench");
  return { token, ...(await startServer(machine, cwd, ["serve", "--port", "0", "--rate", "10000000"])) };
}

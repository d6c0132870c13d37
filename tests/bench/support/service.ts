// A real service in a process of its own, on a real server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { CLI_PATH } from "../../../src/core/package.ts";
import type { OpenConnection } from "../../../src/knowledge/connect.ts";
import { serviceKnowledge } from "../../../src/knowledge/remote/service.ts";
import { including, type Stopwatch } from "./clocks.ts";
import { withEngine } from "./engines.ts";
import { type Machine, withMachine } from "./machine.ts";

export interface Site {
  machine: Machine;
  databaseUrl: string;
  /** The variables with which a machine uses the service. */
  variables: Record<string, string>;
  connect(): OpenConnection;
  /** Of this process, the service and the server together. */
  stopwatch: Stopwatch;
}

export function withService(work: (site: Site) => Promise<void>): Promise<void> {
  return withEngine("server", ({ url = "", stopwatch }) =>
    withMachine(url, async (machine) => {
      // One token stands in for everybody's, so its limit is lifted.
      const words = [CLI_PATH, "serve", "--port", "0", "--rate", "10000000", "--json"];
      const { token } = machine.json<{ token: string }>(machine.root, "token", "create", "bench");
      const service = spawn(process.execPath, words, {
        cwd: machine.root,
        env: machine.env,
        stdio: ["ignore", "pipe", "ignore"],
      });
      process.on("exit", () => service.kill());
      const ended = once(service, "close");
      try {
        const [line] = await once(createInterface(service.stdout), "line");
        const address = (JSON.parse(line) as { url: string }).url;
        await work({
          machine,
          databaseUrl: url,
          variables: { WAYSIGN_DATABASE_URL: "", WAYSIGN_SERVICE_URL: address, WAYSIGN_SERVICE_TOKEN: token },
          connect: () => ({ address, knowledge: serviceKnowledge(address, { token }) }),
          stopwatch: including(service.pid ?? 0, stopwatch),
        });
      } finally {
        service.kill();
        await ended;
      }
    }),
  );
}

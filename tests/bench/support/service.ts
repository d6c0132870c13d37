import type { OpenConnection } from "../../../src/knowledge/connect.ts";
import { serviceKnowledge } from "../../../src/knowledge/remote/service.ts";
import { including, type Stopwatch } from "./clocks.ts";
import { withEngine } from "./engines.ts";
import { type Machine, withMachine } from "./machine.ts";
import { startService } from "./servers.ts";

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
      const { url: address, token, pid, stop } = await startService(machine, machine.root);
      try {
        await work({
          machine,
          databaseUrl: url,
          variables: { WAYSIGN_DATABASE_URL: "", WAYSIGN_SERVICE_URL: address, WAYSIGN_SERVICE_TOKEN: token },
          connect: () => ({ address, knowledge: serviceKnowledge(address, { token }) }),
          stopwatch: including(pid, stopwatch),
        });
      } finally {
        await stop();
      }
    }),
  );
}

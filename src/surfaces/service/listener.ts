// Starts and stops an HTTP server. The service and the web UI both use this.
import { once } from "node:events";
import type { RequestListener, Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { SERVICE } from "../limits.ts";

const IDLE_SWEEP_MS = 50;

interface ListenOptions {
  address: string;
  port: number;
  /** What the error tells the user to do if the address cannot be used. */
  advice: string;
}

/** Starts listening, and returns the port. For port 0 the operating system chooses a free one. */
export async function listenOn(
  server: Server,
  answer: Parameters<typeof getRequestListener>[0],
  { address, port, advice: remedy }: ListenOptions,
): Promise<number> {
  server.on("request", getRequestListener(answer, { overrideGlobalObjects: false }) as RequestListener);
  await once(server.listen(port, address), "listening").catch((cause: unknown) => {
    throw new WaysignError("bad_config", {
      message: `Cannot listen on ${address}, port ${port}: ${messageOf(cause)}.`,
      next: remedy,
      cause,
    });
  });
  return (server.address() as AddressInfo).port;
}

/** Stops accepting requests, and gives those in progress some time to finish. */
export async function drain(server: Server): Promise<void> {
  // A keep-alive connection becomes idle only after its last response, so idle ones are closed repeatedly.
  const sweep = setInterval(() => server.closeIdleConnections(), IDLE_SWEEP_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), SERVICE.shutdownMs);
  await new Promise((closed) => server.close(closed));
  clearInterval(sweep);
  clearTimeout(deadline);
}

// What the service and the page have in common as servers.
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
  remedy: string;
}

/** Returns the port, which the system chooses for 0. */
export async function listenOn(
  server: Server,
  answer: Parameters<typeof getRequestListener>[0],
  { address, port, remedy }: ListenOptions,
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

/** Takes no new request, and gives those in hand some time to end. */
export async function drain(server: Server): Promise<void> {
  // A connection that is kept alive falls idle only after its last answer.
  const sweep = setInterval(() => server.closeIdleConnections(), IDLE_SWEEP_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), SERVICE.shutdownMs);
  await new Promise((closed) => server.close(closed));
  clearInterval(sweep);
  clearTimeout(deadline);
}

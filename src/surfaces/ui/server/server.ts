import { createServer } from "node:http";
import type { Caller } from "../../../core/workspace/workspace.ts";
import { StandIn } from "../../../work/sharing/stand-in.ts";
import { SERVICE } from "../../limits.ts";
import { drain, listenOn } from "../../service/listener.ts";
import { createPageApp } from "./app.ts";
import { PageKeys } from "./keys.ts";
import { PageOrigin } from "./origin.ts";

export interface PageServer {
  url: string;
  /** Returns an address whose key works only once. */
  urlForOneUse(): string;
  stop(): Promise<void>;
}

const LOOPBACK = "127.0.0.1";

export async function startPage(caller: Caller, port = 0): Promise<PageServer> {
  const [origin, keys, stopping] = [new PageOrigin(caller), new PageKeys(), new AbortController()];
  const server = createServer({ requestTimeout: SERVICE.receiveMs });
  const app = createPageApp(origin, keys, stopping.signal);
  const ownPort = await listenOn(server, app.fetch, {
    address: LOOPBACK,
    port,
    advice: "Choose another --port.",
  });
  const standIn = new StandIn({ isViewer: true });
  standIn.watch(origin.anywhere);
  const urlWith = (key: string): string => `http://${LOOPBACK}:${ownPort}/?key=${key}`;
  return {
    url: urlWith(keys.lasting),
    urlForOneUse: () => urlWith(keys.issueOneTimeKey()),
    stop() {
      stopping.abort();
      standIn.stop();
      return drain(server);
    },
  };
}

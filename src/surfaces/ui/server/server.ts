import { createServer } from "node:http";
import type { Caller } from "../../../core/workspace/workspace.ts";
import { SERVICE } from "../../limits.ts";
import { drain, listenOn } from "../../service/listener.ts";
import { createPageApp } from "./app.ts";
import { Keys } from "./keys.ts";

export interface Page {
  url: string;
  /** An address whose key lets in one browser. */
  urlForOneUse(): string;
  stop(): Promise<void>;
}

const LOOPBACK = "127.0.0.1";

export async function startPage(caller: Caller, port = 0): Promise<Page> {
  const [keys, stopping] = [new Keys(), new AbortController()];
  const server = createServer({ requestTimeout: SERVICE.receiveMs });
  const app = createPageApp(caller, keys, stopping.signal);
  const ownPort = await listenOn(server, app.fetch, {
    address: LOOPBACK,
    port,
    remedy: "Choose another --port.",
  });
  const urlWith = (key: string): string => `http://${LOOPBACK}:${ownPort}/?key=${key}`;
  return {
    url: urlWith(keys.lasting),
    urlForOneUse: () => urlWith(keys.forOneUse()),
    stop() {
      stopping.abort();
      return drain(server);
    },
  };
}

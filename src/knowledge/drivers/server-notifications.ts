// Receives PostgreSQL's notifications of changes. All subscribers of a process share one connection.
import type pg from "pg";
import { AWAIT_CHANGE_MS, CONNECT_WAIT_MS } from "../limits.ts";
import type { Notifications, Subscription } from "./database.ts";
import type { ServerPool } from "./server-pool.ts";

/** The triggers in migration 011 notify this channel. */
const CHANNEL = "waysign_changes";

interface Subscriber {
  topics: readonly string[];
  wake(): void;
}

/** `pool` is for listening alone, since a listener never gives its connection back. */
export function serverNotifications(pool: ServerPool): Notifications & { close(): Promise<void> } {
  const subscribers = new Set<Subscriber>();
  let listening: Promise<pg.PoolClient | undefined> | undefined;
  let listener: pg.PoolClient | undefined;
  let isUnusable = false;
  let pings: NodeJS.Timeout | undefined;

  function hangUp(client: pg.PoolClient): void {
    if (listener !== client) return;
    [listener, listening] = [undefined, undefined];
    clearInterval(pings);
    client.release(true);
    for (const { wake } of subscribers) wake();
  }

  async function listen(): Promise<pg.PoolClient | undefined> {
    const client = await pool.connect();
    const ask = (text: string) => client.query({ text, query_timeout: CONNECT_WAIT_MS } as pg.QueryConfig);
    listener = client;
    client.on("error", () => hangUp(client));
    client.on("notification", ({ payload = "" }) => {
      for (const { topics, wake } of subscribers) if (topics.includes(payload)) wake();
    });
    try {
      // A pooler such as PgBouncer makes up the process id that it gives its client. Behind one, LISTEN would
      // succeed on a session that other clients share, and no notification would arrive.
      const { rows } = await ask("SELECT pg_backend_pid() AS pid");
      isUnusable ||= rows[0].pid !== (client as pg.PoolClient & { processID: number }).processID;
      if (!isUnusable) await ask(`LISTEN ${CHANNEL}`);
    } catch (error) {
      hangUp(client);
      throw error;
    }
    if (isUnusable) hangUp(client);
    // A router may drop a silent connection without a word.
    else pings = setInterval(() => ask("SELECT").catch(() => hangUp(client)), AWAIT_CHANGE_MS).unref();
    return listener;
  }

  return {
    async subscribe(topics, wake): Promise<Subscription | undefined> {
      if (isUnusable) return undefined;
      // If the server is away, the caller's own query reports that, and the next subscriber tries again.
      listening ??= listen().catch(() => {
        listening = undefined;
        return undefined;
      });
      const client = await listening;
      if (!client) return undefined;
      const subscriber = { topics, wake };
      subscribers.add(subscriber);
      return { isOpen: () => listener === client, end: () => subscribers.delete(subscriber) };
    },
    async close() {
      isUnusable = true;
      const client = await listening;
      if (client) hangUp(client);
      await pool.end();
    },
  };
}

// The client's side of the HTTP protocol that the daemon and the service share: each call is a POST of JSON
// to `/knowledge/NAME`. Teams upgrade one machine at a time, so a released call keeps its name and meaning.

import type { KnowledgeMethod, OpenKnowledge } from "../knowledge.ts";
import { MIGRATION_WAIT_MS, QUERY_WAIT_MS } from "../limits.ts";
import type { TakePage } from "../model/backup-records.ts";

/**
 * Posts one request. With `take` the answer comes in pages, and `waitMs` is the longest pause between two of
 * them.
 */
export type Send = <Answer>(path: string, body: unknown, waitMs: number, take?: TakePage) => Promise<Answer>;

export const KNOWLEDGE_ROUTE = "/knowledge";
/** The daemon answers on this route once its embedded database has started. */
export const OPEN_ROUTE = "/open";
export const HEALTH_ROUTE = "/health";

/**
 * The calls that may work through a whole database, and so get the long timeout. They are named here and not
 * in their definitions, because a client does not load those.
 */
const SLOW_METHODS: readonly KnowledgeMethod[] = [
  "migrate",
  "verify",
  "linkProject",
  "forget",
  "forgetTasks",
  "prune",
  "prunable",
  "dump",
  // Restores a batch of a backup's records.
  "absorb",
  "libraryOpen",
  "libraryPut",
  "libraryTidy",
];

/**
 * JavaScript probes objects for these. With a `then`, `await` would take the client for a promise and call
 * it.
 */
const NOT_METHODS = ["then", "toJSON"];

/**
 * A knowledge base whose every method posts its request through `send`. It is a Proxy, so that a client needs
 * neither the calls' definitions nor a list of their names. Do not copy it with `{ ...knowledge }`, which
 * would lose the methods.
 */
export function remoteKnowledge(send: Send, close = async (): Promise<void> => {}): OpenKnowledge {
  return new Proxy({ close } as OpenKnowledge, {
    get(own, name) {
      if (typeof name === "symbol" || name in own || NOT_METHODS.includes(name))
        return Reflect.get(own, name);
      const waitMs = SLOW_METHODS.includes(name as KnowledgeMethod) ? MIGRATION_WAIT_MS : QUERY_WAIT_MS;
      return (request: unknown, take?: TakePage) => send(`${KNOWLEDGE_ROUTE}/${name}`, request, waitMs, take);
    },
  });
}

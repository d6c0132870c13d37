// Fixes and their versions, as the knowledge base returns them and the board's copy keeps them.
import type { EventOrigin } from "../events.ts";

/**
 * An event's origin as the knowledge base stores it. The service adds `token`, which is the only name that
 * the sender cannot choose.
 */
export interface StoredSource extends EventOrigin {
  token?: string;
}

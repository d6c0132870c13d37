import type { Source } from "../events.ts";

/** A source as the knowledge base has stored it. Its sender chose every name but the token's. */
export interface StoredSource extends Source {
  token?: string;
}

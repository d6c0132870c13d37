// Failures and their occurrences, as the knowledge base returns them.
import type { Occurrence, Source } from "../events.ts";

export type StoredOccurrence = Source & Omit<Occurrence, "failure"> & { token?: string | null };

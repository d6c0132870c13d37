// Failures and their occurrences, as the knowledge base returns them.
import type { EventOrigin, Occurrence } from "../events.ts";

export type StoredOccurrence = EventOrigin & Omit<Occurrence, "failure"> & { token?: string | null };

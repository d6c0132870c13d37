import type { Occurrence, Source } from "../events.ts";

export type StoredOccurrence = Source & Omit<Occurrence, "failure"> & { token?: string | null };

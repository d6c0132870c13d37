// What a deletion covers. Tombstones are a stored format, in knowledge bases and in backups.
import type { Source } from "./events.ts";

/** All that is given must hold. With nothing given, it is the whole project. */
export interface Selection {
  fingerprints?: string[];
  /** An agent's host, or a machine's name. */
  host?: string;
  since?: string;
  /** Up to this time, and without it. */
  until?: string;
}

export interface Tombstone {
  id: string;
  at: string;
  /** Null where only the fixes are meant, as for other projects when a global fix goes. */
  selection: Selection | null;
  fixIds: string[];
}

export interface Forgettable extends Pick<Source, "at" | "host" | "machine"> {
  fingerprint?: string;
  fixId?: string;
}

/** Whether the tombstone means this, provided that it was made before. `store/erasure/selected.ts` says the same in SQL. */
export function covers({ selection, fixIds }: Tombstone): (thing: Forgettable) => boolean {
  const fixes = new Set(fixIds);
  return (thing) => fixes.has(thing.fixId ?? "") || (selection !== null && isSelected(selection, thing));
}

function isSelected({ fingerprints, host, since, until }: Selection, thing: Forgettable): boolean {
  const atMs = Date.parse(thing.at);
  return (
    (!fingerprints || fingerprints.includes(thing.fingerprint ?? "")) &&
    (!host || [thing.host, thing.machine].some((name) => name?.toLowerCase() === host.toLowerCase())) &&
    (!since || atMs >= Date.parse(since)) &&
    (!until || atMs < Date.parse(until))
  );
}

export function describeSelection({ fingerprints, host, since, until }: Selection): string {
  const limits = [host && `from ${host}`, since && `since ${since}`, until && `before ${until}`];
  return [fingerprints ? `failure ${fingerprints[0]}` : "everything", ...limits].filter(Boolean).join(" ");
}

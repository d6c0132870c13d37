// Tombstones record what `waysign forget` has deleted, so that boards delete it too and a restore does not
// bring it back. They are a stored format, in knowledge bases and in backups.
import type { Erasure } from "../../../coord/tasks/erasure.ts";
import type { EventOrigin } from "./events.ts";

/**
 * What to forget. Something is selected if it meets every condition that is given, so an empty selection is
 * the whole project.
 */
export interface ForgetSelection {
  fingerprints?: string[];
  /** Matches either an agent's host, such as "claude", or a machine's name. */
  host?: string;
  since?: string;
  /** The end of the period, which is exclusive. */
  until?: string;
}

export interface Tombstone {
  id: string;
  at: string;
  /**
   * Null if only `fixIds` are deleted, as in the tombstone that tells other projects of a deleted global fix.
   */
  selection: ForgetSelection | null;
  fixIds: string[];
  /** Set only on a tombstone that has no selection and no fixes, which an older waysign therefore ignores. */
  tasks?: Erasure | null;
}

/** What `forget` erases, or would erase, of a project's tasks. */
export interface ForgottenTasks {
  /** How many tasks lose any text. */
  tasks: number;
  lines: number;
  /** Posts and mail. */
  messages: number;
  plans: number;
  /** The open tasks that are cancelled, or that stay open and lose their title, description or issue. */
  open: { id: string; holder: string | null; isCancelled: boolean }[];
}

export const noForgottenTasks = (): ForgottenTasks => ({
  tasks: 0,
  lines: 0,
  messages: 0,
  plans: 0,
  open: [],
});

export interface ForgettableRecord extends Pick<EventOrigin, "at" | "host" | "machine"> {
  fingerprint?: string;
  fixId?: string;
}

/**
 * Gives a test for whether the tombstone covers a record. The caller must check that the record is older than
 * the tombstone. It must agree with the SQL in `deletion/selected.ts`.
 */
export function covers({ selection, fixIds }: Tombstone): (thing: ForgettableRecord) => boolean {
  const fixes = new Set(fixIds);
  return (thing) => fixes.has(thing.fixId ?? "") || (selection !== null && isSelected(selection, thing));
}

function isSelected(
  { fingerprints, host, since, until }: ForgetSelection,
  thing: ForgettableRecord,
): boolean {
  const atMs = Date.parse(thing.at);
  return (
    (!fingerprints || fingerprints.includes(thing.fingerprint ?? "")) &&
    (!host || [thing.host, thing.machine].some((name) => name?.toLowerCase() === host.toLowerCase())) &&
    (!since || atMs >= Date.parse(since)) &&
    (!until || atMs < Date.parse(until))
  );
}

export function describeSelection({ fingerprints, host, since, until }: ForgetSelection): string {
  const limits = [host && `from ${host}`, since && `since ${since}`, until && `before ${until}`];
  return [fingerprints ? `failure ${fingerprints[0]}` : "everything", ...limits].filter(Boolean).join(" ");
}

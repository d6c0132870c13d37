// What a worktree's playbooks hold, once compiled. This is on the hook's path, so the schema gives only types.
import { WaysignError } from "../../core/errors.ts";
import type { PlaybookFile } from "./format/schema.ts";

/** Where evidence comes from. A playbook or a past case is none of these. */
export const SOURCE_KINDS = ["log", "metric", "event", "command", "config", "code", "person"] as const;
/** The lists whose entries have ids. */
export const ENTRY_LISTS = ["families", "components", "cards", "runbooks", "probes"] as const;

export type SourceKind = (typeof SOURCE_KINDS)[number];
export type EntryList = (typeof ENTRY_LISTS)[number];
export type EntryOf<List extends EntryList> = PlaybookFile[List][number] & { source: string };

export type Component = EntryOf<"components">;
export type Probe = EntryOf<"probes">;

export interface Card extends EntryOf<"cards"> {
  /** Only on a card that was made from a case. */
  packaged?: { package: string; isShadow: boolean; isSingleClaim: boolean; fingerprint: string | null };
}

export interface Problem {
  path: string;
  line: number;
  message: string;
  /** The file is used all the same. */
  isMinor?: boolean;
}

export interface Playbooks extends Omit<{ [List in EntryList]: EntryOf<List>[] }, "cards"> {
  cards: Card[];
  synonyms: string[][];
  /** How many there are, and how many of those were dropped. */
  files: { all: number; bad: number };
  problems: Problem[];
}

export const NO_PLAYBOOKS: Playbooks = {
  ...{ families: [], components: [], cards: [], runbooks: [], probes: [], synonyms: [] },
  files: { all: 0, bad: 0 },
  problems: [],
};

/** A cause that the vocabulary has no word for yet. */
export const isNovel = (family: string): boolean => /^novel_./.test(family);

export function isFamily({ families }: Playbooks, family: string): boolean {
  return isNovel(family) || families.some(({ id }) => id === family);
}

export function withId<Entry extends { id: string }>(
  entries: readonly Entry[],
  id: string,
): Entry | undefined {
  return entries.find((entry) => entry.id.toLowerCase() === id.toLowerCase());
}

export const describeProblem = ({ path, line, message }: Problem): string => `${path}:${line}: ${message}`;

export function allPlaybooksBad(reasons: readonly string[], details = {}): WaysignError {
  return new WaysignError("bad_config", {
    message: `No playbook can be used. ${reasons.join(" ")}`,
    next: "Correct them. `waysign playbook check` lists every problem.",
    details: { reasons, ...details },
  });
}

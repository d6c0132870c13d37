// The types of a worktree's compiled playbooks. Hooks load this file, so it takes only types from the schema.
import { WaysignError } from "../../core/errors.ts";
import type { PlaybookFile } from "./schema.ts";

/** The top-level lists of a playbook file whose entries have ids. */
export const ENTRY_LISTS = ["families", "components", "cards", "runbooks", "probes"] as const;

export type EntryList = (typeof ENTRY_LISTS)[number];
export type EntryOf<List extends EntryList> = PlaybookFile[List][number] & { source: string };

export type Component = EntryOf<"components">;
export type Probe = EntryOf<"probes">;

export interface PlaybookCard extends EntryOf<"cards"> {
  /** Set only on a card that was made from a case in a package. */
  packaged?: { package: string; isShadow: boolean; isSingleClaim: boolean; fingerprint: string | null };
}

export interface PlaybookProblem {
  path: string;
  line: number;
  message: string;
  /** A minor problem is reported, but the file is still used. */
  isMinor?: boolean;
}

export interface Playbooks extends Omit<{ [List in EntryList]: EntryOf<List>[] }, "cards"> {
  cards: PlaybookCard[];
  synonyms: string[][];
  /** The number of playbook files, and how many of them were left out because of a problem. */
  files: { all: number; bad: number };
  problems: PlaybookProblem[];
}

export const NO_PLAYBOOKS: Playbooks = {
  ...{ families: [], components: [], cards: [], runbooks: [], probes: [], synonyms: [] },
  files: { all: 0, bad: 0 },
  problems: [],
};

/** A family named `novel_…` stands for a cause that no playbook has a family for yet. */
export const isNovel = (family: string): boolean => /^novel_./.test(family);

export function isFamily({ families }: Playbooks, family: string): boolean {
  return isNovel(family) || families.some(({ id }) => id === family);
}

export function findById<Entry extends { id: string }>(
  entries: readonly Entry[],
  id: string,
): Entry | undefined {
  return entries.find((entry) => entry.id.toLowerCase() === id.toLowerCase());
}

export const describeProblem = ({ path, line, message }: PlaybookProblem): string =>
  `${path}:${line}: ${message}`;

export function allPlaybooksBad(reasons: readonly string[], details = {}): WaysignError {
  return new WaysignError("bad_config", {
    message: `No playbook can be used. ${reasons.join(" ")}`,
    next: "Correct them. `waysign playbook check` lists every problem.",
    details: { reasons, ...details },
  });
}

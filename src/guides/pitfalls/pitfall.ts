import { listed } from "../../core/text/text.ts";

export const PITFALL_FORMAT = 1;

/** Each with its heading, and what to write under it. */
export const SECTIONS = {
  symptom: { heading: "Symptom", hint: "The error exactly as it is printed" },
  environment: { heading: "Environment", hint: "The system, tools and versions that matter" },
  root_cause: { heading: "Root cause", hint: "Why it happens" },
  solution: { heading: "Solution", hint: "What was seen to work" },
  dead_ends: { heading: "Dead ends", hint: "What was tried and did not help, if anything" },
  prevention: { heading: "Prevention", hint: "One line that would have avoided it" },
} as const;

export type Section = keyof typeof SECTIONS;
export const SECTION_NAMES = Object.keys(SECTIONS) as Section[];

export const STATUSES = ["draft", "active", "fixed", "archived"] as const;
export type Status = (typeof STATUSES)[number];

export type Tier = "project" | "personal";

/** A package's or runtime's name, and a range of its versions. */
export type Ranges = [name: string, range: string][];

export interface Hit {
  atMs: number;
  text: string;
}

/** What a file says. */
export interface Written {
  id?: string;
  title: string;
  status: Status;
  createdAtMs?: number;
  /** When somebody last confirmed it, or its status. */
  verifiedAtMs?: number;
  affects: Ranges;
  fixedIn: Ranges;
  sections: Record<Section, string>;
  /** The text of all other sections. */
  notes: string;
  hits: Hit[];
}

export interface Problem {
  line: number;
  message: string;
}

/** As the board keeps it. */
export interface Compiled extends Written {
  fingerprints: string[];
  signature: string;
  /** The first of those that may change what recall makes of it. */
  fault?: Problem;
}

export interface Pitfall extends Compiled {
  id: string;
  tier: Tier;
  file: string;
  /** As it is shown: relative to the worktree in the project's tier. */
  path: string;
}

export function emptySections({ sections }: Pick<Written, "sections">): Section[] {
  return SECTION_NAMES.filter((name) => name !== "dead_ends" && sections[name] === "");
}

/** As in "root cause and prevention". */
export const describeSections = (names: readonly Section[]): string =>
  listed(names.map((name) => SECTIONS[name].heading.toLowerCase()));

/** Fixed, but in a version that the project is not known to have. Until it is, the pitfall still counts. */
export function awaitsUpgrade({ status, fixedIn }: Written, isAffected: boolean | undefined): boolean {
  return status === "fixed" && fixedIn.length > 0 && isAffected !== false;
}

export const isOpen = ({ status }: Written): boolean => status === "draft" || status === "active";

/** As it is stored, from one that was typed in any letter case or without its prefix. */
export const canonicalId = (typed: string): string => `P-${typed.replace(/^P-/i, "").toLowerCase()}`;
export const ID_FORM = /^(P-)?[a-z\d][\w-]{0,39}$/i;

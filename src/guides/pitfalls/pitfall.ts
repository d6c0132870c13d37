// The types of a pitfall: a Markdown file that describes one recurring problem, its cause and its solution.
import { listed } from "../../core/text/text.ts";

export const PITFALL_FORMAT = 1;

/** The sections of a file. `hint` fills an empty section of a draft, and describes the matching CLI flag. */
export const SECTIONS = {
  symptom: { heading: "Symptom", hint: "The error exactly as it is printed" },
  environment: { heading: "Environment", hint: "The system, tools and versions that matter" },
  root_cause: { heading: "Root cause", hint: "Why it happens" },
  solution: { heading: "Solution", hint: "What was seen to work" },
  dead_ends: { heading: "Dead ends", hint: "What was tried and did not help, if anything" },
  prevention: { heading: "Prevention", hint: "One line that would have avoided it" },
} as const;

export type PitfallSection = keyof typeof SECTIONS;
export const SECTION_NAMES = Object.keys(SECTIONS) as PitfallSection[];

export const STATUSES = ["draft", "active", "fixed", "archived"] as const;
export type PitfallStatus = (typeof STATUSES)[number];

export type PitfallTier = "project" | "personal";

/** Pairs of a package's or runtime's name and a range of its versions, such as `["vite", ">=5 <5.2"]`. */
export type VersionRanges = [name: string, range: string][];

/** A dated line under the heading "Hits", which records one time that the pitfall was hit. */
export interface PitfallHit {
  atMs: number;
  text: string;
}

/** The parsed content of a pitfall file. */
export interface PitfallContent {
  id?: string;
  title: string;
  status: PitfallStatus;
  createdAtMs?: number;
  /** When somebody last verified the pitfall, or marked it as fixed or archived. */
  verifiedAtMs?: number;
  /** A person has turned down the proposal to make a standing rule of it. */
  isRuleRejected?: boolean;
  affects: VersionRanges;
  fixedIn: VersionRanges;
  sections: Record<PitfallSection, string>;
  /** The text outside the known sections. */
  notes: string;
  hits: PitfallHit[];
}

export interface PitfallProblem {
  line: number;
  message: string;
}

/** A pitfall as the board caches it: redacted, and with the fingerprints of its symptom. */
export interface CompiledPitfall extends PitfallContent {
  fingerprints: string[];
  signature: string;
  /** The file's first problem that can change how it matches. */
  fault?: PitfallProblem;
}

export interface Pitfall extends CompiledPitfall {
  id: string;
  tier: PitfallTier;
  file: string;
  /** The file's path as it is shown. For a project's pitfall it is relative to the worktree. */
  path: string;
}

/** The required sections that are still empty. "Dead ends" is optional. */
export function emptySections({ sections }: Pick<PitfallContent, "sections">): PitfallSection[] {
  return SECTION_NAMES.filter((name) => name !== "dead_ends" && sections[name] === "");
}

/** Lists sections for a message, as in "root cause and prevention". */
export const describeSections = (names: readonly PitfallSection[]): string =>
  listed(names.map((name) => SECTIONS[name].heading.toLowerCase()));

/**
 * Whether the pitfall is fixed only in a version that the project is not known to have. It then still
 * applies.
 */
export function awaitsUpgrade({ status, fixedIn }: PitfallContent, isAffected: boolean | undefined): boolean {
  return status === "fixed" && fixedIn.length > 0 && isAffected !== false;
}

export const isOpen = ({ status }: PitfallContent): boolean => status === "draft" || status === "active";

/** Normalises an id that was typed in any letter case or without its prefix: `3F9A` becomes `P-3f9a`. */
export const canonicalId = (typed: string): string => `P-${typed.replace(/^P-/i, "").toLowerCase()}`;
export const ID_FORM = /^(P-)?[a-z\d][\w-]{0,39}$/i;

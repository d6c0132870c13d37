// Parses and tests version ranges, in npm's semver or Python's PEP 440 syntax.
import {
  validRange as isPep440Range,
  satisfies as satisfiesPep440,
  valid as validPep440,
} from "@renovatebot/pep440";
import satisfiesSemver from "semver/functions/satisfies.js";
import validSemver from "semver/functions/valid.js";
import validSemverRange from "semver/ranges/valid.js";
import { VERSION_CHARS_MAX } from "../../../fixes/limits.ts";
import type { VersionRanges } from "../pitfall.ts";

export type VersionScheme = "semver" | "pep440";

export interface VersionInUse {
  version: string;
  scheme: VersionScheme;
  /**
   * Whether only the leading numbers are known, as when a runtime is known just as Node 20 or Python 3.11.
   */
  isPartial?: boolean;
}

export const RANGE_FORM = 'a name with a range of versions, such as "vite >=5 <5.2" or "django >=4.2,<5"';

const NAME = /^(?:(?:npm|pypi|cargo|go):)?@?\w[\w-]*(?:[./][\w-]+)*$/i;
const BARE_VERSION = /^v?\d[\w.+-]*$/;
const HIGHEST_PART = 9999;

export function isRange(name: string, range: string): boolean {
  if (!NAME.test(name) || !/[\d*]/.test(range) || range.length > VERSION_CHARS_MAX) return false;
  const isPython = /^(python$|pypi:)/i.test(name);
  return (isPython ? ["pep440" as const] : (["semver", "pep440"] as const)).some((scheme) =>
    rangeInScheme(range, scheme),
  );
}

/** Splits text such as "vite >=5", "vite@^5" or "django>=4.2,<5" into a name and a range. */
export function parseNamedRange(text: string): VersionRanges[number] | undefined {
  const [, name = "", range = ""] =
    /^(@?[^\s@<>=!~^]+?)(?::?\s+|@|(?=[<>=!~^]))(.+)$/.exec(text.trim()) ?? [];
  return isRange(name, range.trim()) ? [name, range.trim()] : undefined;
}

/** Turns a bare version in `fixed_in` into a range, because later versions have the fix too. */
export const thisOrLater = (range: string): string =>
  BARE_VERSION.test(range) && !/\.x$/.test(range) ? `>=${range}` : range;

/**
 * Undefined if the answer is unknown. A partial version is tested at both ends of what it could be, so Node
 * 20 is within ">=18", and unknown for ">=20.5".
 */
export function isWithin({ version, scheme, isPartial }: VersionInUse, written: string): boolean | undefined {
  const range = rangeInScheme(written, scheme);
  // Poetry's users write ranges such as `^1.2` for Python packages. That is not PEP 440, so try semver.
  if (!range && scheme === "pep440" && /^\d+(\.\d+){0,2}$/.test(version))
    return isWithin(
      { version: isPartial ? version : padVersion(version, 0), scheme: "semver", isPartial },
      written,
    );
  const ends = isPartial ? [0, HIGHEST_PART].map((part) => padVersion(version, part)) : [version];
  const [low, high = low] = ends.map((end) => (range ? satisfies(end, range, scheme) : undefined));
  return low === high ? low : undefined;
}

/**
 * Rewrites a range in the scheme's syntax, or returns undefined if it is invalid there. Semver separates
 * bounds with spaces and PEP 440 with commas, and either is accepted for both.
 */
function rangeInScheme(range: string, scheme: VersionScheme): string | undefined {
  if (scheme === "semver")
    return validSemverRange(range.replaceAll(",", " ")) === null ? undefined : range.replaceAll(",", " ");
  if (range === "*") return ">=0";
  const bare = /^\d+(\.\d+)?$/.test(range) ? `==${range}.*` : `==${range.replace(/x$/, "*")}`;
  const written = /^\d/.test(range) ? bare : range.replace(/(?<=[\w*])\s+(?=[<>=!~])/g, ",");
  return isPep440Range(written) ? written : undefined;
}

function satisfies(version: string, range: string, scheme: VersionScheme): boolean | undefined {
  if (scheme === "pep440")
    return validPep440(version) ? satisfiesPep440(version, range, { prereleases: true }) : undefined;
  return validSemver(version) ? satisfiesSemver(version, range, { includePrerelease: true }) : undefined;
}

const padVersion = (version: string, part: number): string =>
  [...version.split("."), part, part].slice(0, 3).join(".");

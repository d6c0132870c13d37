import {
  validRange as isPep440Range,
  satisfies as satisfiesPep440,
  valid as validPep440,
} from "@renovatebot/pep440";
import satisfiesSemver from "semver/functions/satisfies.js";
import validSemver from "semver/functions/valid.js";
import validSemverRange from "semver/ranges/valid.js";
import { VERSION_CHARS_MAX } from "../../../fixes/limits.ts";
import type { Ranges } from "../pitfall.ts";

export type Scheme = "semver" | "pep440";

export interface InUse {
  version: string;
  scheme: Scheme;
  /** Only its first numbers are known, as of a runtime that was found by its name. */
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
    inScheme(range, scheme),
  );
}

/** From "vite >=5", "vite@^5" or "django>=4.2,<5". */
export function namedRange(text: string): Ranges[number] | undefined {
  const [, name = "", range = ""] =
    /^(@?[^\s@<>=!~^]+?)(?::?\s+|@|(?=[<>=!~^]))(.+)$/.exec(text.trim()) ?? [];
  return isRange(name, range.trim()) ? [name, range.trim()] : undefined;
}

/** A fix is in all later versions too. */
export const fromThenOn = (range: string): string =>
  BARE_VERSION.test(range) && !/\.x$/.test(range) ? `>=${range}` : range;

/** Undefined where that cannot be told. */
export function isWithin({ version, scheme, isPartial }: InUse, written: string): boolean | undefined {
  const range = inScheme(written, scheme);
  // Poetry's users write carets for Python too.
  if (!range && scheme === "pep440" && /^\d+(\.\d+){0,2}$/.test(version))
    return isWithin(
      { version: isPartial ? version : completed(version, 0), scheme: "semver", isPartial },
      written,
    );
  const ends = isPartial ? [0, HIGHEST_PART].map((part) => completed(version, part)) : [version];
  const [low, high = low] = ends.map((end) => (range ? satisfies(end, range, scheme) : undefined));
  return low === high ? low : undefined;
}

/** The range as that scheme writes it. People part bounds by commas or spaces in both. */
function inScheme(range: string, scheme: Scheme): string | undefined {
  if (scheme === "semver")
    return validSemverRange(range.replaceAll(",", " ")) === null ? undefined : range.replaceAll(",", " ");
  if (range === "*") return ">=0";
  const bare = /^\d+(\.\d+)?$/.test(range) ? `==${range}.*` : `==${range.replace(/x$/, "*")}`;
  const written = /^\d/.test(range) ? bare : range.replace(/(?<=[\w*])\s+(?=[<>=!~])/g, ",");
  return isPep440Range(written) ? written : undefined;
}

function satisfies(version: string, range: string, scheme: Scheme): boolean | undefined {
  if (scheme === "pep440")
    return validPep440(version) ? satisfiesPep440(version, range, { prereleases: true }) : undefined;
  return validSemver(version) ? satisfiesSemver(version, range, { includePrerelease: true }) : undefined;
}

const completed = (version: string, part: number): string =>
  [...version.split("."), part, part].slice(0, 3).join(".");

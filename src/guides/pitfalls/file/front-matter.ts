// Reads the YAML front matter of a pitfall file. A bad field is reported, and the others are still used.
import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { parseTime, TIME_FORM } from "../../../core/time/written-time.ts";
import { VERSION_RANGES_MAX } from "../limits.ts";
import {
  canonicalId,
  ID_FORM,
  PITFALL_FORMAT,
  type PitfallContent,
  type PitfallProblem,
  STATUSES,
  type VersionRanges,
} from "../pitfall.ts";
import { isRange, parseNamedRange, RANGE_FORM } from "../versions/ranges.ts";
import type { PitfallOutline } from "./outline.ts";

export type FrontMatterFields = Omit<PitfallContent, "title" | "sections" | "notes" | "hits"> & {
  title?: string;
  isNewer?: boolean;
};

/** Records a problem at a YAML node's line. It returns undefined, so a call can stand in for a bad value. */
type ReportProblem = (node: unknown, message: string) => undefined;

/**
 * Matches an unquoted range such as `vite: >=5`. In YAML a leading `>`, `*` or `!` starts a folded string, an
 * alias or a tag. People write ranges that way anyway, so they are quoted before parsing.
 */
const BARE_RANGE = /^(\s*(?:-|[\w@/.:-]+:)\s+)((?:>=?\s*v?\d|!=|\*)[^"#]*)/;

export function readFrontMatter(
  { lines, frontMatter }: PitfallOutline,
  problems: PitfallProblem[],
): FrontMatterFields {
  const fields: FrontMatterFields = { status: "active", affects: [], fixedIn: [] };
  if (!frontMatter) return fields;
  const source = lines
    .slice(frontMatter.start, frontMatter.end)
    .map((line) => line.replaceAll("\t", "  ").replace(BARE_RANGE, '$1"$2" '));
  const lineCounter = new LineCounter();
  // The failsafe schema reads every value as a string. Otherwise Python 3.10 would become the number 3.1.
  const { contents, errors } = parseDocument(source.join("\n"), {
    schema: "failsafe",
    uniqueKeys: false,
    lineCounter,
  });
  const lineAt = (offset = 0): number => frontMatter.start + lineCounter.linePos(offset).line;
  const report: ReportProblem = (node, message) =>
    void problems.push({ line: lineAt(isNode(node) ? node.range?.[0] : 0), message });

  if (errors[0])
    problems.push({ line: lineAt(errors[0].pos[0]), message: "The front matter is not valid YAML." });
  const seen = new Set<string>();
  for (const { key, value } of isMap(contents) ? contents.items : []) {
    const name = textOf(key).toLowerCase().replace(/[ -]/g, "_");
    const read = Object.hasOwn(FIELDS, name) ? FIELDS[name] : undefined;
    if (!read || (!textOf(value) && !isMap(value) && !isSeq(value))) continue;
    const parsed = read(value, (node, form) => report(node, `\`${name}\` must be ${form}.`));
    // A merge of two branches that both verified the pitfall leaves two `verified` lines. The later time
    // counts.
    if (parsed?.verifiedAtMs) parsed.verifiedAtMs = Math.max(parsed.verifiedAtMs, fields.verifiedAtMs ?? 0);
    else if (seen.has(name) && !isDeepStrictEqual({ ...fields, ...parsed }, fields))
      report(key, `\`${name}\` is given twice, as a merge may leave it. The last one counts.`);
    seen.add(name);
    Object.assign(fields, parsed);
  }
  return fields;
}

/** How each known field is read. Other fields are ignored, so that people can add their own. */
const FIELDS: Record<
  string,
  (node: unknown, mustBe: ReportProblem) => Partial<FrontMatterFields> | undefined
> = {
  format(node, mustBe) {
    if (Number(textOf(node)) > PITFALL_FORMAT) return { isNewer: true };
    return Number(textOf(node)) === PITFALL_FORMAT ? undefined : mustBe(node, String(PITFALL_FORMAT));
  },
  id: (node, mustBe) =>
    ID_FORM.test(textOf(node))
      ? { id: canonicalId(textOf(node)) }
      : mustBe(node, "P- and up to 40 letters or digits"),
  title: (node) => ({ title: textOf(node) }),
  status(node, mustBe) {
    const status = STATUSES.find((one) => one === textOf(node).toLowerCase());
    return status ? { status } : mustBe(node, `one of ${STATUSES.join(", ")}`);
  },
  created: (node, mustBe) => ({ createdAtMs: parseTime(textOf(node), "utc") ?? mustBe(node, TIME_FORM) }),
  verified: (node, mustBe) => ({ verifiedAtMs: parseTime(textOf(node), "utc") ?? mustBe(node, TIME_FORM) }),
  rule_rejected: (node, mustBe) =>
    /^(true|false)$/i.test(textOf(node))
      ? { isRuleRejected: textOf(node).toLowerCase() === "true" }
      : mustBe(node, "true or false"),
  affects_versions: (node, mustBe) => ({ affects: rangesOf(node, mustBe) }),
  fixed_in: (node, mustBe) => ({ fixedIn: rangesOf(node, mustBe) }),
};

const textOf = (node: unknown): string => (isScalar(node) ? String(node.value ?? "").trim() : "");

/** Accepts a map (`{ vite: ">=5" }`), a string (`vite >=5`), or a list of either. */
function rangesOf(node: unknown, mustBe: ReportProblem): VersionRanges {
  if (isSeq(node) || isMap(node)) {
    if (node.items.length > VERSION_RANGES_MAX)
      return mustBe(node, `at most ${VERSION_RANGES_MAX} ranges`) ?? [];
    if (isSeq(node)) return node.items.flatMap((item) => rangesOf(item, mustBe));
    return node.items.flatMap(
      ({ key, value }): VersionRanges =>
        isRange(textOf(key), textOf(value))
          ? [[textOf(key), textOf(value)]]
          : (mustBe(key, RANGE_FORM) ?? []),
    );
  }
  const named = parseNamedRange(textOf(node));
  return named ? [named] : (mustBe(node, RANGE_FORM) ?? []);
}

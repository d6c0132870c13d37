// The input fields that `pitfall draft` and `pitfall edit` share, and the file edits that they turn into.

import * as z from "zod/mini";
import { list, text } from "../../../core/operations/fields.ts";
import { fenced } from "../../../core/text/markdown.ts";
import { codeBlocks } from "../../../core/text/markdown-blocks.ts";
import { oneLine, printable } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { VERSION_CHARS_MAX } from "../../../fixes/limits.ts";
import { type PitfallEdit, setField, setSection } from "../file/edit.ts";
import {
  PITFALL_SECTION_CHARS_MAX,
  PITFALL_TITLE_CHARS_MAX,
  RULE_CHARS_MAX,
  VERSION_RANGES_MAX,
} from "../limits.ts";
import {
  type Pitfall,
  type PitfallSection,
  SECTION_NAMES,
  SECTIONS,
  type VersionRanges,
} from "../pitfall.ts";
import { parseNamedRange, RANGE_FORM } from "../versions/ranges.ts";

export type PitfallInput = Partial<Record<PitfallSection, string>> & { affects?: string[] };

const section = (name: PitfallSection, charsMax = PITFALL_SECTION_CHARS_MAX) =>
  z.optional(text(SECTIONS[name].hint, charsMax));

export function rangeList(description: string) {
  const range = text(`${description}. May be repeated`, VERSION_CHARS_MAX).check(
    z.refine((typed) => parseNamedRange(typed) !== undefined, `must be ${RANGE_FORM}`),
  );
  return z.optional(list(range, VERSION_RANGES_MAX));
}

export const contentFields = {
  title: z.optional(text("A line that names it", PITFALL_TITLE_CHARS_MAX)),
  symptom: section("symptom"),
  environment: section("environment"),
  root_cause: section("root_cause"),
  solution: section("solution"),
  dead_ends: section("dead_ends"),
  prevention: section("prevention", RULE_CHARS_MAX),
  affects: rangeList('Versions that have it, as in "vite >=5 <5.2"'),
};

/**
 * A given range replaces the earlier one for that name, and other names keep theirs. Two ranges for one name
 * are combined: "vite >=5" and "vite <6" give ">=5 <6".
 */
export function setRanges(
  field: string,
  typed: readonly string[] = [],
  before: VersionRanges = [],
): PitfallEdit[] {
  const given = new Map<string, string>();
  for (const [name, range] of typed.map(parseNamedRange).filter((named) => named !== undefined))
    given.set(name, given.has(name) ? `${given.get(name)} ${range}` : range);
  return given.size > 0 ? [setField(field, [...new Map([...before, ...given])])] : [];
}

export const redactedLine = ({ redact }: Workspace, typed: string): string => oneLine(redact(typed));

export function editsOf(workspace: Workspace, content: PitfallInput, before?: Pitfall): PitfallEdit[] {
  const sections = SECTION_NAMES.flatMap((name) => {
    const words = printable(workspace.redact(content[name] ?? "")).trimEnd();
    return words ? setSection(name, name === "prevention" ? oneLine(words) : words) : [];
  });
  return [...sections, ...setRanges("affects_versions", content.affects, before?.affects)];
}

/** Wraps a symptom in a code block, unless it already starts with one. */
export function fenceSymptom(typed: string): string {
  return /^\s*(```|~~~)/.test(typed) && codeBlocks(typed).length > 0 ? typed : fenced(typed.trimEnd());
}

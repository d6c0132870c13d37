// The fields in which a caller gives a pitfall's words, and the edits that they make.
import * as z from "zod/mini";
import {
  PITFALL_SECTION_CHARS_MAX,
  PITFALL_TITLE_CHARS_MAX,
  RULE_CHARS_MAX,
  VERSION_CHARS_MAX,
  VERSION_RANGES_MAX,
} from "../../base/limits.ts";
import { codeBlocks, fenced } from "../../base/markdown.ts";
import { oneLine, printable } from "../../base/text.ts";
import { type Edit, setField, setSection } from "../../pitfalls/file/edit.ts";
import { type Ranges, SECTION_NAMES, SECTIONS, type Section } from "../../pitfalls/pitfall.ts";
import { namedRange, RANGE_FORM } from "../../pitfalls/versions/ranges.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { list, text } from "../fields.ts";

export type Content = Partial<Record<Section, string>> & { affects?: string[] };

const section = (name: Section, charsMax = PITFALL_SECTION_CHARS_MAX) =>
  z.optional(text(SECTIONS[name].hint, charsMax));

export function rangeList(description: string) {
  const range = text(`${description}. May be repeated`, VERSION_CHARS_MAX).check(
    z.refine((typed) => namedRange(typed) !== undefined, `must be ${RANGE_FORM}`),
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

export const rangesOf = (typed: readonly string[]): Ranges =>
  typed.map(namedRange).filter((range) => range !== undefined);

export const storedLine = ({ redact }: Workspace, typed: string): string => oneLine(redact(typed));

export function editsOf(workspace: Workspace, content: Content): Edit[] {
  const sections = SECTION_NAMES.flatMap((name) => {
    const typed = content[name];
    return typed ? setSection(name, shaped(name, printable(workspace.redact(typed)).trimEnd())) : [];
  });
  return content.affects?.length
    ? [...sections, setField("affects_versions", rangesOf(content.affects))]
    : sections;
}

function shaped(name: Section, words: string): string {
  if (name === "prevention") return oneLine(words);
  const isFenced = /^\s*(```|~~~)/.test(words) && codeBlocks(words).length > 0;
  return name === "symptom" && !isFenced ? fenced(words) : words;
}

// Parses an ERRORS.md, the file format of the tool errkb, for `waysign markdown import`. People edit these
// files by hand, so it accepts variations in headings, bullets and labels, and names the line of each
// mistake.
import { WaysignError } from "../../core/errors.ts";
import { CONFLICT_MARKER, splitLines, withoutBlankEnds } from "../../core/text/markdown.ts";
import { codeBlocks, lineKinds } from "../../core/text/markdown-blocks.ts";
import { parseTime } from "../../core/time/written-time.ts";
import { EVENTS_PER_RECORD_MAX, FIX_CHARS_MAX } from "../limits.ts";
import {
  ENTRY_STATUSES,
  type ErrkbEntry,
  type ErrkbLabel,
  HISTORY_MARK,
  LABELS,
  withNotes,
} from "./entry.ts";

export interface ParsedErrkbEntry extends ErrkbEntry {
  line: number;
}

interface Block {
  line: number;
  headline: string;
  comment: string;
  fields: Map<ErrkbLabel, { line: number; lines: string[] }>;
}

const HEADING = /^#{1,4}\s+E-\d+\b\s*[·•:|–—-]?(.*)$/i;
const COMMENT = /^\s*<!--\s*errkb:(.*)-->/i;
const LABELLED = /^[*_]{0,2}([^:：*_]{1,30})[*_]{0,2}[:：](?:\*\*|__)?[ \t]*(.*)$/;
const NO_HEADING = "no heading such as `## E-0001 · headline`";
const BULLET = /^[-*+] +/;

/** Parses and checks the whole file before anything is imported, so that a bad file changes nothing. */
export function parseErrors(text: string): ParsedErrkbEntry[] {
  const blocks = blocksOf(splitLines(text));
  if (blocks.length === 0 && !/^#\s+ERRORS\b/im.test(text)) throw badLine(1, `there is ${NO_HEADING}`);
  if (blocks.length > EVENTS_PER_RECORD_MAX)
    throw new WaysignError("too_large", {
      message: `There are more than ${EVENTS_PER_RECORD_MAX} entries.`,
      next: "Nothing was imported. Split the file.",
    });
  return blocks.map(entryOf);
}

function blocksOf(lines: readonly string[]): Block[] {
  const blocks: Block[] = [];
  let field: string[] | undefined;
  let fence: { line: number; mark: string; isIndented: boolean } | undefined;
  for (const [index, text] of lines.entries()) {
    const block = blocks.at(-1);
    // An unindented code block may contain anything. An indented one that was never closed ends at the next
    // heading or field.
    if (fence?.isIndented && /^\S/.test(text) && (HEADING.test(text) || labelOf(text.replace(BULLET, ""))))
      fence = undefined;
    if (fence) {
      field?.push(text);
      if (!lineKinds([fence.mark, text]).openFence) fence = undefined;
      continue;
    }
    if (CONFLICT_MARKER.test(text)) throw badLine(index + 1, "a merge conflict is not resolved");
    const [headline, comment] = [HEADING.exec(text)?.[1], field ? undefined : COMMENT.exec(text)?.[1]];
    const labelled = BULLET.test(text) ? labelOf(text.replace(BULLET, "")) : undefined;
    if (headline !== undefined) {
      blocks.push({ line: index + 1, headline: headline.trim(), comment: "", fields: new Map() });
      field = undefined;
    } else if (!block && labelled?.label === "raw") throw badLine(index + 1, `this entry has ${NO_HEADING}`);
    else if (block && comment !== undefined) block.comment = comment;
    else if (block && labelled) {
      if (block.fields.has(labelled.label))
        throw badLine(index + 1, `${LABELS[labelled.label][0]} is given twice in one entry`);
      field = [labelled.rest];
      block.fields.set(labelled.label, { line: index + 1, lines: field });
    } else if (endsField(text, field !== undefined && field === block?.fields.get("fix")?.lines))
      field = undefined;
    else field?.push(text);
    const mark = lineKinds([labelled?.rest ?? text]).openFence;
    if (mark) fence = { line: index + 1, mark, isIndented: labelled !== undefined || /^\s/.test(text) };
  }
  if (fence && !fence.isIndented) throw badLine(fence.line, "this code block is never closed");
  return blocks;
}

/**
 * Whether a line ends the present field: a heading, a rule, or a list item with an unknown label. Inside a
 * fix such an item, as in "- First: stop it", is one of the fix's steps.
 */
function endsField(text: string, isInFix: boolean): boolean {
  return /^(#{1,2} |---+\s*$)/.test(text) || (!isInFix && /^[-*+] +[\w ]{1,30}:/.test(text));
}

function labelOf(text: string): { label: ErrkbLabel; rest: string } | undefined {
  const [, name = "", rest = ""] = LABELLED.exec(text.trimEnd()) ?? [];
  const isNamed = (label: ErrkbLabel): boolean =>
    LABELS[label].some((one) => one.toLowerCase() === name.trim().toLowerCase());
  const label = (Object.keys(LABELS) as ErrkbLabel[]).find(isNamed);
  return label && { label, rest };
}

function entryOf({ line, headline, comment, fields }: Block): ParsedErrkbEntry {
  const seen = fields.get("firstSeen");
  for (const piece of seen?.lines.join(" ").split(/[·•|]/).slice(1) ?? []) {
    const labelled = labelOf(piece.trim());
    if (labelled) fields.set(labelled.label, { line: seen?.line ?? line, lines: [labelled.rest] });
  }
  const textOf = (label: ErrkbLabel): string => withoutBlankEnds(unindented(fields.get(label)?.lines ?? []));
  const wordOf = (label: ErrkbLabel): string =>
    (textOf(label).split(/[·•|\n]/)[0] ?? "").replaceAll("`", "").trim();
  const refuse = (label: ErrkbLabel, cause: string): never => {
    throw badLine(fields.get(label)?.line ?? line, `${LABELS[label][0]} ${cause}`);
  };
  const timeOf = (label: ErrkbLabel): number | undefined =>
    wordOf(label)
      ? (parseTime(wordOf(label), "utc") ?? refuse(label, "is no time such as 2026-01-31 09:30"))
      : undefined;

  const metadata = new URLSearchParams(
    comment.trim().replace(/[&+]/g, encodeURIComponent).replace(/\s+/g, "&"),
  );
  const [category = "", code = ""] = wordOf("category").split(" / ");
  const [raw, notes] = [textOf("raw"), textOf("notes")];
  const versions = versionsOf(unindented(fields.get("fix")?.lines ?? []));
  const hits = wordOf("hits").replace(/[, ]/g, "") || "1";
  if (!/^\d+$/.test(hits)) refuse("hits", "is no whole number");
  if (lineKinds(raw.split("\n")).openFence) refuse("raw", "has a code block that is never closed");
  if (versions.some((fix) => withNotes(fix, notes).length > FIX_CHARS_MAX))
    refuse("fix", `is longer than ${FIX_CHARS_MAX} characters`);
  if (!raw && !headline) refuse("raw", "is missing, and so is the headline");
  const status = ENTRY_STATUSES.find(
    (one) =>
      one ===
      (wordOf("status")
        .toLowerCase()
        .replace(/[^a-z]/g, "") || "open"),
  );
  return {
    line,
    headline,
    fingerprint: metadata.get("sig") ?? wordOf("fingerprint"),
    category: metadata.get("cat") ?? category,
    code: metadata.get("code") ?? code,
    project: metadata.get("proj") ?? "",
    firstSeenMs: parseTime(metadata.get("first") ?? "", "utc") ?? timeOf("firstSeen"),
    lastSeenMs: timeOf("lastSeen"),
    hits: Number(hits),
    trigger: textOf("trigger").replace(/^`([^`]*)`$/, "$1"),
    raw: codeBlocks(raw).join("\n") || raw,
    versions,
    status: status ?? refuse("status", `is none of ${ENTRY_STATUSES.join(", ")}`),
    notes,
  };
}

/**
 * A field's first line follows its label and stays as it is. The other lines lose the indentation of the
 * first non-blank one.
 */
function unindented([first = "", ...others]: readonly string[]): string[] {
  const indent = /^\s*/.exec(others.find((line) => line.trim()) ?? "")?.[0] ?? "";
  return [
    first,
    ...others.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line.trimStart())),
  ];
}

function versionsOf(lines: readonly string[]): string[] {
  const parts = [{ number: Number.MAX_SAFE_INTEGER, lines: [] as string[] }];
  for (const line of lines) {
    const number = HISTORY_MARK.exec(line)?.[1];
    if (number) parts.push({ number: Number(number), lines: [] });
    else parts.at(-1)?.lines.push(line);
  }
  const texts = parts.sort((a, b) => a.number - b.number).map((part) => withoutBlankEnds(part.lines).trim());
  // An empty newest version means that the fix was withdrawn.
  return texts.at(-1) ? texts.filter(Boolean) : [];
}

function badLine(line: number, cause: string): WaysignError {
  return new WaysignError("bad_input", {
    message: `Line ${line} of the file: ${cause}.`,
    next: "Nothing was imported. Correct it, and import again.",
    details: { line },
  });
}

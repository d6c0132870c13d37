// Writes entries as an ERRORS.md, for `waysign markdown export`.
import { fenced } from "../../core/text/markdown.ts";
import { oneLine, printable } from "../../core/text/text.ts";
import { timeText } from "../../core/time/written-time.ts";
import { type ErrkbEntry, type ErrkbLabel, HISTORY_MARK, LABELS } from "./entry.ts";

export function formatErrors(entries: readonly ErrkbEntry[]): string {
  return ["# ERRORS", ...entries.map((entry, index) => formatEntry(entry, index + 1))].join("\n\n");
}

function formatEntry(entry: ErrkbEntry, number: number): string {
  const { fingerprint, category, code, firstSeenMs, lastSeenMs, versions } = entry;
  const first = firstSeenMs === undefined ? "" : timeText(firstSeenMs);
  const machine = Object.entries({ sig: fingerprint, cat: category, code, first, proj: entry.project })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${printable(value).replace(/[%\s>]/g, encodeURIComponent)}`);
  const seen = [
    labelled("firstSeen", minuteOf(firstSeenMs)),
    labelled("lastSeen", minuteOf(lastSeenMs)),
    labelled("hits", String(entry.hits)),
  ];
  const fix = versions.map(
    (text, index) =>
      (index === versions.length - 1 ? "" : `<!-- errkb-history: v${index + 1} -->\n`) + unmarked(text),
  );
  return [
    `## E-${String(number).padStart(4, "0")} · ${oneLine(entry.headline)}`,
    `<!-- errkb: ${machine.join(" ")} -->`,
    "",
    `- ${labelled("fingerprint", `\`${fingerprint}\``)}`,
    `- ${labelled("category", `\`${oneLine([category, code].filter(Boolean).join(" / "))}\``)}`,
    `- ${seen.join(" · ")}`,
    `- ${labelled("trigger", oneLine(entry.trigger))}`,
    indented("raw", fenced(entry.raw)),
    indented("fix", fix.reverse().join("\n\n")),
    `- ${labelled("status", `\`${entry.status}\``)}`,
    indented("notes", entry.notes),
  ].join("\n");
}

const labelled = (label: ErrkbLabel, value: string): string => `${LABELS[label][0]}: ${value}`.trimEnd();
const minuteOf = (atMs: number | undefined): string =>
  atMs === undefined ? "" : timeText(atMs).slice(0, 16).replace("T", " ");

/** A field with several lines. They are indented, so that none can be read back as a heading or a label. */
function indented(label: ErrkbLabel, text: string): string {
  const lines = text ? printable(text).split("\n") : [];
  return [`- ${labelled(label, "")}`, ...lines.map((line) => line && `  ${line}`)].join("\n");
}

/** Escapes any line of a fix that would be read back as the start of an older version. */
function unmarked(text: string): string {
  return text
    .split("\n")
    .map((line) => (HISTORY_MARK.test(line) ? `\\${line.trim()}` : line))
    .join("\n");
}

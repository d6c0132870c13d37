// The text that the CLI and MCP tools print for the pitfall, rules and consolidate operations.
import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { labelledQuotation, lines, quotation, sections, table, wrap } from "../../core/terminal/layout.ts";
import { COLUMNS } from "../../core/terminal/width.ts";
import { listed, plural } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import { MORE } from "../../fixes/render/fixes.ts";
import type { PitfallFileSection } from "./file/sections.ts";
import type { pitfallReindex, pitfallValidate } from "./operations/read.ts";
import type { rulesList } from "./operations/rules.ts";
import type { pitfallList, pitfallShow } from "./operations/show-and-list.ts";
import type { PitfallView } from "./operations/views.ts";
import { describeSections, emptySections, SECTIONS } from "./pitfall.ts";
import { INSTRUCTION_FILES } from "./rules/reference.ts";
import type { Worklist, WorklistItem } from "./worklist.ts";

type PitfallResult = { pitfall: PitfallView };

const WORKLIST_TITLES: Record<keyof Worklist, string> = {
  drafts: "Drafts to complete",
  stale: "To verify again",
  archive: "To archive",
  promote: "To promote, by a person. `rules reject` turns one down",
  demote: "To demote, by a person",
  duplicates: "Likely duplicates",
  gaps: "Failures that keep coming back, with no pitfall",
};

export function renderDrafted({ pitfall }: PitfallResult): string {
  const empty = emptySections({ sections: pitfall });
  return lines(
    wrap(`Wrote ${pitfall.id} to ${pitfall.path}`),
    labelledQuotation("Title", pitfall.title),
    labelledQuotation(SECTIONS.solution.heading, pitfall.solution),
    empty.length > 0 && wrap(`It is a draft until it has its ${describeSections(empty)}.`),
  );
}

export function renderChanged({ pitfall: { id, status, hits, path } }: PitfallResult): string {
  return wrap(`${id} is ${status === "draft" ? "a draft" : status}, with ${plural(hits, "hit")}, in ${path}`);
}

export function renderPitfall({ pitfall }: ResultOf<typeof pitfallShow>): string {
  const ranges = (label: string, named: Record<string, string>): string =>
    labelledQuotation(
      label,
      Object.entries(named)
        .map((entry) => entry.join(" "))
        .join("\n"),
    );
  return sections(
    lines(renderChanged({ pitfall }), quotation(pitfall.title)),
    ranges("Affects", pitfall.affects_versions),
    ranges("Fixed in", pitfall.fixed_in),
    ...pitfall.sections.map(renderSection),
  );
}

/** A heading of the user's own is stored text, so it is quoted with its section. */
function renderSection({ heading, part, text }: PitfallFileSection): string {
  if (part) return labelledQuotation(part === "hits" ? "Hits" : SECTIONS[part].heading, text);
  return quotation(sections(heading && `## ${heading}`, text));
}

export function renderPitfalls({ pitfalls, more, total }: ResultOf<typeof pitfallList>): string {
  if (pitfalls.length === 0 && total > 0) return `The list ends after ${plural(total, "pitfall")}.`;
  if (pitfalls.length === 0) return 'There are none. `waysign pitfall draft "symptom: fix"` writes one.';
  const columns = [
    { title: "ID" },
    { title: "STATUS" },
    { title: "HITS", align: "right" as const },
    { title: "LAST" },
    { title: "TITLE", shrinks: true },
  ];
  const rows = pitfalls.map(({ id, status, hits, last_hit, tier, title }) => [
    id,
    status,
    String(hits),
    last_hit ? formatAge(last_hit) : "",
    tier === "personal" ? `(personal) ${title}` : title,
  ]);
  return lines(table(columns, rows), more && MORE);
}

/** Each problem starts with `path:line:`, which editors and CI systems turn into a link. */
export function renderProblems({ checked, problems }: ResultOf<typeof pitfallValidate>): string {
  return lines(
    ...problems.map(({ path, line, message }) => wrap(`${path}:${line}: ${message}`, "  ").trimStart()),
    `Checked ${plural(checked, "pitfall")}: ${problems.length > 0 ? plural(problems.length, "problem") : "no problems"}.`,
  );
}

export function renderReindexed({ paths }: ResultOf<typeof pitfallReindex>): string {
  return lines(...paths.map((path) => wrap(`Wrote ${path}`))) || "There are no pitfalls to list.";
}

export function renderWorklist(worklist: Worklist): string {
  const renderItem = ({ id, title, why, command }: WorklistItem): string =>
    lines(wrap(`${id}: ${why}`), quotation(title, "  "), wrapCommand(command));
  const groups = (Object.keys(WORKLIST_TITLES) as (keyof Worklist)[]).filter(
    (name) => worklist[name].length > 0,
  );
  return (
    sections(
      ...groups.map((name) => lines(paint("bold", WORKLIST_TITLES[name]), ...worklist[name].map(renderItem))),
    ) || "There is nothing to do."
  );
}

/** Breaks a long command before each flag, with backslashes, so that it can still be pasted into a shell. */
function wrapCommand(command: string): string {
  return `  ${command.length + 2 > COLUMNS ? command.replaceAll(" --", " \\\n    --") : command}`;
}

export function renderRules({ rules, proposed, rejected, budget, path }: ResultOf<typeof rulesList>): string {
  const each = rules.map(({ id, text, hits, obsolete }) =>
    lines(
      wrap(`${id ?? "Written by hand"}${hits === null ? "" : `, ${plural(hits, "hit")}`}. ${obsolete ?? ""}`),
      quotation(text),
    ),
  );
  const group = (heading: string, proposals: typeof proposed): string | false =>
    proposals.length > 0 &&
    lines(
      paint("bold", heading),
      ...proposals.map(({ id, hits, rule, title }) =>
        lines(`${id}, ${plural(hits, "hit")}.`, quotation(rule || title)),
      ),
    );
  return sections(
    lines(...each),
    `${rules.length} of ${plural(budget, "rule")} in ${path}`,
    group("Proposed. A person decides, with `rules promote` or `rules reject`", proposed),
    group("Rejected. `rules reconsider` undoes that", rejected),
  );
}

export function renderPromoted(result: ResultOf<typeof rulesList> & { referenced_from: string[] }): string {
  const files = result.referenced_from;
  const missing = INSTRUCTION_FILES.filter((name) => !files.includes(name));
  const advice =
    missing.length > 0
      ? ` For a host that reads only ${missing.join(" or ")}, add --into with that name.`
      : "";
  return lines(renderRules(result), wrap(`It is referenced from ${listed(files) || "no file"}.${advice}`));
}

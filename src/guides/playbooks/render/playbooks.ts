// The text that the CLI and MCP tools print for the `playbook` operations.
import type { ResultOf } from "../../../core/operations/operation.ts";
import { labelledQuotation, lines, quotation, sections, table, wrap } from "../../../core/terminal/layout.ts";
import { listed, plural } from "../../../core/text/text.ts";
import type { ShadowHint } from "../matching/find.ts";
import type { playbookAdd, playbookCheck } from "../operations/files.ts";
import type { playbookList } from "../operations/list.ts";
import type { playbookCode, playbookComponents, playbookRunbook } from "../operations/lookups.ts";
import type { PriorCaseView } from "../operations/prior-cases.ts";
import type { playbookShow } from "../operations/show.ts";
import { describeProblem } from "../playbooks.ts";
import { describeProbe, labelledList, renderHint, renderPlaybookMatch } from "./match.ts";

export function renderChecked({
  problems,
  files,
  cards,
  components,
}: ResultOf<typeof playbookCheck>): string {
  const inUse = `${plural(cards, "card")} and ${plural(components, "component")} are in use.`;
  return lines(
    ...problems.map((problem) => wrap(describeProblem(problem))),
    wrap(`${plural(problems.length, "problem")} in ${plural(files, "file")}. ${inUse}`),
  );
}

export function renderPackAdded({ path, changed }: ResultOf<typeof playbookAdd>): string {
  return wrap(changed ? `Wrote ${path}. It is yours to edit and commit.` : `${path} is there already.`);
}

export function renderCards({
  matches,
  hints = [],
}: ResultOf<typeof playbookCode> & { hints?: ShadowHint[] }): string {
  return sections(
    ...matches.map(renderPlaybookMatch),
    ...hints.map(renderHint),
    matches.length === 0 && "No match.",
  );
}

export function renderCard({ card }: ResultOf<typeof playbookShow>): string {
  const { id, family, source, runbook } = card;
  const ranges = (byPackage: Record<string, string>): string[] =>
    Object.entries(byPackage).map((entry) => entry.join(" "));
  return sections(
    lines(wrap(`Card ${id}, of the family ${family}, from ${source}`), quotation(card.title)),
    labelledList(
      "Codes",
      card.codes.map(({ name, value }) => `${name} ${value}`),
    ),
    labelledList("Alerts", card.alerts),
    labelledList("Phrases", card.phrases),
    labelledList("Unless", card.unless),
    labelledList("Affects", ranges(card.affects_versions)),
    labelledList("Fixed in", ranges(card.fixed_in)),
    labelledList("Components", card.components),
    labelledList("Check", card.checks),
    labelledList("Probes", card.probes.map(describeProbe)),
    labelledList("It is not this if", card.disconfirmations),
    labelledList("Fix", card.fixes),
    runbook && renderRunbook({ runbook: { ...runbook, title: runbook.title ?? null } }),
  );
}

export function renderComponent(result: ResultOf<typeof playbookComponents>): string {
  const { component, source, depends_on: needs, dependents, cards, cases } = result;
  const row = (label: string, ids: readonly string[]) =>
    ids.length > 0 && wrap(`${label}: ${ids.join(", ")}`);
  return sections(
    lines(
      wrap(`Component ${component}, from ${source}`),
      quotation([result.layer, result.purpose].filter(Boolean).join(": ") || component),
      labelledQuotation("When it fails", result.failure_effect ?? ""),
      labelledList("It owns", result.schemas),
      labelledList("Check", result.checks),
    ),
    lines(row("Depends on", needs), row("Needed by", dependents), row("Cards", cards)),
    cases && cases.length > 0 && renderPriors({ cases }),
  );
}

export function renderRunbook({
  runbook: { id, title, source, steps },
}: ResultOf<typeof playbookRunbook>): string {
  return lines(
    wrap(`Runbook ${id}, from ${source}`),
    quotation(lines(title, ...steps.map((step, index) => `${index + 1}. ${step}`))),
  );
}

export function renderPriors({ cases }: { cases: readonly PriorCaseView[] }): string {
  if (cases.length === 0) return "No past case.";
  const each = cases.map(({ id, family, path, shares, title, resolution }) => {
    const traits = [family, path === "single_claim" && "a single claim"].filter(Boolean).join(", ");
    return lines(
      wrap(`${id} (${traits})${shares.length > 0 ? ` shares ${listed(shares)}` : ""}`),
      quotation(lines(title, resolution)),
    );
  });
  return lines("Past cases. They are context, not evidence.", ...each);
}

export function renderPlaybookList({ cards, components }: ResultOf<typeof playbookList>): string {
  if (cards.length + components.length === 0)
    return "There are no playbooks here. Begin with `waysign playbook add starter`.";
  return sections(
    cards.length > 0 &&
      table(
        [{ title: "CARD" }, { title: "", shrinks: true }],
        cards.map(({ id, title }) => [id, title]),
      ),
    components.length > 0 &&
      table(
        [{ title: "COMPONENT" }, { title: "DEPENDS ON", shrinks: true }],
        components.map(({ id, depends_on: needs }) => [id, needs.join(", ")]),
      ),
  );
}

// The text that the CLI and MCP tools print for investigations, cases and packages.
import type { ResultOf } from "../../../core/operations/operation.ts";
import { labelledQuotation, lines, quotation, sections, table, wrap } from "../../../core/terminal/layout.ts";
import { listed, plural } from "../../../core/text/text.ts";
import { MORE } from "../../../fixes/render/fixes.ts";
import type { NextCheck } from "../investigations/state.ts";
import type { caseApprove, caseList, caseShow } from "../operations/cases.ts";
import type { evidence } from "../operations/evidence.ts";
import type { investigate, verdict } from "../operations/investigate.ts";
import type { packageList } from "../operations/packages.ts";
import { labelledList } from "./match.ts";
import { renderPriors } from "./playbooks.ts";

type CaseView = ResultOf<typeof caseApprove>["case"];
type Cards = ResultOf<typeof investigate>["context"]["cards"];

const EVIDENCE_SHOWN_MAX = 20;

function renderNextCheck(next: NextCheck | null): string {
  if (!next) return "The playbooks have no further check for this.";
  return lines(
    wrap(`Next check, for ${next.card}${next.probe ? ` (probe ${next.probe})` : ""}:`),
    quotation(next.check),
  );
}

const renderContext = (cards: Cards): string =>
  labelledList(
    "Cards that match. They are context, not evidence.",
    cards.map(({ id, title }) => `${id}: ${title}`),
  );

export function renderInvestigationStarted({
  task,
  next_check: next,
  context,
}: ResultOf<typeof investigate>): string {
  return sections(
    wrap(
      `${task.holder} holds the investigation ${task.id}. Add what you see with \`waysign evidence ${task.id}\`.`,
    ),
    renderContext(context.cards),
    renderNextCheck(next),
  );
}

export function renderEvidenceAdded({
  evidence: { id, stance, card, retracts },
}: ResultOf<typeof evidence>): string {
  return wrap(`${id} ${stance} ${retracts ?? card}.`);
}

export function renderVerdict(result: ResultOf<typeof verdict>): string {
  const { task, card, family, confidence, cites, contradicted_by: against, context } = result;
  const but = against.length > 0 ? ` Against it: ${listed(against)}.` : "";
  const headline = card
    ? `${task.id}: ${card}, of the family ${family}, with ${confidence} confidence. It rests on ${listed(cites)}.${but}`
    : `${task.id}: insufficient_evidence.`;
  const shown = result.evidence.slice(-EVIDENCE_SHOWN_MAX);
  return sections(
    wrap(headline),
    lines(
      result.evidence.length > shown.length &&
        `The last ${shown.length} of ${result.evidence.length}. --json has all.`,
      ...shown.map(({ id, stance, card: about, retracts, kind, probe, agent, finding, source }) =>
        lines(
          wrap(
            `${id} ${stance} ${retracts ?? about} (${[kind, probe && `probe ${probe}`].filter(Boolean).join(", ")}), by ${agent}`,
          ),
          quotation(retracts ? finding : `${finding}\nSource: ${source}`),
        ),
      ),
    ),
    renderNextCheck(result.next_check),
    renderContext(context.cards),
    context.cases && context.cases.length > 0 && renderPriors({ cases: context.cases }),
  );
}

function stateOf({ status, is_prior: isPrior, path }: CaseView): string {
  const state = status === "approved" && !isPrior ? "in grace" : status;
  return path === "single_claim" ? `${state}, single claim` : state;
}

export function renderCases({ waiting, cases, more }: ResultOf<typeof caseList>): string {
  const columns = [{ title: "ID" }, { title: "STATE" }, { title: "TITLE", shrinks: true }];
  const rows = [
    ...waiting.map(({ task, lacks, title }) => [task, lacks.length > 0 ? "waiting, weak" : "waiting", title]),
    ...cases.map((one) => [one.id, stateOf(one), one.title]),
  ];
  if (rows.length === 0) return "No cases. A finished `waysign investigate` waits here for a review.";
  return sections(
    lines(table(columns, rows), more && MORE),
    waiting.length > 0 &&
      wrap("Read one with `waysign case show`, and decide with `case approve` or `case reject`."),
  );
}

export function renderCase({ id, task, snapshot, case: stored, reviews }: ResultOf<typeof caseShow>): string {
  const { title, card, family, resolution } = snapshot;
  return lines(
    wrap(
      `${id}${task ? ` of ${task}` : ""} (${stored ? stateOf(stored) : "not reviewed"}): ${card ? `${card}, of the family ${family}` : "no verdict"}`,
    ),
    quotation(title),
    labelledList(
      "Evidence",
      snapshot.evidence.map(
        (one) =>
          `${one.id} ${one.stance} ${one.card}: ${one.finding ?? "a line of output"} (${one.kind}: ${one.source})`,
      ),
    ),
    labelledQuotation("Resolution", resolution),
    labelledList(
      "Reviews",
      reviews.map(
        ({ at, agent, status, reasons }) => `${at.slice(0, 10)} ${agent}: ${status}. ${reasons.join(" ")}`,
      ),
    ),
  );
}

export function renderDecided({
  case: { id, status, path, reasons, prior_at: from },
}: ResultOf<typeof caseApprove>): string {
  if (status === "rejected") return `${id} is rejected, and stays for audit.`;
  if (status === "approved")
    return wrap(
      `${id} is approved${path === "single_claim" ? " as a single claim" : ""}, and counts from ${from}.`,
    );
  return wrap(
    `${id} falls short, and stays for audit. ${reasons.join(" ")} Add evidence and approve it again. One uncontradicted claim may pass with --single-claim.`,
  );
}

export function renderPackages({ packages, mode }: ResultOf<typeof packageList>): string {
  const rows = packages.map((one) => [
    one.name,
    one.status,
    plural(one.cases.length, "case"),
    String(one.would_have_matched),
  ]);
  return lines(
    rows.length > 0
      ? table(
          [
            { title: "NAME", shrinks: true },
            { title: "STATUS" },
            { title: "HOLDS" },
            { title: "WOULD HAVE MATCHED", align: "right" },
          ],
          rows,
        )
      : "No packages. `waysign package add` makes one of approved cases.",
    `The mode is ${mode}.`,
  );
}

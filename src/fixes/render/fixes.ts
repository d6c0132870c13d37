// Prints the results of the operations on fixes and failures as text, for the CLI and MCP.
import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { lines, quotation, sections, table, wrap } from "../../core/terminal/layout.ts";
import { oneLine, plural } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import { someFiles } from "../board-copy/fixes/summary.ts";
import {
  bodyOf,
  describeAttempt,
  describeSource,
  describeTrust,
  type FixView,
  type VersionView,
  withToken,
} from "../fix-view.ts";
import type { feedback, fix as recordFix } from "../operations/fix-and-feedback.ts";
import type { record } from "../operations/record.ts";
import type { reject, review } from "../operations/review.ts";
import type { ListResult, show } from "../operations/show-and-list.ts";
import { describeSaved, describeVoted } from "./outcomes.ts";
import { describePreexisting, describeRetries, fixCommand } from "./phrases.ts";

const RECORDED_FINGERPRINTS_MAX = 6;
export const MORE = "There are more. Raise --limit to see them.";

export function renderFix(fix: FixView): string {
  return lines(
    paint(
      "bold",
      wrap(
        `Fix ${fix.id}, ${fix.kind}, version ${fix.version}, ${describeTrust(fix)}${fix.global ? ", global" : ""},`,
      ),
    ),
    wrap(`${describeSource(fix)}:`),
    quotation(bodyOf(fix)),
    describeReports(fix),
    fix.other_files &&
      paint("dim", wrap(`Also changed, and left out: ${oneLine(someFiles(fix.other_files))}`, "  ")),
    ...(fix.dead_ends ?? []).map((attempt) =>
      paint("dim", lines("  Tried without success:", quotation(describeAttempt(attempt), "  "))),
    ),
    ...fix.warnings.map(renderWarning),
  );
}

function describeReports({ reports }: VersionView): string | undefined {
  return (
    reports &&
    wrap(
      `Agents report: worked ${reports.successes}, failed ${reports.failures}. Agents that share a token share one vote.`,
    )
  );
}

export function renderRejected({ fix: { id, version, current } }: ResultOf<typeof reject>): string {
  return current
    ? `Version ${version} of fix ${id} is rejected. The fix stays at version ${current.version}.`
    : `Fix ${id} is rejected, at version ${version}.`;
}

export function renderFixed(result: ResultOf<typeof recordFix>): string {
  return lines(wrap(describeSaved(result)), renderFix(result.fix));
}

export function renderVoted(result: ResultOf<typeof feedback>): string {
  const { fix } = result;
  return lines(wrap(describeVoted(result)), `Fix ${fix.id} has ${describeTrust(fix)}.`, describeReports(fix));
}

export function renderWarning(warning: string): string {
  return paint("yellow", wrap(`Warning: ${warning}`));
}

export function renderFailure({ failure }: ResultOf<typeof show>): string {
  const { fingerprint, occurrences, first_seen, last_seen, recent, fixes } = failure;
  const traits = [failure.category, failure.tool, failure.code, failure.transient && "transient"];
  const seen =
    occurrences === 0
      ? "Not seen in this project."
      : `Seen ${plural(occurrences, "time")}, first ${formatAge(first_seen)} and last ${formatAge(last_seen)}.`;
  const columns = [
    { title: "WHEN" },
    ...["AGENT", "BRANCH", "COMMAND"].map((title) => ({ title, shrinks: true })),
  ];
  return sections(
    lines(
      paint("bold", wrap(`Failure ${fingerprint} (${traits.filter(Boolean).join(", ")})`)),
      seen,
      failure.flaky && describeRetries(failure.retries),
      failure.preexisting && describePreexisting(),
      failure.muted && "It is muted, so agents in this clone get no notice of it.",
      failure.linked.length > 0 && wrap(`Linked with ${failure.linked.join(", ")}.`),
      failure.split_into.length > 0 &&
        wrap(`Newer rules have split off ${failure.split_into.join(", ")}, with their fixes.`),
    ),
    quotation(failure.excerpt || failure.headline),
    ...fixes.flatMap((fix) => [
      lines(
        fix.found_by === "cause" && `Made for failure ${fix.fingerprint}, which has the same cause:`,
        renderFix(fix),
        fix.board_only && renderWarning("A read-only token keeps it, or a vote on it, on this board."),
        ...fix.earlier_versions.map(renderEarlier),
      ),
      fix.revision && renderFix(fix.revision),
    ]),
    failure.fix_count === 0 &&
      `No fix ${fixes.length === 0 ? "yet" : "is offered"}. Record one with: ${fixCommand(fingerprint)}`,
    recent.length > 0 &&
      table(
        columns,
        recent.map(({ at, agent, token, branch, command }) => [
          formatAge(at),
          withToken(agent, token),
          branch ?? "-",
          command ?? "-",
        ]),
      ),
  );
}

function renderEarlier(version: VersionView): string {
  const title = `Version ${version.version}, ${describeTrust(version)}, ${describeSource(version)}${version.rejected ? ", rejected" : ""}:`;
  return paint("dim", lines(wrap(title, "  "), quotation(version.text, "  ")));
}

export function renderListing(listing: ListResult): string {
  const { failures, revisions = [], more } = listing;
  if (revisions.length === 0) return renderTable(listing);
  return sections(
    failures.length > 0 && renderTable({ failures, more: false }),
    ...revisions.map(renderFix),
    more && MORE,
  );
}

function renderTable({ failures, fixes, more }: ListResult): string {
  const rest = more && MORE;
  if (fixes?.length) {
    const columns = [
      { title: "FIX" },
      { title: "FAILURE" },
      { title: "STATE" },
      { title: "TRUST" },
      { title: "TEXT", shrinks: true },
    ];
    return lines(
      table(
        columns,
        fixes.map((fix) => [fix.id, fix.fingerprint, fix.state, fix.trust.toFixed(2), fix.text]),
      ),
      rest,
    );
  }
  if (failures.length === 0) return "There are none.";
  const counts = ["SEEN", "FIXES", "LAST"].map((title) => ({ title, align: "right" as const }));
  const rows = failures.map((failure) => [
    failure.fingerprint,
    String(failure.occurrences),
    String(failure.fix_count),
    formatAge(failure.last_seen),
    failure.headline,
  ]);
  return lines(table([{ title: "FAILURE" }, ...counts, { title: "HEADLINE", shrinks: true }], rows), rest);
}

export function renderReview({ fixes, more }: ResultOf<typeof review>): string {
  if (fixes.length === 0) return "Nothing waits for review.";
  const entries = fixes.map((fix) =>
    lines(
      `For failure ${fix.fingerprint}:`,
      quotation(fix.headline),
      fix.current ? renderRevision(fix, fix.current) : renderFix(fix),
      fix.proposed_global &&
        wrap(
          `Proposed as global: fixes for it have worked in ${fix.proposed_global.projects} projects. \`waysign approve ${fix.id} --global\` offers this one in all.`,
        ),
    ),
  );
  return sections(
    ...entries,
    more && MORE,
    lines("waysign approve FIX", "waysign reject FIX", 'waysign fix FINGERPRINT "better words" --revise FIX'),
  );
}

/**
 * Prints a revision below the version that it would replace, with the commands that approve or reject only
 * that revision.
 */
function renderRevision(revision: FixView, current: VersionView): string {
  return lines(
    renderEarlier(current),
    renderFix(revision),
    ...["approve", "reject"].map((verb) => `waysign ${verb} ${revision.id} --version ${revision.version}`),
  );
}

export function renderRecorded({ recorded, duplicates, fingerprints }: ResultOf<typeof record>): string {
  const harmless = fingerprints.length - recorded - duplicates;
  const distinct = [...new Set(fingerprints.filter(Boolean))];
  const shown = distinct.slice(0, RECORDED_FINGERPRINTS_MAX);
  return lines(
    `Recorded ${plural(recorded, "failure")}.`,
    duplicates > 0 && `${plural(duplicates, "event")} had been recorded before.`,
    harmless > 0 && `${plural(harmless, "event")} showed no failure.`,
    shown.length > 0 &&
      wrap(
        `${shown.join(" ")}${distinct.length > shown.length ? ` and ${distinct.length - shown.length} more` : ""}`,
      ),
  );
}

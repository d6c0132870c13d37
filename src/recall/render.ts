// The text output of `recall`, `search`, `explain` and `ask`, for the CLI and for MCP.

import type { ResultOf } from "../core/operations/operation.ts";
import { DEFAULT_NAMESPACE } from "../core/settings/settings.ts";
import { paint } from "../core/terminal/colour.ts";
import { labelledQuotation, lines, quotation, sections, wrap } from "../core/terminal/layout.ts";
import { clip, plural } from "../core/text/text.ts";
import type { Match } from "../fixes/matching/match.ts";
import { renderFix, renderWarning } from "../fixes/render/fixes.ts";
import {
  APPROXIMATE,
  describePreexisting,
  describeRetries,
  feedbackCommand,
  fixCommand,
} from "../fixes/render/phrases.ts";
import type { LibraryMatch } from "../guides/library/search/match.ts";
import type { PitfallMatch } from "../guides/pitfalls/matching/match.ts";
import { renderHint, renderPlaybookMatch } from "../guides/playbooks/render/match.ts";
import { describeElsewhere } from "./notices/fix-notice.ts";
import type { ask } from "./operations/ask.ts";
import type { explain } from "./operations/explain.ts";
import type { recall } from "./operations/recall.ts";
import {
  type AnyMatch,
  hasUsableFix,
  isFailure,
  isPitfall,
  isPlaybook,
  type Packet,
} from "./packet/packet.ts";

type ExplainedEvent = ResultOf<typeof explain>["events"][number];

const TEXT_LINES_SHOWN_MAX = 12;
const ERRORS_SHOWN_MAX = 8;
/** Each section of a pitfall is cut to this length. `waysign pitfall show` prints all of it. */
const PITFALL_PART_CHARS_MAX = 1000;

/**
 * How the reader would record a fix or vote on one: by a command in the CLI, and by a tool call under MCP.
 */
export interface FollowUpCalls {
  fix(fingerprint: string): string;
  feedback(fixId: string, version: number): string;
}

const COMMANDS: FollowUpCalls = { fix: fixCommand, feedback: feedbackCommand };

export function renderPacket(
  { matches, warnings, mode, fingerprint, capture, retries, preexisting, elsewhere, hints = [] }: Packet,
  calls = COMMANDS,
): string {
  const isDegraded = mode === "degraded";
  const known = fingerprint !== undefined && !capture ? matches.find(isFailure)?.fixes[0] : undefined;
  const isSolved = hasUsableFix({ matches: matches.filter(isPitfall) });
  const verdict = isDegraded ? "Could not search the knowledge base." : "No known fix for this very failure.";
  return sections(
    ...matches.map((match) => renderAnyMatch(match)),
    ...hints.map(renderHint),
    lines(
      preexisting && describePreexisting(),
      retries && describeRetries(retries),
      elsewhere && wrap(describeElsewhere(elsewhere)),
      ...warnings.map(renderWarning),
    ),
    known && `Did it help?\n  ${calls.feedback(known.id, known.version)}`,
    capture &&
      fingerprint &&
      !isSolved &&
      `${verdict} Once you have a fix, record it:\n  ${calls.fix(fingerprint)}`,
    !capture && matches.length === 0 && (isDegraded ? verdict : "No match."),
  );
}

function renderAnyMatch(match: AnyMatch): string {
  if (isFailure(match)) return renderMatch(match);
  if (isPlaybook(match)) return renderPlaybookMatch(match);
  return isPitfall(match) ? renderPitfallMatch(match) : renderEvidence(match);
}

function renderEvidence(match: LibraryMatch): string {
  const { kind, id, namespace, confidence, score, claim_level: level, title, section, source } = match;
  const traits = [
    confidence,
    score,
    level,
    match.visibility === "private" && "private",
    namespace !== DEFAULT_NAMESPACE && `in ${namespace}`,
  ];
  return lines(
    wrap(
      `Evidence from ${kind === "trace" ? "conversation " : ""}${id} (${traits.filter(Boolean).join(", ")})`,
    ),
    quotation(`${title}: ${section}\n\n${match.text}`),
    wrap(`${match.reason} Source: ${source}`),
    ...match.warnings.map(renderWarning),
  );
}

function headingOf(kind: string, { id, match, confidence, score }: AnyMatch): string {
  return match === "exact"
    ? `${kind} ${id} (${confidence})`
    : `${paint("yellow", APPROXIMATE)}. ${kind} ${id} (${confidence}, ${score})`;
}

function renderPitfallMatch(match: PitfallMatch): string {
  const { title, reason, source, warnings, fixes } = match;
  const part = (label: string, text = ""): string =>
    labelledQuotation(label, clip(text, PITFALL_PART_CHARS_MAX));
  return lines(
    headingOf("Pitfall", match),
    quotation(title),
    wrap(`${reason} It is in ${source}`),
    ...[...warnings, ...fixes.flatMap((fix) => fix.warnings)].map(renderWarning),
    part("Root cause", match.root_cause),
    part("Solution", fixes[0]?.text) || "It has no solution yet.",
    part("Dead ends", match.dead_ends),
    part("Prevention", match.prevention),
  );
}

function renderMatch(match: Match): string {
  const { title, reason, fixes, warnings } = match;
  return sections(
    lines(
      // A match by cause is a known fix, and needs no warning that it may be another failure.
      match.confidence === "likely" ? `Failure ${match.id} (likely)` : headingOf("Failure", match),
      quotation(title),
      wrap(reason),
      ...warnings.map(renderWarning),
      match.preexisting && "It is pre-existing: it has failed without any agent's change.",
      match.flaky && "It is flaky: it has passed on a plain retry.",
      fixes.length === 0 && "It has no fix yet.",
    ),
    ...fixes.map(renderFix),
  );
}

export function renderRecalled({ notice, ...packet }: ResultOf<typeof recall>): string {
  if (!notice) return renderPacket(packet);
  const told =
    notice.text === null ? wrap(notice.why_none) : lines("An agent would be told:", quotation(notice.text));
  return sections(renderPacket(packet), told);
}

export function renderExplained({ events }: ResultOf<typeof explain>): string {
  return sections(
    ...events.map((event, index) =>
      lines(events.length > 1 && paint("bold", `Event ${index + 1}`), renderStages(event)),
    ),
  );
}

function renderStages({ stages, ...event }: ExplainedEvent): string {
  const stage = (title: string, ...body: (string | false)[]): string => lines(paint("bold", title), ...body);
  const text = stages.text.trim().split("\n");
  const errors = stages.errors.slice(0, ERRORS_SHOWN_MAX);
  const rest = (count: number, what: string): string | false =>
    count > 0 && `  and ${plural(count, `more ${what}`)}, which --json shows`;
  const before = lines(
    stage(
      "1. Cleaned, and 2. redacted",
      quotation(text.slice(0, TEXT_LINES_SHOWN_MAX).join("\n"), "  "),
      rest(text.length - TEXT_LINES_SHOWN_MAX, "line"),
    ),
    stage("3. Classified", wrap(stages.verdict, "  ")),
  );
  if (!event.failure) return before;
  const traits = [
    `category ${event.category}`,
    event.tool && `tool ${event.tool}`,
    event.code && `code ${event.code}`,
    event.transient && "transient",
  ];
  return lines(
    before,
    stage(
      "4. Extracted",
      ...errors.map(({ found }) => quotation(found, "  ")),
      rest(stages.errors.length - errors.length, "error"),
    ),
    stage("5. Normalised, to this signature", quotation(event.signature ?? "", "  ")),
    stage("6. Fingerprint", wrap(`${event.fingerprint} (${traits.filter(Boolean).join(", ")})`, "  ")),
    stage(
      "7. Causes",
      ...event.causes.slice(0, ERRORS_SHOWN_MAX).map(({ key, text }) => quotation(`${key} ${text}`, "  ")),
      event.causes.length === 0 && "  The output names none, so no fix is offered for it unasked.",
    ),
  );
}

export function renderAnswer(result: ResultOf<typeof ask>): string {
  const { answer, matches, warnings } = result;
  if (!answer) return renderPacket(result);
  const statements = answer.statements.map(({ text, references }) => `${text} [${references.join(", ")}]`);
  return sections(
    lines(wrap(`${answer.model} answers, from the evidence below:`), quotation(statements.join("\n"))),
    ...matches.map((match, index) => `[${index + 1}]\n${renderAnyMatch(match)}`),
    lines(...warnings.map(renderWarning)),
  );
}

// Finds the errors in output in which no reader has recognised a test, a diagnostic or an exception.

import { type ErrorFinding, fullMessageOf, lineFinding, RANK } from "../lines/finding.ts";
import { hasErrorWords, programPrefixOf } from "../lines/line-kinds.ts";
import { ABOUT_WARNINGS, isVague, saysNothing } from "../lines/message-wording.ts";
import { isStatusMessage, mayBeUnrelated } from "../lines/nearby-lines.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { markedSource } from "../lines/quoted-source.ts";
import { ROUTINE, WRAPPER } from "../lines/shapes.ts";
import { headingOfHunk } from "../readers/diffs.ts";
import { GeneralReader } from "../readers/general.ts";
import { hasLocation } from "./specificity.ts";

/** "too many warnings" or "warnings treated as errors". */
const BLAMES_WARNINGS =
  /\b(?:due to|because of|too many|(?:aborted|failed) with \d+) warnings?\b|\bwarnings (?:\w+ )?treated as errors\b/i;
/** "0 errors" or "failed=0". */
const COUNTS_NONE = /\b(?:0|no) (?:error|fail)|[=:] ?0\b/i;

/**
 * Tries several ways to find errors, from declared errors down to a runner's closing message, and returns the
 * first that finds any. `known` are the readers' findings, all of low rank, and `hunks` those of diffs.
 */
export function fallbackFindings(
  output: OutputLines,
  known: ErrorFinding[],
  hunks: ErrorFinding[],
): ErrorFinding[] {
  // The lines of a diff are quoted text, so error words in them mean nothing.
  const general = new GeneralReader(output, [...known, ...hunks]);
  const stated = known.filter(({ rank }) => rank === RANK.stated);
  const declared = [...stated, ...general.statedErrors()];
  // A program aborts after printing its reason, and not every shell reports that. So "Aborted" counts only if
  // there is nothing else.
  const reasons = declared.filter(
    ({ category, message }) => !(category === "crash" && message.startsWith("Abort")),
  );
  return firstNonEmpty([
    () => reasons,
    () => declared,
    () => (hunks.length > 0 ? comparedFiles(output, hunks) : []),
    () =>
      withoutStatusMessages(output, withBlamedWarnings(output, lastLinesOrWarnings(output, general, known))),
    () => quotedSource(output),
    () => errorInRoutineLine(output),
    () => general.lastResort(),
    () => wrapperMessage(output),
  ]);
}

function firstNonEmpty(choices: (() => ErrorFinding[])[]): ErrorFinding[] {
  for (const choice of choices) {
    const findings = choice();
    if (findings.length > 0) return findings;
  }
  return [];
}

/**
 * The output's last lines. Warnings are added if those lines are about warnings, as under `--max-warnings 0`,
 * or have no error word.
 */
function lastLinesOrWarnings(
  output: OutputLines,
  general: GeneralReader,
  knownWarnings: ErrorFinding[],
): ErrorFinding[] {
  const lastLines = general.lastLines();
  if (lastLines.every(({ message }) => ABOUT_WARNINGS.test(message)))
    return [...knownWarnings, ...general.warnings(), ...lastLines];
  if (lastLines.some((finding) => hasErrorWords(fullMessageOf(finding)))) return lastLines;
  // A warning counts if it comes after the last lines. If only lines that may be unrelated follow it, it also
  // has to name something.
  const end = lastLines.at(-1)?.end ?? 0;
  const statements = lastLines.filter(
    ({ start, message }) => !mayBeUnrelated(output, start) || programPrefixOf(message),
  );
  const isLast = ({ message, start }: ErrorFinding) =>
    start >= end || (start >= (statements.at(-1)?.end ?? 0) && !isVague(message));
  const known = knownWarnings.filter((warning) => isLast(warning) || hasErrorWords(warning.message));
  const others = general.warnings().filter((warning) => isLast(warning) && !saysNothing(warning.message));
  const warnings = [...known, ...others];
  return [...warnings, ...(warnings.some(hasLocation) ? statements : lastLines)];
}

/**
 * Drops findings that look like a script's status messages, if others remain. They can still count later as
 * context lines.
 */
function withoutStatusMessages(output: OutputLines, findings: ErrorFinding[]): ErrorFinding[] {
  const others = findings.filter(
    ({ start, details }) => details.length > 0 || !isStatusMessage(output, start),
  );
  return others.length > 0 ? others : findings;
}

/** A finding for the `--- file` heading of each diff, so that the file enters the signature. */
function comparedFiles(output: OutputLines, hunks: ErrorFinding[]): ErrorFinding[] {
  const headings = hunks.flatMap(({ start }) => headingOfHunk(output, start) ?? []);
  return headings.map((at) => ({
    ...lineFinding("general", RANK.lastLines, output.at(at), at),
    evidence: [at, at + 1],
  }));
}

/**
 * Raises warnings to the rank of errors if the program says below them that it failed because of warnings.
 */
function withBlamedWarnings(output: OutputLines, findings: ErrorFinding[]): ErrorFinding[] {
  const blame = output.lines.findLastIndex((line) => BLAMES_WARNINGS.test(line));
  return findings.map((finding) =>
    finding.rank === RANK.warning && finding.start < blame
      ? { ...finding, rank: RANK.stated, evidence: [...finding.evidence, blame] }
      : finding,
  );
}

/** The source line that an error points at, which may be all that `| tail` has left of the error. */
function quotedSource(output: OutputLines): ErrorFinding[] {
  const source = markedSource(output, range(0, output.lines.length));
  if (!source) return [];
  const [start = 0] = source.evidence;
  return [{ ...lineFinding("general", RANK.lastLines, source.text, start), evidence: source.evidence }];
}

/** "Downloading a.zip: 404 not found" is ignored as progress, but is the error if nothing else is. */
function errorInRoutineLine(output: OutputLines): ErrorFinding[] {
  const index = output.lines.findLastIndex(
    (line) => ROUTINE.test(line) && hasErrorWords(line) && !COUNTS_NONE.test(line),
  );
  return index < 0 ? [] : [lineFinding("general", RANK.lastLines, output.at(index).trim(), index)];
}

/** A runner's closing message, such as `make: *** [all] Error 1`. */
function wrapperMessage(output: OutputLines): ErrorFinding[] {
  const index = output.lines.findIndex((line) => WRAPPER.test(line));
  return index < 0 ? [] : [lineFinding("exit", RANK.lastLines, output.at(index).trim(), index)];
}

import { type Finding, lineFinding, RANK, wordsOf } from "../lines/finding.ts";
import { isTroubled, signerOf } from "../lines/line-kinds.ts";
import { ABOUT_WARNINGS, isVague, saysNothing } from "../lines/message-wording.ts";
import { isPlain, isRemark } from "../lines/nearby-lines.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";
import { markedSource } from "../lines/quoted-source.ts";
import { ROUTINE, WRAPPER } from "../lines/shapes.ts";
import { headingOfHunk } from "../readers/diffs.ts";
import { GeneralReader } from "../readers/general.ts";
import { isLocated } from "./specificity.ts";

const BLAMES_WARNINGS =
  /\b(?:due to|because of|too many|(?:aborted|failed) with \d+) warnings?\b|\bwarnings (?:\w+ )?treated as errors\b/i;
const COUNTS_NONE = /\b(?:0|no) (?:error|fail)|[=:] ?0\b/i;

/** The best that there is, from declared errors down to a runner's bare complaint. */
export function withoutKnownCause(output: OutputLines, known: Finding[], hunks: Finding[]): Finding[] {
  // The lines of a diff are quoted, whatever words they hold.
  const general = new GeneralReader(output, [...known, ...hunks]);
  const stated = known.filter(({ rank }) => rank === RANK.stated);
  const declared = [...stated, ...general.statedErrors()];
  // An abort is how a program ends after saying why, and not every shell reports it.
  const reasons = declared.filter(
    ({ category, message }) => !(category === "crash" && message.startsWith("Abort")),
  );
  return firstFilled([
    () => reasons,
    () => declared,
    () => (hunks.length > 0 ? comparedFiles(output, hunks) : []),
    () => withoutRemarks(output, withBlamedWarnings(output, lastWordsOrWarnings(output, general, known))),
    () => quotedSource(output),
    () => troubleInRoutine(output),
    () => general.remains(),
    () => closingComplaint(output),
  ]);
}

function firstFilled(choices: (() => Finding[])[]): Finding[] {
  for (const choice of choices) {
    const findings = choice();
    if (findings.length > 0) return findings;
  }
  return [];
}

/** Warnings are the cause only if nothing else is wrong, as under `--max-warnings 0`, or nothing else sounds so. */
function lastWordsOrWarnings(
  output: OutputLines,
  general: GeneralReader,
  knownWarnings: Finding[],
): Finding[] {
  const lastWords = general.lastWords();
  if (lastWords.every(({ message }) => ABOUT_WARNINGS.test(message)))
    return [...knownWarnings, ...general.warnings(), ...lastWords];
  if (lastWords.some((finding) => isTroubled(wordsOf(finding)))) return lastWords;
  // Warnings that follow the last words are the true last words. Before a mere remark, they must name something.
  const end = lastWords.at(-1)?.end ?? 0;
  const statements = lastWords.filter(({ start, message }) => !isPlain(output, start) || signerOf(message));
  const isLast = ({ message, start }: Finding) =>
    start >= end || (start >= (statements.at(-1)?.end ?? 0) && !isVague(message));
  const known = knownWarnings.filter((warning) => isLast(warning) || isTroubled(warning.message));
  const others = general.warnings().filter((warning) => isLast(warning) && !saysNothing(warning.message));
  const warnings = [...known, ...others];
  return [...warnings, ...(warnings.some(isLocated) ? statements : lastWords)];
}

/** Beside anything else, a passing sentence is left to the remainder, which can tell whether it counts. */
function withoutRemarks(output: OutputLines, findings: Finding[]): Finding[] {
  const others = findings.filter(({ start, details }) => details.length > 0 || !isRemark(output, start));
  return others.length > 0 ? others : findings;
}

/** A diff is a whole report. Its heading gives the file. */
function comparedFiles(output: OutputLines, hunks: Finding[]): Finding[] {
  const headings = hunks.flatMap(({ start }) => headingOfHunk(output, start) ?? []);
  return headings.map((at) => ({
    ...lineFinding("general", RANK.lastWords, output.at(at), at),
    evidence: [at, at + 1],
  }));
}

/** A warning for which the program says that it gave up is as good as an error. */
function withBlamedWarnings(output: OutputLines, findings: Finding[]): Finding[] {
  const blame = output.lines.findLastIndex((line) => BLAMES_WARNINGS.test(line));
  return findings.map((finding) =>
    finding.rank === RANK.warning && finding.start < blame
      ? { ...finding, rank: RANK.stated, evidence: [...finding.evidence, blame] }
      : finding,
  );
}

/** All that `| tail` may have left of an error is the source that it points at. */
function quotedSource(output: OutputLines): Finding[] {
  const source = markedSource(output, range(0, output.lines.length));
  if (!source) return [];
  const [start = 0] = source.evidence;
  return [{ ...lineFinding("general", RANK.lastWords, source.text, start), evidence: source.evidence }];
}

/** "Downloading a.zip: 404 not found" reads like progress, which it is not if nothing else is wrong. */
function troubleInRoutine(output: OutputLines): Finding[] {
  const index = output.lines.findLastIndex(
    (line) => ROUTINE.test(line) && isTroubled(line) && !COUNTS_NONE.test(line),
  );
  return index < 0 ? [] : [lineFinding("general", RANK.lastWords, output.at(index).trim(), index)];
}

function closingComplaint(output: OutputLines): Finding[] {
  const index = output.lines.findIndex((line) => WRAPPER.test(line));
  return index < 0 ? [] : [lineFinding("exit", RANK.lastWords, output.at(index).trim(), index)];
}

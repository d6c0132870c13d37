// Recognises the lines that never count as context lines, because they vary between runs of one failure:
// progress, passing tests, measurements, banners, warnings and the output of earlier steps.

import { indentOf } from "../../core/text/text.ts";
import { PROGRESS_REPEATS_MIN } from "../limits.ts";
import { echoedCommandAt } from "../lines/echoed-command.ts";
import { type ErrorFinding, fullMessageOf } from "../lines/finding.ts";
import {
  isEchoedCommand,
  lineKindsOf,
  type OutputLineKind,
  PROGRAM_AND_FILE,
  programPrefixOf,
} from "../lines/line-kinds.ts";
import {
  ABOUT_WARNINGS,
  countsErrors,
  givesLine,
  isVague,
  saysNothing,
  shareTopic,
} from "../lines/message-wording.ts";
import { isPlainComment } from "../lines/nearby-lines.ts";
import { firstWord, type OutputLines, range } from "../lines/output-lines.ts";
import { FRAME, OPENS_STEP, WRAPPER } from "../lines/shapes.ts";
import { hasLocation, isComparison } from "./specificity.ts";
import { leavesCauseToWarnings, mayGiveCause } from "./warnings.ts";

/** A duration, a random seed or a rate, which differs in every run. */
const MEASUREMENT = /(?:duration|elapsed|seed)\w{0,8}\W{1,3}\d|\d (?:wallclock|\w+\/s(?![\w./]))/i;
/** The line of a passing test. Which tests pass changes as tests are added. */
const PASSES = /^\W*(?:ok|pass(?:ed)?)\b|\s\W?(?:ok|pass(?:ed)?)\W*$/i;
/** A copyright or version line. It goes to stdout and the error to stderr, so their order varies. */
const BANNER = /^(?!\s).{0,80}\bCopyright\b|\d\.\d+ \(\d{4}-\d\d-\d\d\)$/;
/** `..F.s [ 40%]`, with a character for each test that ran. */
const PROGRESS_SIGNS = /^[.FESsx*]+(?: +\[ *\d+%\])?$/;
/** A line that a diff adds, or a command that `set -x` traces. */
const PLUS = /^\+ /;
const MINUS = /^- /;
const WORD_AND_FILE = /^\s*[A-Za-z]+ +\S+\.\w+$/;
/** A check by a configure script: `checking for zlib... no`. */
const PROBE = /\.\.\. ?\w+$/;
/** A progress line that names a file: `Reading a.csv` or `** Input: a.csv`. */
const WORKS_ON_FILE = /\w\.[A-Za-z]{1,5}\b(?![/\\])/;
/** Plain words such as "loading keeps the order", which read like progress but may be a test's title. */
const MAY_BE_TITLE = /^[A-Za-z][a-z ]*[a-z]:?$/;
/**
 * A line such as `<4>` has no words, but may be a compared value. A bare number is taken for an exit code.
 */
const BARE_VALUE = /^(?!\d+$)[^A-Za-z]+$/;
/** `  'one line\n' +`. An error object may hold its whole input, which Node prints a line at a time. */
const PIECE_OF_FILE = /^\s+(?:\w+: )?(['"`]).*\\n\1(?: \+|,)?$/;
/** A heading such as `Got stdout:`, with the compared value on the next line. */
const VALUE_HEADING = /^\W*(?:expected|wanted|got|actual|received)\b[a-z ]{0,20}:$/i;
const IS_WARNING = /\bwarning:/i;

/** Whether an error blames warnings. "2 errors, 1 warning" does not, and neither does a warning itself. */
function refersToWarnings(message: string): boolean {
  return ABOUT_WARNINGS.test(message) && !countsErrors(message) && !IS_WARNING.test(message);
}

/** True for `zork a.csv`, and false for `reading a.csv`. */
function isCommand(step: string): boolean {
  return PROGRAM_AND_FILE.test(step) && !firstWord(step).endsWith("ing");
}

/** Whether the progress line `step`, right above an error, says what that error is about. */
function isAbout(finding: ErrorFinding, step: string): boolean {
  // Above `zork: …`, a line that starts with `zork ` is the command, echoed.
  if (programPrefixOf(finding.message) === `${firstWord(step)}:`) return false;
  if (isComparison(finding) && MAY_BE_TITLE.test(step)) return true;
  const words = fullMessageOf(finding);
  const worksOnFile = WORKS_ON_FILE.test(step) && !isCommand(step);
  return isVague(words) && (PROBE.test(step) || worksOnFile || shareTopic(step, words));
}

/** Tells which lines of an output have no bearing on the errors that were found in it. */
export class Noise {
  /** The index after the line that announced the failing step. Other programs printed what is before it. */
  readonly endOfEarlierSteps: number;
  readonly #output: OutputLines;
  readonly #kinds: OutputLineKind[];
  /** Whether lines that start with `+ ` are a shell's trace, and not a diff's additions. */
  readonly #isTraced: boolean;
  readonly #inWarning: boolean[];
  /** The indexes of progress lines that count after all, because they say what an error is about. */
  readonly #relevantProgress: Set<number>;
  readonly #progressWords: Set<string>;
  readonly #echoAt: number | undefined;
  /** Whether the tool may have echoed its input, comments included, as tools that give a line number do. */
  readonly #mayRepeatInput: boolean;

  constructor(output: OutputLines, findings: ErrorFinding[]) {
    const start = findings[0]?.start ?? 0;
    this.#output = output;
    this.#isTraced = output.hasBefore(start, PLUS) && !output.hasBefore(output.lines.length, MINUS);
    this.#kinds = lineKindsOf(output);
    this.endOfEarlierSteps = range(0, start).findLastIndex((index) => this.#opensStep(index)) + 1;
    const blamesWarnings = findings.some(({ message }) => refersToWarnings(message));
    this.#inWarning = blamesWarnings ? [] : this.#warningLines(findings);
    this.#relevantProgress = new Set(
      findings.flatMap((finding) => this.#relevantProgressAbove(finding) ?? []),
    );
    this.#progressWords = this.#recurringWords(findings);
    this.#echoAt = echoedCommandAt(output, this.#kinds);
    const hasPosition = (finding: ErrorFinding) =>
      hasLocation(finding) || givesLine(output.at(finding.start - 1));
    this.#mayRepeatInput = findings.some(hasPosition) && !findings.some(isComparison);
  }

  /** Whether the line at `index` is noise. */
  has(index: number): boolean {
    const line = this.#output.at(index);
    const kind = this.#kinds[index];
    if (this.#isAdded(line) || this.#isComparedValue(index)) return false;
    if (kind === "ignored" || index === this.#echoAt || this.isInWarning(index)) return true;
    if (this.#relevantProgress.has(index)) return false;
    if (this.#mayRepeatInput && isPlainComment(line)) return true;
    if (this.#mayRepeatInput && PIECE_OF_FILE.test(line)) return true;
    if (kind === "progress" || (saysNothing(line) && !BARE_VALUE.test(line))) return true;
    if (kind !== "neutral") return false;
    if (WORD_AND_FILE.test(line) && this.#progressWords.has(firstWord(line))) return true;
    return [MEASUREMENT, BANNER, PASSES, PROGRESS_SIGNS].some((form) => form.test(line));
  }

  isInWarning(index: number): boolean {
    return this.#inWarning[index] ?? false;
  }

  #opensStep(index: number): boolean {
    const line = this.#output.at(index);
    if (this.#isAdded(line) || this.#isComparedValue(index)) return false;
    return OPENS_STEP.test(line) || isEchoedCommand(this.#output, index);
  }

  #isAdded(line: string): boolean {
    return !this.#isTraced && PLUS.test(line);
  }

  /** A value that a test compared is never noise, even if it reads like progress or a command. */
  #isComparedValue(index: number): boolean {
    const line = this.#output.at(index);
    const heading = this.#output.at(index - 1);
    if (line === "" || !heading.endsWith(":") || !VALUE_HEADING.test(heading)) return false;
    return !WRAPPER.test(line) && !FRAME.test(line);
  }

  /**
   * For each line, whether it is a warning or is indented below one. A warning that may give the reason which
   * the errors lack is left out.
   */
  #warningLines(findings: ErrorFinding[]): boolean[] {
    const lacksReason = leavesCauseToWarnings(findings);
    let depth = Infinity;
    return this.#output.lines.map((line, index) => {
      if (indentOf(line) > depth && this.#kinds[index] !== "error") return true;
      const isNoise = this.#kinds[index] === "warning" && !(lacksReason && mayGiveCause(line));
      depth = isNoise ? indentOf(line) : Infinity;
      return depth < Infinity;
    });
  }

  /** The index of the progress line right above a finding, if it says what the finding is about. */
  #relevantProgressAbove(finding: ErrorFinding): number | undefined {
    const index = finding.start - (this.#output.at(finding.start - 1) === "" ? 2 : 1);
    return this.#kinds[index] === "progress" && isAbout(finding, this.#output.at(index)) ? index : undefined;
  }

  /**
   * The first words of a build's progress lines, such as the `CC` of `CC a.o` and `CC b.o`. A word that also
   * starts an error is left out, since the errors are then items of that list.
   */
  #recurringWords(findings: ErrorFinding[]): Set<string> {
    const counts = new Map<string, number>();
    for (const [index, line] of this.#output.lines.entries()) {
      if (this.#kinds[index] !== "neutral" || !WORD_AND_FILE.test(line)) continue;
      counts.set(firstWord(line), (counts.get(firstWord(line)) ?? 0) + 1);
    }
    for (const { message } of findings) counts.delete(firstWord(message));
    const recurring = [...counts].filter(([, count]) => count >= PROGRESS_REPEATS_MIN);
    return new Set(recurring.map(([word]) => word));
  }
}

import { PROGRESS_REPEATS_MIN } from "../limits.ts";
import { openingEcho } from "../lines/echoed-command.ts";
import { type Finding, wordsOf } from "../lines/finding.ts";
import { isEcho, PROGRAM_AND_FILE, signerOf, type Tone, tonesOf } from "../lines/line-kinds.ts";
import {
  ABOUT_WARNINGS,
  countsErrors,
  givesLine,
  isVague,
  saysNothing,
  shareTopic,
} from "../lines/message-wording.ts";
import { isPlainComment } from "../lines/nearby-lines.ts";
import { firstWord, indentOf, type OutputLines, range } from "../lines/output-lines.ts";
import { FRAME, OPENS_STEP, WRAPPER } from "../lines/shapes.ts";
import { compares, isLocated } from "./specificity.ts";
import { leavesCauseToWarnings, mayGiveCause } from "./warnings.ts";

/** Figures that differ in every run, in whatever unit. */
const MEASUREMENT = /(?:duration|elapsed|seed)\w{0,8}\W{1,3}\d|\d (?:wallclock|\w+\/s(?![\w./]))/i;
/** Which tests pass beside a failing one changes as tests are added. */
const PASSES = /^\W*(?:ok|pass(?:ed)?)\b|\s\W?(?:ok|pass(?:ed)?)\W*$/i;
/** A tool introduces itself on one stream and complains on the other, in either order. */
const BANNER = /^(?!\s).{0,80}\bCopyright\b|\d\.\d+ \(\d{4}-\d\d-\d\d\)$/;
/** A sign for each test, in the order in which they ran. */
const PROGRESS_SIGNS = /^[.FESsx*]+(?: +\[ *\d+%\])?$/;
/** A line that a diff adds, or a command that a shell traces. */
const PLUS = /^\+ /;
const MINUS = /^- /;
const WORD_AND_FILE = /^\s*[A-Za-z]+ +\S+\.\w+$/;
/** `checking for zlib... no` */
const PROBE = /\.\.\. ?\w+$/;
/** `Reading a.csv` or `** Input: a.csv` */
const WORKS_ON_FILE = /\w\.[A-Za-z]{1,5}\b(?![/\\])/;
/** "rounding keeps the cents" reads like progress, and may name a test. */
const MAY_BE_TITLE = /^[A-Za-z][a-z ]*[a-z]:?$/;
/** `<4>` has no telling word, and is still a value. A bare number is an exit code. */
const BARE_VALUE = /^(?!\d+$)[^A-Za-z]+$/;
/** An error object may hold all of its input, which Node prints a line at a time. */
const PIECE_OF_FILE = /^\s+(?:\w+: )?(['"`]).*\\n\1(?: \+|,)?$/;
/** `Got stdout:`, with the value on the next line. */
const HEADS_VALUE = /^\W*(?:expected|wanted|got|actual|received)\b[a-z ]{0,20}:$/i;
const IS_WARNING = /\bwarning:/i;

/** Neither a tally that has errors in it nor another warning puts the blame on warnings. */
function refersToWarnings(message: string): boolean {
  return ABOUT_WARNINGS.test(message) && !countsErrors(message) && !IS_WARNING.test(message);
}

/** `zork a.csv`, unlike `reading a.csv`. */
function isCommand(step: string): boolean {
  return PROGRAM_AND_FILE.test(step) && !firstWord(step).endsWith("ing");
}

function isAbout(finding: Finding, step: string): boolean {
  // Above `zork: …`, a line that starts with `zork ` is the command, echoed.
  if (signerOf(finding.message) === `${firstWord(step)}:`) return false;
  if (compares(finding) && MAY_BE_TITLE.test(step)) return true;
  const words = wordsOf(finding);
  const worksOnFile = WORKS_ON_FILE.test(step) && !isCommand(step);
  return isVague(words) && (PROBE.test(step) || worksOnFile || shareTopic(step, words));
}

/** The lines of a page that are known to have no bearing on the errors that were found in it. */
export class Noise {
  /** What stands before the announcement of the failing step was said by other programs. */
  readonly endOfEarlierSteps: number;
  readonly #page: OutputLines;
  readonly #tones: Tone[];
  readonly #isTraced: boolean;
  readonly #inWarning: boolean[];
  readonly #stepsAtFault: Set<number>;
  readonly #progressWords: Set<string>;
  readonly #echoAt: number | undefined;
  /** A tool that gives a line of its input may repeat that input, comments and all. */
  readonly #mayRepeatInput: boolean;

  constructor(output: OutputLines, findings: Finding[]) {
    const start = findings[0]?.start ?? 0;
    this.#page = output;
    this.#isTraced = output.hasBefore(start, PLUS) && !output.hasBefore(output.lines.length, MINUS);
    this.#tones = tonesOf(output);
    this.endOfEarlierSteps = range(0, start).findLastIndex((index) => this.#opensStep(index)) + 1;
    const blamesWarnings = findings.some(({ message }) => refersToWarnings(message));
    this.#inWarning = blamesWarnings ? [] : this.#warningLines(findings);
    this.#stepsAtFault = new Set(findings.flatMap((finding) => this.#stepAtFault(finding) ?? []));
    this.#progressWords = this.#recurringWords(findings);
    this.#echoAt = openingEcho(output, this.#tones);
    const isPlaced = (finding: Finding) => isLocated(finding) || givesLine(output.at(finding.start - 1));
    this.#mayRepeatInput = findings.some(isPlaced) && !findings.some(compares);
  }

  has(index: number): boolean {
    const line = this.#page.at(index);
    const tone = this.#tones[index];
    if (this.#isAdded(line) || this.#isComparedValue(index)) return false;
    if (tone === "silent" || index === this.#echoAt || this.isInWarning(index)) return true;
    if (this.#stepsAtFault.has(index)) return false;
    if (this.#mayRepeatInput && isPlainComment(line)) return true;
    if (this.#mayRepeatInput && PIECE_OF_FILE.test(line)) return true;
    if (tone === "chatters" || (saysNothing(line) && !BARE_VALUE.test(line))) return true;
    if (tone !== "neutral") return false;
    if (WORD_AND_FILE.test(line) && this.#progressWords.has(firstWord(line))) return true;
    return [MEASUREMENT, BANNER, PASSES, PROGRESS_SIGNS].some((form) => form.test(line));
  }

  isInWarning(index: number): boolean {
    return this.#inWarning[index] ?? false;
  }

  #opensStep(index: number): boolean {
    const line = this.#page.at(index);
    if (this.#isAdded(line) || this.#isComparedValue(index)) return false;
    return OPENS_STEP.test(line) || isEcho(this.#page, index);
  }

  #isAdded(line: string): boolean {
    return !this.#isTraced && PLUS.test(line);
  }

  /** What a test has compared may read like anything, such as progress or a command. */
  #isComparedValue(index: number): boolean {
    const line = this.#page.at(index);
    const heading = this.#page.at(index - 1);
    if (line === "" || !heading.endsWith(":") || !HEADS_VALUE.test(heading)) return false;
    return !WRAPPER.test(line) && !FRAME.test(line);
  }

  /** A warning takes the lines that are indented below it. Its trouble may be the reason that the errors lack. */
  #warningLines(findings: Finding[]): boolean[] {
    const lacksReason = leavesCauseToWarnings(findings);
    let depth = Infinity;
    return this.#page.lines.map((line, index) => {
      if (indentOf(line) > depth && this.#tones[index] !== "declares") return true;
      const isAside = this.#tones[index] === "warns" && !(lacksReason && mayGiveCause(line));
      depth = isAside ? indentOf(line) : Infinity;
      return depth < Infinity;
    });
  }

  /** Progress is no noise where it names what a vague error or a comparison right below it is about. */
  #stepAtFault(finding: Finding): number | undefined {
    const index = finding.start - (this.#page.at(finding.start - 1) === "" ? 2 : 1);
    return this.#tones[index] === "chatters" && isAbout(finding, this.#page.at(index)) ? index : undefined;
  }

  /** `CC a.o`, `CC b.o`: a build lists what it had to do, unless the errors are items of that list. */
  #recurringWords(findings: Finding[]): Set<string> {
    const counts = new Map<string, number>();
    for (const [index, line] of this.#page.lines.entries()) {
      if (this.#tones[index] !== "neutral" || !WORD_AND_FILE.test(line)) continue;
      counts.set(firstWord(line), (counts.get(firstWord(line)) ?? 0) + 1);
    }
    for (const { message } of findings) counts.delete(firstWord(message));
    const recurring = [...counts].filter(([, count]) => count >= PROGRESS_REPEATS_MIN);
    return new Set(recurring.map(([word]) => word));
  }
}

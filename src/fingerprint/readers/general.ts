import { indentOf } from "../../core/text/text.ts";
import { DETAIL_LINES_MAX, LAST_LINES_MAX, NEIGHBOUR_LINES } from "../limits.ts";
import { echoedCommandAt } from "../lines/echoed-command.ts";
import { type ErrorFinding, type FindingRank, fullMessageOf, RANK } from "../lines/finding.ts";
import {
  HOUSEKEEPING,
  isRoutineOrEcho,
  lineKindsOf,
  type OutputLineKind,
  programPrefixOf,
} from "../lines/line-kinds.ts";
import { countsErrors, givesLine, isVague, saysNothing } from "../lines/message-wording.ts";
import { isStatusMessage, mayBeUnrelated } from "../lines/nearby-lines.ts";
import { firstWord, type OutputLines, range } from "../lines/output-lines.ts";
import { caretLabel, carriesNoMessage, isQuotedSource, markedSource } from "../lines/quoted-source.ts";
import { ENDS_IN_COLON } from "../lines/shapes.ts";

/** A changed line of a diff with line numbers: `12 |-old`. */
const NUMBERED_CHANGE = /^[\s\d]+[|│][-+]/;
/** A JSON response that is printed below an error, but not a JSON log line. */
const RESPONSE_BODY = /^\[?\{"(?!level|time)/;

/**
 * The reader for output in no known format. It goes by the kinds of the lines that no other reader took. Each
 * method is one way to find errors, and extraction/fallbacks.ts tries them from the surest to the weakest.
 */
export class GeneralReader {
  readonly #output: OutputLines;
  readonly #kinds: OutputLineKind[];

  constructor(output: OutputLines, taken: ErrorFinding[]) {
    this.#output = output;
    this.#kinds = lineKindsOf(output);
    for (const { start, end } of taken) this.#kinds.fill("ignored", start, end);
  }

  /** The lines that declare an error, and nearby lines with error words, which often hold the reason. */
  statedErrors(): ErrorFinding[] {
    const findings = this.#read(RANK.stated, (at) => this.#kinds[at] === "error" || this.#explainsError(at));
    // "Build failed" and "2 errors" name no cause, and do not appear in every run.
    return findings.filter((finding) => !saysNothing(fullMessageOf(finding)));
  }

  /**
   * The warnings that start like the last one. The program that warned last is taken to be the one that
   * failed.
   */
  warnings(): ErrorFinding[] {
    const label = firstWord(this.#output.at(this.#kinds.lastIndexOf("warning")));
    return this.#read(
      RANK.warning,
      (at) => this.#kinds[at] === "warning" && firstWord(this.#output.at(at)) === label,
    );
  }

  /**
   * For output that declares no error: the last lines with error words. If those are vague or there are none,
   * the last meaningful lines of the output are added.
   */
  lastLines(): ErrorFinding[] {
    const meaningful = this.#meaningfulLines();
    const withErrorWords = new Set(
      meaningful.filter((at) => this.#kinds[at] !== "neutral").slice(-LAST_LINES_MAX),
    );
    const errorFindings = this.#read(RANK.lastLines, (at) => withErrorWords.has(at));
    // A specific message is enough. The lines around it are judged later as context lines, where unrelated
    // ones can be dropped.
    if (!errorFindings.every(isVagueFinding)) return errorFindings;
    const selfContained = new Set(this.#lastOfStep(this.#selfContainedAmong(meaningful)));
    if (selfContained.size > 0)
      return this.#read(RANK.lastLines, (at) => withErrorWords.has(at) || selfContained.has(at));
    // A message that names nothing, such as "Oh no!", leaves it to the lines before to say what is wrong.
    const closing = new Set(this.#lastOfStep(meaningful));
    const words = this.#read(RANK.lastLines, (at) => withErrorWords.has(at) || closing.has(at));
    const blocks = words.filter(({ details }) => details.length > 1);
    if (blocks.length > 0)
      return words.filter((each) => blocks.includes(each) || !mayBeUnrelated(this.#output, each.start));
    // Advice such as "Please set DATABASE_URL" may be all that a program prints.
    const advice = this.#kinds.indexOf("advice");
    return words.length === 0 && advice >= 0 ? [this.#block(advice, RANK.lastLines)] : words;
  }

  /**
   * The last generic message such as "Build failed", and the last progress line, which may hold the reason.
   */
  lastResort(): ErrorFinding[] {
    const generic = this.#kinds.findLastIndex((kind) => kind === "error" || kind === "errorWords");
    const progress = this.#kinds.findLastIndex(
      (kind, at) => kind === "progress" && !HOUSEKEEPING.test(this.#output.at(at)),
    );
    const findings = this.#read(RANK.lastLines, (at) => at === generic || at === progress);
    return findings.map((finding) => ({ ...finding, category: "exit" }));
  }

  /**
   * The indexes of the lines that say something. A line that may be an echoed command is left out, unless it
   * is the only one, or it has operands and all other lines are vague.
   */
  #meaningfulLines(): number[] {
    const meaningful = range(0, this.#kinds.length).filter((at) => this.#isMeaningful(at));
    const echo = meaningful.length > 1 ? echoedCommandAt(this.#output, this.#kinds) : undefined;
    if (echo === undefined || this.#kinds[echo] !== "neutral") return meaningful;
    const others = meaningful.filter((at) => at !== echo);
    const mayBeSubject = this.#output.at(echo).includes(" ") && this.#output.textOf(others).every(isVague);
    return mayBeSubject ? meaningful : others;
  }

  /** The last few of the given lines, but none from before the announcement of the step that printed them. */
  #lastOfStep(meaningful: number[]): number[] {
    const last = meaningful.at(-1) ?? 0;
    // Before `sed: …`, a line that starts with `sed ` is the command, echoed.
    const echoes = (line: string) => `${firstWord(line)}:` === firstWord(this.#output.at(last));
    const stepStart = this.#output.findBefore(last, (line) => isRoutineOrEcho(line) || echoes(line)) ?? -1;
    return meaningful.filter((at) => at > stepStart).slice(-LAST_LINES_MAX);
  }

  /**
   * The lines that are whole error messages by themselves: they start with a program's name, or give a
   * line number.
   */
  #selfContainedAmong(meaningful: number[]): number[] {
    const output = this.#output;
    // Above the first line with a position, a different `name: ` is as likely a script's field, and is
    // skipped.
    const positioned = meaningful.find((at) => givesLine(output.at(at))) ?? 0;
    return meaningful.filter((at) => {
      const prefix = programPrefixOf(output.at(at));
      if (at < positioned) return prefix !== undefined && prefix === programPrefixOf(output.at(positioned));
      return prefix !== undefined || givesLine(output.at(at));
    });
  }

  #explainsError(index: number): boolean {
    if (this.#kinds[index] !== "errorWords") return false;
    const nearby = this.#kinds.slice(Math.max(0, index - DETAIL_LINES_MAX), index + NEIGHBOUR_LINES + 1);
    // A count such as "2 errors" gives no reason, and it is near an error only by chance.
    if (!nearby.includes("error") || countsErrors(this.#output.at(index))) return false;
    // Frames and quoted source between this line and the error do not count towards the distance.
    const isText = (at: number) => this.#output.at(at) === "" || !carriesNoMessage(this.#output, at);
    const before = range(index - DETAIL_LINES_MAX, index)
      .filter(isText)
      .slice(-NEIGHBOUR_LINES);
    const after = range(index + 1, index + NEIGHBOUR_LINES + 1);
    return [...before, ...after].some((at) => this.#kinds[at] === "error");
  }

  #hasMessage(index: number): boolean {
    const kind = this.#kinds[index];
    return kind === "error" || kind === "errorWords" || kind === "neutral";
  }

  #isMeaningful(index: number): boolean {
    return this.#hasMessage(index) && !saysNothing(this.#output.at(index));
  }

  #read(rank: FindingRank, isHeading: (index: number) => boolean): ErrorFinding[] {
    const findings: ErrorFinding[] = [];
    for (const index of this.#kinds.keys()) {
      const isFree = index >= (findings.at(-1)?.end ?? 0);
      if (isFree && isHeading(index)) findings.push(this.#block(index, rank));
    }
    return findings;
  }

  #block(start: number, rank: FindingRank): ErrorFinding {
    const output = this.#output;
    const message = output.at(start).trim();
    const end = output.endOfRun(start + 1, (line, at) => this.#continues(start, line === "" ? at + 1 : at));
    const block = range(start + 1, end);
    const more = block.filter((at) => this.#hasMessage(at)).slice(0, DETAIL_LINES_MAX);
    const quoted = [caretLabel(output, block), markedSource(output, block)].filter(
      (each) => each !== undefined,
    );
    return {
      category: "general",
      rank,
      message,
      details: [...output.textOf(more), ...quoted.map(({ text }) => text)],
      start,
      end,
      evidence: [start, ...more, ...quoted.flatMap(({ evidence }) => evidence)],
    };
  }

  /**
   * Whether line `index` continues the error at `start`: it is indented, quoted source, or follows a colon.
   */
  #continues(start: number, index: number): boolean {
    const output = this.#output;
    const line = output.at(index);
    if (line === "") return false;
    const followsGap = output.at(index - 1) === "";
    const isIndented = indentOf(line) > indentOf(output.at(start));
    if (this.#kinds[index] === "error" && (followsGap || !isIndented)) return false;
    if (isQuotedSource(output, index) || NUMBERED_CHANGE.test(line)) return true;
    if (!followsGap && (isIndented || RESPONSE_BODY.test(line))) return true;
    // After an empty line, indentation alone is not enough, since a summary may be indented too. The report
    // must be indented already, and this line at least as deeply.
    const depthAbove = indentOf(output.at(index - 2));
    if (followsGap && isIndented && depthAbove > 0 && indentOf(line) >= depthAbove) return true;
    if (!this.#hasMessage(index)) return false;
    const opensDetails = this.#introduces(index) && !isStatusMessage(output, start);
    return opensDetails || this.#introduces(index - (followsGap ? 2 : 1));
  }

  #introduces(index: number): boolean {
    return this.#hasMessage(index) && ENDS_IN_COLON.test(this.#output.at(index));
  }
}

function isVagueFinding(finding: ErrorFinding): boolean {
  return isVague(fullMessageOf(finding));
}

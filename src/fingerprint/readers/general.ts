import { DETAIL_LINES_MAX, LAST_WORDS_LINES, NEIGHBOUR_LINES } from "../limits.ts";
import { openingEcho } from "../lines/echoed-command.ts";
import { type Finding, RANK, type Rank, wordsOf } from "../lines/finding.ts";
import { HOUSEKEEPING, isBanner, signerOf, type Tone, tonesOf } from "../lines/line-kinds.ts";
import { countsErrors, givesLine, isVague, saysNothing } from "../lines/message-wording.ts";
import { isPlain, isRemark } from "../lines/nearby-lines.ts";
import { firstWord, indentOf, type OutputLines, range } from "../lines/output-lines.ts";
import { isScenery, isSource, markedSource, markLabel } from "../lines/quoted-source.ts";
import { INTRODUCES } from "../lines/shapes.ts";

const NUMBERED_CHANGE = /^[\s\d]+[|│][-+]/;
const RESPONSE_BODY = /^\[?\{"(?!level|time)/;

/**
 * Reads the lines that no other reader took, by their tone. A line that declares an error is a finding,
 * with the lines that continue it. Without any, the program's last words are.
 */
export class GeneralReader {
  readonly #page: OutputLines;
  readonly #tones: Tone[];

  constructor(output: OutputLines, taken: Finding[]) {
    this.#page = output;
    this.#tones = tonesOf(output);
    for (const { start, end } of taken) this.#tones.fill("silent", start, end);
  }

  /** Declared errors, and the words of trouble next to them, which often hold the reason. */
  statedErrors(): Finding[] {
    const findings = this.#read(
      RANK.stated,
      (at) => this.#tones[at] === "declares" || this.#explainsError(at),
    );
    // "Build failed" and "2 errors" are no cause, and do not appear in every run.
    return findings.filter((finding) => !saysNothing(wordsOf(finding)));
  }

  /** The warnings of the program that warned last, which is the one that failed. */
  warnings(): Finding[] {
    const label = firstWord(this.#page.at(this.#tones.lastIndexOf("warns")));
    return this.#read(
      RANK.warning,
      (at) => this.#tones[at] === "warns" && firstWord(this.#page.at(at)) === label,
    );
  }

  /** The last words of trouble, and the last lines that say something after them. */
  lastWords(): Finding[] {
    const telling = this.#tellingLines();
    const troubled = new Set(telling.filter((at) => this.#tones[at] !== "neutral").slice(-LAST_WORDS_LINES));
    const ofTrouble = this.#read(RANK.lastWords, (at) => troubled.has(at));
    // Lines beside a telling complaint are left to the remainder, where a script's remarks can be told from them.
    if (!ofTrouble.every(isVagueFinding)) return ofTrouble;
    const complaints = new Set(this.#closingAccount(this.#complaintsAmong(telling)));
    if (complaints.size > 0)
      return this.#read(RANK.lastWords, (at) => troubled.has(at) || complaints.has(at));
    // Trouble that names nothing, such as "Oh no!", leaves it to the lines before to say what is wrong.
    const closing = new Set(this.#closingAccount(telling));
    const words = this.#read(RANK.lastWords, (at) => troubled.has(at) || closing.has(at));
    const blocks = words.filter(({ details }) => details.length > 1);
    if (blocks.length > 0)
      return words.filter((each) => blocks.includes(each) || !isPlain(this.#page, each.start));
    // "Please set DATABASE_URL" may be all that a program says.
    const advice = this.#tones.indexOf("advises");
    return words.length === 0 && advice >= 0 ? [this.#block(advice, RANK.lastWords)] : words;
  }

  /** The last bare verdict, and the last line of progress, which may be a reason in disguise. */
  remains(): Finding[] {
    const verdict = this.#tones.findLastIndex((tone) => tone === "declares" || tone === "hints");
    const progress = this.#tones.findLastIndex(
      (tone, at) => tone === "chatters" && !HOUSEKEEPING.test(this.#page.at(at)),
    );
    const findings = this.#read(RANK.lastWords, (at) => at === verdict || at === progress);
    return findings.map((finding) => ({ ...finding, category: "exit" }));
  }

  /** What may be the echoed command counts if nothing else is said, or if it has operands and nothing else is named. */
  #tellingLines(): number[] {
    const telling = range(0, this.#tones.length).filter((at) => this.#tells(at));
    const echo = telling.length > 1 ? openingEcho(this.#page, this.#tones) : undefined;
    if (echo === undefined || this.#tones[echo] !== "neutral") return telling;
    const others = telling.filter((at) => at !== echo);
    const mayBeSubject = this.#page.at(echo).includes(" ") && this.#page.textOf(others).every(isVague);
    return mayBeSubject ? telling : others;
  }

  /** The last few telling lines, back to the banner of the step that printed them. */
  #closingAccount(telling: number[]): number[] {
    const last = telling.at(-1) ?? 0;
    // Before `sed: …`, a line that starts with `sed ` is the command, echoed.
    const echoes = (line: string) => `${firstWord(line)}:` === firstWord(this.#page.at(last));
    const banner = this.#page.findBefore(last, (line) => isBanner(line) || echoes(line)) ?? -1;
    return telling.filter((at) => at > banner).slice(-LAST_WORDS_LINES);
  }

  /**
   * A line with a program's name before it, or with a place in it, is a whole complaint. Above the first
   * place, another name is as likely that of a script's field, and its line is left to the remainder.
   */
  #complaintsAmong(telling: number[]): number[] {
    const output = this.#page;
    const placed = telling.find((at) => givesLine(output.at(at))) ?? 0;
    return telling.filter((at) => {
      const signer = signerOf(output.at(at));
      if (at < placed) return signer !== undefined && signer === signerOf(output.at(placed));
      return signer !== undefined || givesLine(output.at(at));
    });
  }

  #explainsError(index: number): boolean {
    if (this.#tones[index] !== "hints") return false;
    const nearby = this.#tones.slice(Math.max(0, index - DETAIL_LINES_MAX), index + NEIGHBOUR_LINES + 1);
    // A count gives no reason, and how far below the last error it stands is chance.
    if (!nearby.includes("declares") || countsErrors(this.#page.at(index))) return false;
    // Frames and quoted source between the two do not set them apart.
    const isText = (at: number) => this.#page.at(at) === "" || !isScenery(this.#page, at);
    const before = range(index - DETAIL_LINES_MAX, index)
      .filter(isText)
      .slice(-NEIGHBOUR_LINES);
    const after = range(index + 1, index + NEIGHBOUR_LINES + 1);
    return [...before, ...after].some((at) => this.#tones[at] === "declares");
  }

  #speaks(index: number): boolean {
    const tone = this.#tones[index];
    return tone === "declares" || tone === "hints" || tone === "neutral";
  }

  #tells(index: number): boolean {
    return this.#speaks(index) && !saysNothing(this.#page.at(index));
  }

  #read(rank: Rank, isHeading: (index: number) => boolean): Finding[] {
    const findings: Finding[] = [];
    for (const index of this.#tones.keys()) {
      const isFree = index >= (findings.at(-1)?.end ?? 0);
      if (isFree && isHeading(index)) findings.push(this.#block(index, rank));
    }
    return findings;
  }

  #block(start: number, rank: Rank): Finding {
    const output = this.#page;
    const message = output.at(start).trim();
    const end = output.endOfRun(start + 1, (line, at) => this.#continues(start, line === "" ? at + 1 : at));
    const block = range(start + 1, end);
    const more = block.filter((at) => this.#speaks(at)).slice(0, DETAIL_LINES_MAX);
    const quoted = [markLabel(output, block), markedSource(output, block)].filter(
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

  /** Indented lines and quoted source continue an error, as does whatever a colon leads on to. */
  #continues(start: number, index: number): boolean {
    const output = this.#page;
    const line = output.at(index);
    if (line === "") return false;
    const followsGap = output.at(index - 1) === "";
    const isIndented = indentOf(line) > indentOf(output.at(start));
    if (this.#tones[index] === "declares" && (followsGap || !isIndented)) return false;
    if (isSource(output, index) || NUMBERED_CHANGE.test(line)) return true;
    if (!followsGap && (isIndented || RESPONSE_BODY.test(line))) return true;
    // A summary may be indented below a gap too, but not deeper than a report that is indented already.
    const depthAbove = indentOf(output.at(index - 2));
    if (followsGap && isIndented && depthAbove > 0 && indentOf(line) >= depthAbove) return true;
    if (!this.#speaks(index)) return false;
    const opensDetails = this.#introduces(index) && !isRemark(output, start);
    return opensDetails || this.#introduces(index - (followsGap ? 2 : 1));
  }

  #introduces(index: number): boolean {
    return this.#speaks(index) && INTRODUCES.test(this.#page.at(index));
  }
}

function isVagueFinding(finding: Finding): boolean {
  return isVague(wordsOf(finding));
}

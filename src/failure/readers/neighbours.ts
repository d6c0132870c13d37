import { type Finding, wordsOf } from "../extraction/finding.ts";
import { indentOf, type Page, range } from "../extraction/page.ts";
import { markedSource } from "../extraction/source.ts";
import { isVague, lacksReason, saysNothing, shareTopic } from "../extraction/vocabulary.ts";
import { ACCOUNT_LINES_MAX, DETAIL_LINES_MAX, HEADING_REACH_LINES } from "../limits.ts";
import { isBanner, isEcho, isTroubled, type Tone } from "./tone.ts";

const GIVES_REASON = /^\W*(?:reason|cause|caused by|because|details?|due to|response|stderr|message)\b/i;
/** `checking for zlib... no` */
const PROBE = /\.\.\. ?\w+$/;
/** `Passed in:` and `<4>` have no telling word, and still belong to an account. A bare number is an exit code. */
const LABEL_OR_VALUE = /:$|^(?!\d+$)[^A-Za-z]+$/;
/** `path: '/port',` or `"path": "/port"`, as in a printed object. */
const FIELD = /^\s+["']?[\w$-]+["']?(?::| =>?) /;
const TABLE_RULE = /^[\s|+┌├└]*[-=─]{3}[-=─\s|+:┬┼┴┐┤┘]*$/;

/**
 * The plain lines around an error may hold its cause, or may be anything that a script prints. They count
 * if they head it, if they speak of the same thing, or if it could not be told from others without them.
 */
export class Neighbourhood {
  readonly #page: Page;
  readonly #tones: readonly Tone[];

  constructor(page: Page, tones: readonly Tone[]) {
    this.#page = page;
    this.#tones = tones;
  }

  complete(finding: Finding): Finding {
    const words = wordsOf(finding);
    const leadUp = isVague(words) ? this.#leadUp(finding, words) : [];
    return this.#withAccount(finding, [...this.#context(finding), ...leadUp]);
  }

  /** A compiler may go on without indenting. */
  withSequel(finding: Finding): Finding {
    return this.#withAccount(finding, []);
  }

  /** An exception without a message leaves the telling to the paragraph that it closes. */
  withPrelude(finding: Finding): Finding {
    const page = this.#page;
    const { start } = finding;
    const opens = (line: string) => line === "" || isBanner(line);
    const opening = page.findBefore(start, opens, ACCOUNT_LINES_MAX) ?? start - ACCOUNT_LINES_MAX;
    const paragraph = range(opening + 1, start);
    const isTelling = (index: number) => this.#isPlain(index) || this.#tones[index] === "declares";
    const told = this.including(finding, paragraph.filter(isTelling));
    const source = markedSource(page, paragraph);
    if (!source) return told;
    return {
      ...told,
      details: [...told.details, source.text],
      evidence: [...told.evidence, ...source.evidence],
    };
  }

  #withAccount(finding: Finding, before: number[]): Finding {
    const after = this.#account(finding, wordsOf(finding));
    const completed = this.including(finding, [...before, ...after]);
    return { ...completed, end: Math.max(finding.end, (after.at(-1) ?? 0) + 1) };
  }

  /** Adds only what the layout ties to the error, and no line that merely stands near it. */
  withContext(finding: Finding): Finding {
    return this.including(finding, this.#context(finding));
  }

  #context(finding: Finding): number[] {
    return [...this.#headings(finding), ...this.#otherFields(finding)];
  }

  including(finding: Finding, indexes: number[]): Finding {
    const lines = [...new Set(indexes)];
    return {
      ...finding,
      details: [...finding.details, ...this.#page.textOf(lines)],
      evidence: [...finding.evidence, ...lines],
    };
  }

  /** An indented error belongs to the less indented lines above it: its test, its file or its request. */
  #headings({ start, evidence }: Finding): number[] {
    const headings: number[] = [];
    // Python indents its frames, and they come before the exception.
    let depth = Math.min(...[start, ...evidence].map((index) => indentOf(this.#page.at(index))));
    for (let index = start - 1; depth > 1 && index >= start - HEADING_REACH_LINES; index--) {
      const line = this.#page.at(index);
      if (line === "") break;
      if (indentOf(line) >= depth) continue;
      depth = indentOf(line);
      if (this.#isPlain(index)) headings.push(index);
    }
    return headings;
  }

  /** An error that is one field of a record has its subject in the others. */
  #otherFields({ start, end }: Finding): number[] {
    const page = this.#page;
    if (!FIELD.test(page.at(start))) return [];
    const isOutside = (line: string) => indentOf(line) < indentOf(page.at(start));
    const opening = page.findBefore(start, isOutside, DETAIL_LINES_MAX) ?? start - DETAIL_LINES_MAX;
    const closing = page.endOfRun(end, (line) => !isOutside(line));
    return [...range(opening + 1, start), ...range(end, closing)]
      .filter((index) => FIELD.test(page.at(index)) && this.#tones[index] !== "silent")
      .slice(0, DETAIL_LINES_MAX);
  }

  /** What a vague error is about: the paragraph that announces it, or the step that was under way. */
  #leadUp({ start, category }: Finding, words: string): number[] {
    const page = this.#page;
    const gap = page.findBefore(start, (line) => line === "", ACCOUNT_LINES_MAX);
    // Above a line in no known format, words of trouble are findings of their own.
    const isAnnounced = category === "diagnostic" && gap !== undefined && isTroubled(page.at(gap + 1));
    const paragraph = isAnnounced ? range(gap + 1, start).filter((index) => this.#isPlain(index)) : [];
    const step = page.at(start - 1);
    const isStep = this.#isPlain(start - 1) || this.#tones[start - 1] === "chatters";
    return isStep && !isEcho(step) && (PROBE.test(step) || shareTopic(step, words))
      ? [...paragraph, start - 1]
      : paragraph;
  }

  #account({ end, details }: Finding, words: string): number[] {
    const page = this.#page;
    const isWanted = details.length === 0 && (isVague(words) || lacksReason(words));
    const first = page.at(end) === "" ? end + 1 : end;
    // Advice changes with the version of a tool, but may be all that says what is missing.
    if (isWanted && isVague(words) && this.#tones[first] === "advises") return [first];

    const belongs = (line: string, index: number) => {
      if (TABLE_RULE.test(line)) return isWanted;
      if (!this.#isPlain(index)) return false;
      return isWanted || GIVES_REASON.test(line) || (index === end && shareTopic(line, words));
    };
    const run = range(first, page.endOfRun(first, belongs));
    const account = run.filter((index) => this.#isPlain(index));
    // A long run of plain lines is the output of something else, unless it is a table or announced.
    const isTable = account.length < run.length;
    if (!isTable && page.at(first).endsWith(":")) return account.slice(0, DETAIL_LINES_MAX);
    return isTable || account.length <= ACCOUNT_LINES_MAX ? account : account.slice(0, 1);
  }

  #isPlain(index: number): boolean {
    const tone = this.#tones[index];
    const line = this.#page.at(index);
    return (tone === "neutral" || tone === "hints") && (LABEL_OR_VALUE.test(line) || !saysNothing(line));
  }
}

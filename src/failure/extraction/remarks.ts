import { isTroubled } from "../readers/tone.ts";
import type { Doubt } from "./doubt.ts";
import { type Finding, wordsOf } from "./finding.ts";
import { anyOf, indentOf, type Page, range } from "./page.ts";
import { FRAME, HAS_WORD, INTRODUCES } from "./shapes.ts";
import { countsErrors, isVague } from "./vocabulary.ts";

/** A whole sentence may give a reason. */
const STATEMENT = /\b(?:is|are|was|were|has|have|had|needs?|because)\b/;
/** What a report has, and a script's passing remark seldom does. */
const OF_A_REPORT = anyOf([
  /["`‘<>{};|│]|(?<!\w)'|\w\(| = /, // a quotation, code or a table
  /\w\.[A-Za-z]|[A-Za-z]_[A-Za-z]|[a-z][A-Z]/, // a file or an identifier
  /^(?:[^\w[]|\d+[.)] )/, // an item of a list
  STATEMENT,
]);

/**
 * Takes out the lines that a script or an application may have printed around the errors. In unknown words
 * they look like a reason or a title, so only their place and what the errors leave open can tell them apart.
 */
export function withoutRemarks(page: Page, spoken: number[], findings: Finding[], doubt: Doubt): number[] {
  const surroundings = new Surroundings(page, spoken, findings);
  return [...surroundings.above(doubt), ...surroundings.among(doubt), ...surroundings.below(doubt)];
}

class Surroundings {
  readonly #page: Page;
  readonly #spoken: number[];
  readonly #findings: Finding[];
  readonly #start: number;
  readonly #end: number;

  constructor(page: Page, spoken: number[], findings: Finding[]) {
    this.#page = page;
    this.#spoken = spoken;
    this.#findings = findings;
    this.#start = findings[0]?.start ?? 0;
    this.#end = findings.reduce((end, finding) => Math.max(end, finding.end), 0);
  }

  above(doubt: Doubt): number[] {
    const lines = this.#spoken.filter((index) => index < this.#start);
    if (doubt === "title") return lines;
    if (doubt === "subject") return this.#withoutPreamble(lines);
    // An error that is indented stands below its heading.
    if (doubt === "reason" && indentOf(this.#page.at(this.#start)) > 0) return this.#withoutPreamble(lines);
    const tied = lines.filter((index) => this.#isTied(index));
    if (doubt !== "sequel") return tied;
    const stranger = lines.findLast((index) => !this.#isTied(index)) ?? -1;
    return tied.filter((index) => index > stranger);
  }

  among(doubt: Doubt): number[] {
    const lines = this.#spoken.filter((index) => index >= this.#start && index < this.#end);
    return doubt === "sequel" ? lines.filter((index) => this.#mayContinue(index)) : lines;
  }

  below(doubt: Doubt): number[] {
    const lines = this.#spoken.filter((index) => index >= this.#end);
    if (doubt === "sequel") return lines.filter((index) => this.#mayContinue(index));
    const report = lines.slice(0, lines.findLastIndex((index) => !this.#isPlain(index)) + 1);
    if (doubt === "details") return report;
    const postscript = lines[report.length];
    if (postscript === undefined || !this.#namesAnything()) return lines;
    const last = report.at(-1) ?? this.#end - 1;
    return range(last, postscript).some((index) => this.#closesReport(index)) ? report : lines;
  }

  /** Plain lines that open the output are no part of a report that has its own heading, or stands apart. */
  #withoutPreamble(lines: number[]): number[] {
    const opening = lines.find((index) => !this.#isPlain(index)) ?? this.#start;
    const heading = this.#page.at(opening);
    const isHeading = opening < this.#start && (isTroubled(heading) || INTRODUCES.test(heading));
    if (isHeading && !isVague(heading)) return lines.filter((index) => index >= opening);
    const gap = this.#page.findBefore(opening, (line) => !HAS_WORD.test(line));
    if (gap === undefined || !this.#namesAnything()) return lines;
    return lines.filter((index) => index > gap);
  }

  #namesAnything(): boolean {
    const report = this.#spoken.filter((index) => !this.#isPlain(index));
    return [...this.#findings.map(wordsOf), ...this.#page.textOf(report)].some((text) => !isVague(text));
  }

  /** A tool has given its reasons by the time that it prints a stack or counts its errors. */
  #closesReport(index: number): boolean {
    const line = this.#page.at(index);
    return FRAME.test(line) || (index > this.#start && countsErrors(line));
  }

  /** It speaks of trouble, or its layout makes it a part of something. */
  #isTied(index: number): boolean {
    const line = this.#page.at(index);
    return indentOf(line) > 0 || isTroubled(line);
  }

  #mayContinue(index: number): boolean {
    const line = this.#page.at(index);
    const previous = this.#page.at(index - 1) || this.#page.at(index - 2);
    return this.#isTied(index) || STATEMENT.test(line) || INTRODUCES.test(line) || INTRODUCES.test(previous);
  }

  #isPlain(index: number): boolean {
    return !this.#mayContinue(index) && !OF_A_REPORT.test(this.#page.at(index));
  }
}

// The blocks and fields of whatever JSON, YAML, HCL, INI, XML or printed objects a text holds. Logs hold them
// clipped, in diffs and among other lines, so no parser would take them.

import type { Assignment } from "../code-references.ts";
import { NESTING_MAX, RECORD_CHARS_MAX } from "../limits.ts";
import { matchAt, readValue, type Value, valueAt, withNewValue } from "../read-value.ts";

export interface Block {
  /** Its key, tag or label. Empty for an item of a list. */
  name: string;
  parent: Block | undefined;
  /** An item of a list has no name, and an element's own text is called `value`. */
  fields: Assignment[];
  /** The bracket or tag that ends it. Empty where only indentation or the next section does. */
  closer: string;
  /** A line that is indented no further than this lies outside it. */
  margin: number;
}

/** Indentation, with the signs of a diff, a plan or a list. */
const MARGIN = /[ \t]*(?:[-+~!>][ \t]+){0,3}(?:[-+](?=["A-Za-z]))?/y;
const ITEM_MARK = /- $/;
/** Terraform marks what it removes as YAML marks an item. */
const REMOVED_FROM_PLAN = /^\S+\s+= |^[\w-]+ \{|^[{}\]]/;
const SECTION = /(?:^|: )\[{1,2}([\w. "-]{1,80})\]{1,2}$/;
const QUOTE = String.raw`\\{0,3}["']`;
const KEY = String.raw`(?<![\w./-])(?:${QUOTE}|\[(?=\w{1,80}\] =>))?(?<key>[\w.][\w./-]{0,80})(?:${QUOTE}|\](?= =>))?`;
const TOKEN = new RegExp(
  [
    String.raw`${KEY}(?<tie>[ \t]{0,40}(?:=>|=(?!=)|:(?!:|//))[ \t]{0,40}| (?=["'][^"']{1,200}["']$))`,
    String.raw`(?<![\w-])"?(?<label>[\w-]{1,80})"? ?\{`,
    String.raw`<(?<tag>[A-Za-z][\w:.-]{0,80})(?=[\s>])`,
    String.raw`(?<closer></[\w:.-]{1,80}>|/>|[)\]}])`,
    "(?<opener>[([{])",
    String.raw`(?<![\w"'\\])(?<item>${QUOTE})`,
    "(?<![-=])>(?<content>[^<>]{1,2000})(?=</)",
  ].join("|"),
  "g",
);
/** With the name of a type before it, as Go and Terraform print. */
const OPENS_BLOCK =
  /(?!\[\w{1,80}\] =>)(?:jsonencode\(|map\[|\{|&?[A-Za-z][\w.]{1,60}\{(?=$|[ "]|[A-Z]\w{1,40}:)|\[)/y;
const ELEMENT_TEXT = />([^<]{1,2000})<\/[\w:.-]{1,80}>/y;
const CLOSING_TAG = /<\/[\w:.-]{1,80}>/g;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const HOLDS_JSON = /[{[]\s*\\*["']/;
/** After `failed: ` there may follow no value, but the first field or tag of what is shown. */
const BEGINS_STRUCTURE =
  /(?:\\*["'][\w./-]{1,80}\\*["']|[\w./-]{1,80})(?:\s{0,40}(?:=(?![=>\s]*$)|:(?:\s|$))| ?[{(])|<|\[\w{1,80}\] =>/my;
const IS_FIELD = /^(?:[[{]|\\{0,3}["']?[\w./-]+\\{0,3}["']?(?::(?: |$)|\s+= ))/;

/** Of a long text, only what is near one of the `places`, which ascend, and the rest of the blocks there. */
export function outlineOf(text: string, places: number[]): Block[] {
  const outline = new Outline(text);
  let start = 0;
  let next = 0;
  for (const line of text.split("\n")) {
    const end = start + line.length;
    while ((places[next] ?? Infinity) < start - RECORD_CHARS_MAX) next++;
    const isNear = (places[next] ?? Infinity) <= end + RECORD_CHARS_MAX;
    if (isNear || outline.isInBlock) outline.readLine(line, start);
    else outline.skipLine();
    start = end + 1;
  }
  return outline.blocks;
}

class Outline {
  readonly blocks: Block[] = [];
  readonly #text: string;
  readonly #closingTags: Set<string>;
  #open: Block[] = [];
  /** A value may run over several lines. */
  #readUpTo = 0;

  constructor(text: string) {
    this.#text = text;
    this.#closingTags = new Set(text.match(CLOSING_TAG));
  }

  /** The outermost block only stands for the text itself. */
  get isInBlock(): boolean {
    return this.#open.length > 1;
  }

  skipLine(): void {
    this.#open.length = 0;
  }

  readLine(line: string, start: number): void {
    const margin = matchAt(MARGIN, line, 0)?.[0] ?? "";
    const content = line.slice(margin.length).trimEnd();
    if (start < this.#readUpTo || content.startsWith("# ")) return;
    if (content === "" || content === "---") {
      // A blank line parts two records of a plain listing, but ends no block.
      if (content !== "" || this.#open.length === 1) this.#open = [];
      return;
    }

    const section = SECTION.exec(content)?.[1];
    if (section !== undefined && !this.#open.at(-1)?.closer) {
      this.#open = [];
      this.#begin("", "", -1);
      this.#begin(section.replaceAll('"', ""), "", -1);
      return;
    }

    const isItem = ITEM_MARK.test(margin) && !REMOVED_FROM_PLAN.test(content);
    this.#leave(isItem ? margin.length - 1 : margin.length);
    if (this.#open.length === 0) this.#begin("", "", -1);
    if (isItem && !IS_FIELD.test(content) && !/^["']/.test(content)) {
      this.#add("", start, "", valueAt(start + margin.length, content, "ends line"));
      return;
    }
    if (isItem) this.#begin("", "", margin.length - 1);
    const isStructured = this.#readTokens(line, start, margin.length);
    // A section of an INI file ends where other output begins.
    const isInSection = this.#open.length === 2 && this.#open[1]?.margin === -1 && !this.#open[1].closer;
    if (isInSection && !isStructured && !/^[#;]/.test(content)) this.#open = [];
  }

  #leave(column: number): void {
    while ((this.#open.at(-1)?.margin ?? -1) >= column) this.#open.pop();
  }

  /** Returns whether the line begins with a field, a bracket or a tag. */
  #readTokens(line: string, start: number, column: number): boolean {
    const length = line.trimEnd().length;
    // What is opened at the end of a line may go on unindented. Anything else was clipped if it does.
    const begin = (name: string, closer: string, end: number): void =>
      this.#begin(name, closer, end >= length ? column - 1 : column);
    let isStructured = false;
    for (let at = column, token = matchAt(TOKEN, line, at); token; token = matchAt(TOKEN, line, at)) {
      const { key, tie = "", label, tag, closer, opener, item, content } = token.groups ?? {};
      const tokenAt = start + token.index;
      isStructured ||= token.index === column;
      at = token.index + token[0].length;
      if (key !== undefined) {
        const opening = matchAt(OPENS_BLOCK, line, at)?.[0];
        at += opening?.length ?? 0;
        if (opening) begin(key, CLOSERS[opening.slice(-1)] ?? "", at);
        else if (at >= length && tie.includes(":")) {
          const startsLine = token.index === column || line.endsWith(": ", token.index);
          if (startsLine) this.#begin(key, "", column);
        } else at = this.#readField(key, tokenAt, tie, start + at) - start;
      } else if (tag !== undefined) {
        const element = matchAt(ELEMENT_TEXT, line, at);
        if (element) this.#add(tag, tokenAt, ">", valueAt(start + at + 1, element[1] ?? "", "quoted"));
        // A placeholder such as `<token>` has no attributes and is never closed.
        else if (line[at] !== ">" || this.#closingTags.has(`</${tag}>`)) begin(tag, `</${tag}>`, at + 1);
        at += element?.[0].length ?? 0;
      } else if (content !== undefined)
        this.#add("value", tokenAt, ">", valueAt(tokenAt + 1, content, "quoted"));
      else if (closer !== undefined) this.#end(closer);
      else if (label !== undefined) begin(label, "}", at);
      else if (opener !== undefined) begin("", CLOSERS[opener] ?? "", at);
      else if (item !== undefined && (this.#open.at(-1)?.closer === "]" || token.index === column))
        at = Math.max(at, this.#readField("", tokenAt, "", tokenAt) - start);
    }
    return isStructured;
  }

  /** Returns the place from which to read on. */
  #readField(name: string, nameAt: number, tie: string, at: number): number {
    const values = withNewValue(this.#text, readValue(this.#text, at, tie === "="));
    for (const value of values) this.#add(name, nameAt, tie, value);
    const last = values.at(-1);
    const isOneLine = !last?.text.includes("\n");
    if (!last || (isOneLine && HOLDS_JSON.test(last.text))) return values[0]?.start ?? at;
    if (tie === ": " && matchAt(BEGINS_STRUCTURE, this.#text, at)) return at;
    this.#readUpTo = last.end;
    return last.end;
  }

  #add(name: string, nameAt: number, tie: string, value: Value): void {
    this.#open.at(-1)?.fields.push({ name, nameAt, tie, value });
  }

  #begin(name: string, closer: string, margin: number): void {
    if (this.#open.length >= NESTING_MAX) return;
    const block = { name, parent: this.#open.at(-1), fields: [], closer, margin };
    this.blocks.push(block);
    this.#open.push(block);
  }

  #end(closer: string): void {
    const index = this.#open.findLastIndex((block) =>
      closer === "/>" ? block.closer.startsWith("</") : block.closer === closer,
    );
    if (index > 0) this.#open.length = index;
  }
}

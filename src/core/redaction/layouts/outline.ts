// A tolerant parser for the blocks and fields of any JSON, YAML, HCL, INI, XML or printed objects in a text.
// Logs hold these clipped, inside diffs and among other lines, so a strict parser would reject them.
// blocks.ts searches the result for secrets.

import type { NamedValue } from "../code-references.ts";
import { NESTING_MAX, RECORD_CHARS_MAX } from "../limits.ts";
import { matchAt, readValue, type TextValue, valueAt, withNewValue } from "../read-value.ts";

/** An object, a list, an element or a section. */
export interface OutlineBlock {
  /** Its key, tag or label. Empty for an item of a list. */
  name: string;
  parent: OutlineBlock | undefined;
  /** Its direct values. An item of a list has an empty name, and an XML element's text is named `value`. */
  fields: NamedValue[];
  /** The bracket or tag that ends it. Empty if only indentation or the next section does. */
  closer: string;
  /** A line that is indented no further than this column lies outside the block. */
  margin: number;
}

/** Indentation, including the signs of a diff, a Terraform plan or a YAML list. */
const MARGIN = /[ \t]*(?:[-+~!>][ \t]+){0,3}(?:[-+](?=["A-Za-z]))?/y;
const ITEM_MARK = /- $/;
/** HCL after a `- `. Terraform marks what it removes with the same sign as YAML marks an item. */
const REMOVED_FROM_PLAN = /^\S+\s+= |^[\w-]+ \{|^[{}\]]/;
/** `[name]` or `[[name]]`, as in INI and TOML. */
const SECTION = /(?:^|: )\[{1,2}([\w. "-]{1,80})\]{1,2}$/;
const QUOTE = String.raw`\\{0,3}["']`;
/** A key: bare, quoted, or as in PHP's `[key] =>`. */
const KEY = String.raw`(?<![\w./-])(?:${QUOTE}|\[(?=\w{1,80}\] =>))?(?<key>[\w.][\w./-]{0,80})(?:${QUOTE}|\](?= =>))?`;
/**
 * The next piece of structure on a line: a key with its separator, HCL's `label {`, an opening tag, a closing
 * tag or bracket, an opening bracket, a quoted item, or an element's text.
 */
const TOKEN = new RegExp(
  [
    String.raw`${KEY}(?<separator>[ \t]{0,40}(?:=>|=(?!=)|:(?!:|//))[ \t]{0,40}| (?=["'][^"']{1,200}["']$))`,
    String.raw`(?<![\w-])"?(?<label>[\w-]{1,80})"? ?\{`,
    String.raw`<(?<tag>[A-Za-z][\w:.-]{0,80})(?=[\s>])`,
    String.raw`(?<closer></[\w:.-]{1,80}>|/>|[)\]}])`,
    "(?<opener>[([{])",
    String.raw`(?<![\w"'\\])(?<item>${QUOTE})`,
    "(?<![-=])>(?<content>[^<>]{1,2000})(?=</)",
  ].join("|"),
  "g",
);
/**
 * A bracket after a key, perhaps with a type or a function before it: `map[`, `v1.EnvVar{`, `jsonencode(`.
 */
const OPENS_BLOCK =
  /(?!\[\w{1,80}\] =>)(?:jsonencode\(|map\[|\{|&?[A-Za-z][\w.]{1,60}\{(?=$|[ "]|[A-Z]\w{1,40}:)|\[)/y;
const ELEMENT_TEXT = />([^<]{1,2000})<\/[\w:.-]{1,80}>/y;
const CLOSING_TAG = /<\/[\w:.-]{1,80}>/g;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
/** A string value that holds JSON, which is then parsed too. */
const HOLDS_JSON = /[{[]\s*\\*["']/;
/** A field or a tag. In `failed: name: x`, what follows `failed: ` is not its value but more structure. */
const BEGINS_STRUCTURE =
  /(?:\\*["'][\w./-]{1,80}\\*["']|[\w./-]{1,80})(?:\s{0,40}(?:=(?![=>\s]*$)|:(?:\s|$))| ?[{(])|<|\[\w{1,80}\] =>/my;
const IS_FIELD = /^(?:[[{]|\\{0,3}["']?[\w./-]+\\{0,3}["']?(?::(?: |$)|\s+= ))/;

/**
 * The blocks of a text. To save time, it parses only the lines near `offsets`, which must ascend, and the
 * rest of any block that is open there.
 */
export function outlineOf(text: string, offsets: number[]): OutlineBlock[] {
  const outline = new Outline(text);
  let start = 0;
  let next = 0;
  for (const line of text.split("\n")) {
    const end = start + line.length;
    while ((offsets[next] ?? Infinity) < start - RECORD_CHARS_MAX) next++;
    const isNear = (offsets[next] ?? Infinity) <= end + RECORD_CHARS_MAX;
    if (isNear || outline.isInBlock) outline.readLine(line, start);
    else outline.skipLine();
    start = end + 1;
  }
  return outline.blocks;
}

class Outline {
  readonly blocks: OutlineBlock[] = [];
  readonly #text: string;
  readonly #closingTags: Set<string>;
  #open: OutlineBlock[] = [];
  /**
   * The offset after the last value that was read. A value may run over several lines, which are then
   * skipped.
   */
  #readUpTo = 0;

  constructor(text: string) {
    this.#text = text;
    this.#closingTags = new Set(text.match(CLOSING_TAG));
  }

  /** The outermost open block stands for the text itself, and does not count. */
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
      // A blank line separates two records of a plain listing, but ends no nested block. `---` ends all.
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
    // A bracket at the end of a line may be continued without indentation. One in the middle of a line was
    // clipped if the next line is not indented further.
    const begin = (name: string, closer: string, end: number): void =>
      this.#begin(name, closer, end >= length ? column - 1 : column);
    let isStructured = false;
    for (let at = column, token = matchAt(TOKEN, line, at); token; token = matchAt(TOKEN, line, at)) {
      const { key, separator = "", label, tag, closer, opener, item, content } = token.groups ?? {};
      const tokenAt = start + token.index;
      isStructured ||= token.index === column;
      at = token.index + token[0].length;
      if (key !== undefined) {
        const opening = matchAt(OPENS_BLOCK, line, at)?.[0];
        at += opening?.length ?? 0;
        if (opening) begin(key, CLOSERS[opening.slice(-1)] ?? "", at);
        else if (at >= length && separator.includes(":")) {
          const startsLine = token.index === column || line.endsWith(": ", token.index);
          if (startsLine) this.#begin(key, "", column);
        } else at = this.#readField(key, tokenAt, separator, start + at) - start;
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

  /** Records the value at offset `at`, and returns the offset from which to read on. */
  #readField(name: string, nameAt: number, separator: string, at: number): number {
    const values = withNewValue(this.#text, readValue(this.#text, at, separator === "="));
    for (const value of values) this.#add(name, nameAt, separator, value);
    const last = values.at(-1);
    const isOneLine = !last?.text.includes("\n");
    if (!last || (isOneLine && HOLDS_JSON.test(last.text))) return values[0]?.start ?? at;
    if (separator === ": " && matchAt(BEGINS_STRUCTURE, this.#text, at)) return at;
    this.#readUpTo = last.end;
    return last.end;
  }

  #add(name: string, nameAt: number, separator: string, value: TextValue): void {
    this.#open.at(-1)?.fields.push({ name, nameAt, separator, value });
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

// Extracts the visible text of an HTML page, grouped under its headings. Markdown characters are not escaped,
// so that the words stay searchable.
import { fenced } from "../../../../../core/text/markdown.ts";
import { oneLine } from "../../../../../core/text/text.ts";
import type { OutlinePart } from "../outline.ts";
import { attribute, childrenOf, type HtmlElement, type HtmlNode, isElement } from "./tree.ts";

const tags = (names: string): Set<string> => new Set(names.split(" "));
const NOT_TEXT = tags("head script style noscript template svg canvas iframe object audio video select nav");
const PARAGRAPHS = tags(
  "p blockquote ul ol dl table figure figcaption section article main aside header footer details hr form address",
);
const LINES = tags("div br li dt dd tr caption summary");
const CELLS = tags("td th");
const HEADING = /^h([1-6])$/;
/** The text of the link that documentation tools add to every heading, such as "¶". */
const PERMALINK = /^[#¶§🔗\s\u200b]*$/u;

/**
 * The separators that can stand between two pieces of text, weakest first. Where several coincide, the
 * strongest is used.
 */
const GAPS = ["", " ", " | ", "\n", "\n\n"] as const;
type Gap = (typeof GAPS)[number];

export function partsOf(root: HtmlNode): OutlinePart[] {
  const writer = new PartWriter();
  writer.visit(root);
  return writer.parts;
}

/** The visible text of a node, with its whitespace unchanged. */
export function visibleText(node: HtmlNode): string {
  if ("value" in node) return node.value;
  if (isElement(node) && isInvisible(node)) return "";
  return node.nodeName === "br" ? "\n" : childrenOf(node).map(visibleText).join("");
}

function isInvisible(element: HtmlElement): boolean {
  const style = attribute(element, "style") ?? "";
  const isHidden = attribute(element, "hidden") !== undefined || /display:\s*none/i.test(style);
  return isHidden || NOT_TEXT.has(element.tagName);
}

function headingOf(element: HtmlElement): string {
  const isPermalink = (node: HtmlNode): boolean => node.nodeName === "a" && PERMALINK.test(visibleText(node));
  const children = childrenOf(element).filter((child) => !isPermalink(child));
  return oneLine(children.map(visibleText).join(""));
}

class PartWriter {
  #part: OutlinePart = { level: 0, heading: "", text: "" };
  readonly parts = [this.#part];
  #gap: Gap = "";
  #bullet = "";
  /** For each open list, the number of its latest item, or undefined if the list is not numbered. */
  readonly #lists: (number | undefined)[] = [];

  visit(node: HtmlNode): void {
    if ("value" in node) this.#writeFlowing(node.value);
    else if (!isElement(node)) this.#visitChildren(node);
    else if (!isInvisible(node)) this.#visitElement(node);
  }

  #visitChildren(node: HtmlNode): void {
    for (const child of childrenOf(node)) this.visit(child);
  }

  #visitElement(element: HtmlElement): void {
    const { tagName } = element;
    const level = Number(HEADING.exec(tagName)?.[1]);
    const gap = this.#gapAround(tagName);
    this.#separate(gap);
    if (level) this.#openPart(level, headingOf(element));
    else if (tagName === "pre") this.#writeCode(visibleText(element).trimEnd());
    else if (tagName === "img") this.#writeFlowing(` ${attribute(element, "alt") ?? ""} `);
    else if (tagName === "ul" || tagName === "ol") this.#visitList(element);
    else if (tagName === "li") this.#visitItem(element);
    else this.#visitChildren(element);
    this.#separate(gap);
  }

  #gapAround(tagName: string): Gap {
    if (tagName === "pre") return "\n\n";
    if (PARAGRAPHS.has(tagName)) return this.#lists.length > 0 ? "\n" : "\n\n";
    if (LINES.has(tagName)) return "\n";
    return CELLS.has(tagName) ? " | " : "";
  }

  #visitList(list: HtmlElement): void {
    const start = Number.parseInt(attribute(list, "start") ?? "", 10) || 1;
    this.#lists.push(list.tagName === "ol" ? start - 1 : undefined);
    this.#visitChildren(list);
    this.#lists.pop();
  }

  #visitItem(item: HtmlElement): void {
    const depth = Math.max(0, this.#lists.length - 1);
    const last = this.#lists[depth];
    if (last !== undefined) this.#lists[depth] = last + 1;
    this.#bullet = "  ".repeat(depth) + (last === undefined ? "- " : `${last + 1}. `);
    this.#visitChildren(item);
    this.#bullet = "";
  }

  #openPart(level: number, heading: string): void {
    if (!heading) {
      this.#separate("\n\n");
      return;
    }
    this.#part = { level, heading, text: "" };
    this.parts.push(this.#part);
    this.#bullet = "";
  }

  #writeCode(code: string): void {
    this.#bullet = "";
    if (code) this.#write(fenced(code, ""));
  }

  #writeFlowing(text: string): void {
    const words = text.replace(/\s+/g, " ");
    if (words.startsWith(" ")) this.#separate(" ");
    if (words.trim()) this.#write(words.trim());
    if (words.endsWith(" ")) this.#separate(" ");
  }

  #separate(gap: Gap): void {
    if (GAPS.indexOf(gap) > GAPS.indexOf(this.#gap)) this.#gap = gap;
  }

  #write(text: string): void {
    this.#part.text += (this.#part.text ? this.#gap : "") + this.#bullet + text;
    this.#gap = "";
    this.#bullet = "";
  }
}

// Decodes and parses HTML as a browser does, but without running scripts or loading anything.
import { isUtf8 } from "node:buffer";
import { runInNewContext } from "node:vm";
import sniffEncoding from "html-encoding-sniffer";
import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from "parse5";
import { formatDuration } from "../../../../../core/time/duration.ts";
import { HTML } from "../../limits.ts";
import { UnreadableSource } from "../../unreadable.ts";
import { decodeSource } from "../decode.ts";
import type { SourceContent } from "../format.ts";

export type HtmlElement = DefaultTreeAdapterTypes.Element;
export type HtmlNode = DefaultTreeAdapterTypes.Node;

export interface HtmlTree {
  document: DefaultTreeAdapterTypes.Document;
  /** All elements, in document order. */
  elements: HtmlElement[];
  depth: number;
}

const SAVE_AS_TEXT = "Save the part that matters as Markdown or text, and add that.";

export function markupOf({ bytes, charset }: SourceContent): string {
  // A page that declares no encoding is read as a browser reads a saved file: as UTF-8 if it is valid, or
  // else as windows-1252.
  const defaultEncoding = isUtf8(bytes) ? "utf-8" : "windows-1252";
  const stated = sniffEncoding(bytes, { transportLayerEncodingLabel: charset, defaultEncoding });
  return decodeSource({ bytes, charset: stated });
}

export function parseTree(markup: string): HtmlTree {
  let [open, depth] = [0, 0];
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush(): void {
      depth = Math.max(depth, ++open);
      if (depth > HTML.depth)
        throw new UnreadableSource(`it nests more than ${HTML.depth} elements`, SAVE_AS_TEXT);
    },
    onItemPop(): void {
      open--;
    },
  };
  const document = parse(markup, { treeAdapter });
  return { document, elements: elementsIn(document), depth };
}

/**
 * Runs synchronous `work` with a timeout. It goes through `node:vm`, because an ordinary timer cannot
 * interrupt code that never yields.
 */
export function withinParseTime<T>(work: () => T, timeout = HTML.parseMs): T {
  try {
    return runInNewContext("work()", { work }, { timeout });
  } catch (error) {
    // The timeout error comes from the other vm context, so `instanceof Error` is false for it and its code
    // is read directly.
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new UnreadableSource(`its HTML was not parsed in ${formatDuration(timeout)}`, SAVE_AS_TEXT);
  }
}

export const isElement = (node: HtmlNode): node is HtmlElement => "tagName" in node;
export const childrenOf = (node: HtmlNode): HtmlNode[] => ("childNodes" in node ? node.childNodes : []);

export function attribute({ attrs }: HtmlElement, wanted: string): string | undefined {
  return attrs.find(({ name }) => name === wanted)?.value;
}

function elementsIn(node: HtmlNode, found: HtmlElement[] = []): HtmlElement[] {
  if (isElement(node)) found.push(node);
  for (const child of childrenOf(node)) elementsIn(child, found);
  return found;
}

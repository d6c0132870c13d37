// Reads a whole HTML page as a source, with the title, author, date and keywords from its <head>.
import { oneLine } from "../../../../../core/text/text.ts";
import type { LibrarySource } from "../../source.ts";
import type { SourceContent } from "../format.ts";
import { type OutlinePart, outlineOf } from "../outline.ts";
import { partsOf, visibleText } from "./parts.ts";
import { attribute, type HtmlTree, markupOf, parseTree, withinParseTime } from "./tree.ts";

/**
 * Reads a local HTML file. It may be somebody's own note, so all of it is kept, and no article is extracted.
 */
export function readHtml(content: SourceContent): LibrarySource {
  return withinParseTime(() => wholePage(content, parseTree(markupOf(content))));
}

export function wholePage({ address, name }: SourceContent, tree: HtmlTree): LibrarySource {
  const parts = partsOf(tree.document);
  const { title, sections } = outlineOf(parts, titleOf(tree, parts));
  const tags = metaOf(tree, "keywords")?.split(",").map(oneLine).filter(Boolean);
  return {
    type: "note",
    address,
    title: title || name,
    sections,
    tags,
    author: metaOf(tree, "author"),
    published: metaOf(tree, "article:published_time") ?? metaOf(tree, "date"),
  };
}

/** The <title> is often the main heading followed by the site's name. In that case the heading is used. */
function titleOf({ elements }: HtmlTree, parts: readonly OutlinePart[]): string {
  const element = elements.find((one) => one.tagName === "title" && one.namespaceURI.endsWith("/xhtml"));
  const stated = element ? oneLine(visibleText(element)) : "";
  const heading = parts.find(({ level }) => level === 1)?.heading;
  return heading && stated.startsWith(heading) ? heading : stated;
}

function metaOf({ elements }: HtmlTree, wanted: string): string | undefined {
  const meta = elements.find((element) => {
    if (element.tagName !== "meta") return false;
    return (attribute(element, "name") ?? attribute(element, "property"))?.toLowerCase() === wanted;
  });
  return (meta && oneLine(attribute(meta, "content") ?? "")) || undefined;
}

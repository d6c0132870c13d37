// Reads a whole HTML page as a source, with the title, author, date and keywords from its <head>.
import { oneLine } from "../../../../../core/text/text.ts";
import type { Source } from "../../source.ts";
import type { Content } from "../format.ts";
import { outlineOf, type Part } from "../outline.ts";
import { partsOf, wordsIn } from "./parts.ts";
import { attribute, markupOf, parseTree, type Tree, withinParseTime } from "./tree.ts";

/**
 * Reads a local HTML file. It may be somebody's own note, so all of it is kept, and no article is extracted.
 */
export function readHtml(content: Content): Source {
  return withinParseTime(() => wholePage(content, parseTree(markupOf(content))));
}

export function wholePage({ address, name }: Content, tree: Tree): Source {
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
function titleOf({ elements }: Tree, parts: readonly Part[]): string {
  const element = elements.find((one) => one.tagName === "title" && one.namespaceURI.endsWith("/xhtml"));
  const stated = element ? oneLine(wordsIn(element)) : "";
  const heading = parts.find(({ level }) => level === 1)?.heading;
  return heading && stated.startsWith(heading) ? heading : stated;
}

function metaOf({ elements }: Tree, wanted: string): string | undefined {
  const meta = elements.find((element) => {
    if (element.tagName !== "meta") return false;
    return (attribute(element, "name") ?? attribute(element, "property"))?.toLowerCase() === wanted;
  });
  return (meta && oneLine(attribute(meta, "content") ?? "")) || undefined;
}

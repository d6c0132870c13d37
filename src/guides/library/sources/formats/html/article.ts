// Reads a fetched web page as a source. Readability extracts the article, without the site's navigation and
// sidebars.
import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { serialize } from "parse5";
import { oneLine } from "../../../../../core/text/text.ts";
import { HTML } from "../../limits.ts";
import type { LibrarySource } from "../../source.ts";
import type { SourceContent } from "../format.ts";
import { outlineOf } from "../outline.ts";
import { wholePage } from "./page.ts";
import { partsOf } from "./parts.ts";
import { type HtmlTree, markupOf, parseTree, withinParseTime } from "./tree.ts";

const NO_TEXT = {
  reason: "the page has no text until its scripts run",
  next: "Save it from a browser, as a page or a PDF, and add that file.",
};

export function readArticle(content: SourceContent): LibrarySource {
  return withinParseTime(() => {
    const tree = parseTree(markupOf(content));
    const page: LibrarySource = { ...wholePage(content, tree), type: "article" };
    const source = articleIn(tree, page) ?? page;
    return source.sections.length > 0 ? source : { ...source, noTextReason: NO_TEXT };
  });
}

function articleIn({ document, elements, depth }: HtmlTree, page: LibrarySource): LibrarySource | undefined {
  if (elements.length > HTML.articleElements || depth > HTML.articleDepth) return undefined;
  // Readability needs a DOM, which linkedom provides. It gets parse5's serialised tree, because linkedom does
  // not add the tags that a page may omit, such as <body>.
  const article = new Readability(parseHTML(serialize(document)).document).parse();
  if (!article?.content) return undefined;
  // Readability leaves the site's name in a short title. If its title merely extends the page's own, the
  // page's is used.
  const found = oneLine(article.title ?? "");
  const title = found && !found.startsWith(page.title) ? found : page.title;
  const { sections } = outlineOf(partsOf(parseTree(article.content).document), title);
  if (sections.length === 0) return undefined;
  return {
    ...page,
    title,
    sections,
    author: oneLine(article.byline ?? "") || page.author,
    published: oneLine(article.publishedTime ?? "") || page.published,
  };
}

// Reads the fields that every kind of document has: id, namespace, visibility and title.
import { posix } from "node:path";
import { DEFAULT_NAMESPACE } from "../../../core/settings/settings.ts";
import { canonicalName, PLAIN_NAME } from "../../../core/text/text.ts";
import { type DocumentKey, VISIBILITIES, type Visibility } from "../../../knowledge/library/library-index.ts";
import { type PageKind, pageId } from "../folder.ts";
import { type Page, PageFault } from "./document.ts";

export interface Identity extends DocumentKey {
  visibility: Visibility;
  title: string;
}

export const statedVisibility = (page: Page): string => page.field("visibility").toLowerCase();

/**
 * A file that somebody wrote without front matter takes its id, namespace and title from its path. Unless it
 * states a visibility, a trace is private and any other document is shared.
 */
export function identityOf(kind: PageKind, path: string, page: Page): Identity {
  const [, ...inner] = path.normalize("NFC").split("/");
  const named = (field: string, fallback: string): string => {
    const name = canonicalName(page.field(field) || fallback);
    if (PLAIN_NAME.fits(name)) return name;
    throw new PageFault(`needs \`${field}\` to be ${PLAIN_NAME.form}`);
  };
  const stated = statedVisibility(page) || (kind === "trace" ? "private" : "team");
  const visibility = VISIBILITIES.find((one) => one === stated);
  if (!visibility) throw new PageFault(`needs \`visibility\` to be ${VISIBILITIES.join(" or ")}`);
  return {
    id: named("id", pageId(kind, ...inner)),
    namespace: named("namespace", (inner.length > 1 && inner[0]) || DEFAULT_NAMESPACE),
    visibility,
    title: page.title || page.field("title") || posix.parse(path).name,
  };
}

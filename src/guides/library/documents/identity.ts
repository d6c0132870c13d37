// Reads the fields that every kind of document has: id, namespace, visibility and title.
import { posix } from "node:path";
import { DEFAULT_NAMESPACE } from "../../../core/settings/settings.ts";
import { canonicalName, PLAIN_NAME } from "../../../core/text/text.ts";
import { type DocumentKey, VISIBILITIES, type Visibility } from "../../../knowledge/library/types.ts";
import { type DocumentFileKind, deriveDocumentId } from "../folder.ts";
import { InvalidDocument, type LibraryDocument } from "./document.ts";

export interface DocumentIdentity extends DocumentKey {
  visibility: Visibility;
  title: string;
}

export const statedVisibility = (document: LibraryDocument): string =>
  document.field("visibility").toLowerCase();

/**
 * A file that somebody wrote without front matter takes its id, namespace and title from its path. Unless it
 * states a visibility, a trace is private and any other document is shared.
 */
export function identityOf(
  kind: DocumentFileKind,
  path: string,
  document: LibraryDocument,
): DocumentIdentity {
  const [, ...inner] = path.normalize("NFC").split("/");
  const named = (field: string, fallback: string): string => {
    const name = canonicalName(document.field(field) || fallback);
    if (PLAIN_NAME.fits(name)) return name;
    throw new InvalidDocument(`needs \`${field}\` to be ${PLAIN_NAME.form}`);
  };
  const stated = statedVisibility(document) || (kind === "trace" ? "private" : "team");
  const visibility = VISIBILITIES.find((one) => one === stated);
  if (!visibility) throw new InvalidDocument(`needs \`visibility\` to be ${VISIBILITIES.join(" or ")}`);
  return {
    id: named("id", deriveDocumentId(kind, ...inner)),
    namespace: named("namespace", (inner.length > 1 && inner[0]) || DEFAULT_NAMESPACE),
    visibility,
    title: document.title || document.field("title") || posix.parse(path).name,
  };
}

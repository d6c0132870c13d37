// Changes a card's authored sections and its labels, for `library edit` and `library add`.
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import type { Visibility } from "../../../knowledge/library/types.ts";
import {
  type LibraryCard,
  type LibraryCardTexts,
  parseLibraryCard,
  setCardTexts,
} from "../documents/card.ts";
import { asSectionBody, type LibraryDocument } from "../documents/document.ts";
import { readDocumentFile, writeDocumentFile } from "../documents/files.ts";
import type { Library } from "../library.ts";
import { LIBRARY } from "../limits.ts";

/** Labels to set on a card. One that is omitted stays as it is, and tags are added to the existing ones. */
export interface LibraryCardLabels {
  visibility?: Visibility;
  category?: string;
  tags?: readonly string[];
}

/** Makes a tag, category or other name fit to store: redacted, on one line and of bounded length. */
export const storedName = (redact: Redact, text: string): string =>
  clip(oneLine(redact(text)), LIBRARY.nameChars);

export function setLabels(
  document: LibraryDocument,
  { visibility, category, tags = [] }: LibraryCardLabels,
  redact: Redact,
): void {
  const given = tags.map((tag) => storedName(redact, tag));
  const all = [...new Set([...document.list("tags"), ...given])].slice(0, LIBRARY.tags);
  if (visibility) document.setFields({ visibility });
  if (category) document.setFields({ category: storedName(redact, category) });
  if (all.length > document.list("tags").length) document.setFields({ tags: all });
}

export function editCard(
  { folder, redact }: Library,
  path: string,
  texts: LibraryCardTexts,
  labels: LibraryCardLabels,
): LibraryCard {
  const document = readDocumentFile(folder, path);
  const bodies = Object.entries(texts).flatMap(([field, text]) =>
    text === undefined ? [] : [[field, asSectionBody(redact(text))]],
  );
  setCardTexts(document, Object.fromEntries(bodies));
  // Whoever edits the card has seen the source's current text, so the card is no longer outdated.
  if (bodies.length > 0) document.setFields({ outdated: undefined });
  setLabels(document, labels, redact);
  writeDocumentFile(folder, path, document);
  return parseLibraryCard(document);
}

// Changes a card's authored sections and its labels, for `library edit` and `library add`.
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import type { Visibility } from "../../../knowledge/library/library-index.ts";
import { type Card, type CardWords, cardOf, setWords } from "../documents/card.ts";
import { asBody, type Page } from "../documents/document.ts";
import { readPage, writePage } from "../documents/files.ts";
import type { Library } from "../library.ts";
import { LIBRARY } from "../limits.ts";

/** Labels to set on a card. One that is omitted stays as it is, and tags are added to the existing ones. */
export interface Labels {
  visibility?: Visibility;
  category?: string;
  tags?: readonly string[];
}

/** Makes a tag, category or other name fit to store: redacted, on one line and of bounded length. */
export const storedName = (redact: Redact, text: string): string =>
  clip(oneLine(redact(text)), LIBRARY.nameChars);

export function setLabels(page: Page, { visibility, category, tags = [] }: Labels, redact: Redact): void {
  const given = tags.map((tag) => storedName(redact, tag));
  const all = [...new Set([...page.list("tags"), ...given])].slice(0, LIBRARY.tags);
  if (visibility) page.setFields({ visibility });
  if (category) page.setFields({ category: storedName(redact, category) });
  if (all.length > page.list("tags").length) page.setFields({ tags: all });
}

export function editCard({ folder, redact }: Library, path: string, words: CardWords, labels: Labels): Card {
  const page = readPage(folder, path);
  const bodies = Object.entries(words).flatMap(([field, text]) =>
    text === undefined ? [] : [[field, asBody(redact(text))]],
  );
  setWords(page, Object.fromEntries(bodies));
  // Whoever edits the card has seen the source's current text, so the card is no longer outdated.
  if (bodies.length > 0) page.setFields({ outdated: undefined });
  setLabels(page, labels, redact);
  writePage(folder, path, page);
  return cardOf(page);
}

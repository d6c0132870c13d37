// The format of a library card: nine sections about one source, followed by the source's own text. Text that
// a person, an agent or a model wrote about the source is called authored text, as opposed to quotations of
// the source.
import { derivedId } from "../../../core/hash.ts";
import { oneLine } from "../../../core/text/text.ts";
import {
  type DocumentSection,
  hasHeading,
  type LibraryDocument,
  splitAtHeadings,
  unquoted,
} from "./document.ts";

export const CARD_SECTIONS = {
  conclusion: "Question and conclusion",
  claim_level: "Claim level",
  key_points: "Key points",
  misleading_terms: "Terms that mislead",
  surprises: "Surprises",
  related: "Related cards",
  summary: "Summary",
  use: "Use",
  sources: "Sources",
} as const;

export const SOURCE_TEXT_HEADING = "Source text";
/** The heading given to text that has none. */
export const DEFAULT_HEADING = "Text";
export const CLAIM_LEVELS = ["attested", "scholarship", "inference"] as const;

export type LibraryCardField = keyof typeof CARD_SECTIONS;
export type LibraryCardTexts = Partial<Record<LibraryCardField, string>>;

export const CARD_FIELDS = Object.keys(CARD_SECTIONS) as LibraryCardField[];

/**
 * The sections that a complete card has. Surprises, misleading terms and related cards are optional, as a
 * source may have none.
 */
const REQUIRED_FIELDS: readonly LibraryCardField[] = [
  "conclusion",
  "claim_level",
  "key_points",
  "summary",
  "use",
];
/** These sections describe the card and not its subject, so they are not indexed as text to search. */
const METADATA_FIELDS: readonly LibraryCardField[] = ["claim_level", "related", "sources"];

export interface LibraryCard {
  /** The authored text of each of the nine sections. Quotations of the source are left out. */
  texts: Record<LibraryCardField, string>;
  /** The source's own text, section by section. */
  source: DocumentSection[];
  /**
   * All authored sections that have text, including those that a person added, but without `METADATA_FIELDS`.
   */
  authored: DocumentSection[];
  /**
   * Every section in the file's order, with its share of `authored`. The source's text has `isSource` and no
   * body, as it is in `source`.
   */
  sections: (DocumentSection & { authoredText: string; isSource: boolean })[];
  claimLevel: string | undefined;
  missing: LibraryCardField[];
}

/** Puts the text above the first heading, if there is any, before the sections as one of them. */
export function sectionsWithIntro({
  intro,
  sections,
}: Pick<LibraryDocument, "intro" | "sections">): DocumentSection[] {
  return intro ? [{ heading: DEFAULT_HEADING, body: intro }, ...sections] : sections;
}

export function parseLibraryCard(document: LibraryDocument): LibraryCard {
  const sourceSection = document.section(SOURCE_TEXT_HEADING);
  const source = sectionsWithIntro(splitAtHeadings(3, sourceSection?.body ?? ""))
    .filter(({ body }) => body)
    .map(({ heading, body }) => ({ heading, body: unquoted(body) }));
  const sourceText = oneLine(source.map(({ body }) => body).join(" "));
  const isQuotation = (line: string): boolean =>
    line.startsWith(">") && sourceText.includes(oneLine(unquoted(line)));
  const withoutQuotations = (body = ""): string =>
    body
      .split("\n")
      .filter((line) => !isQuotation(line))
      .join("\n")
      .trim();

  const entries = CARD_FIELDS.map((field) => [
    field,
    withoutQuotations(document.section(CARD_SECTIONS[field])?.body),
  ]);
  const texts = Object.fromEntries(entries) as LibraryCard["texts"];
  const skipped = [SOURCE_TEXT_HEADING, ...METADATA_FIELDS.map((field) => CARD_SECTIONS[field])];
  const sections = sectionsWithIntro(document).map((section) => ({
    heading: section.heading,
    body: section === sourceSection ? "" : section.body,
    authoredText: skipped.some((heading) => hasHeading(section, heading))
      ? ""
      : withoutQuotations(section.body),
    isSource: section === sourceSection,
  }));
  const authored = sections.flatMap(({ heading, authoredText: body }) => (body ? { heading, body } : []));
  const stated = /\p{L}+/u.exec(texts.claim_level)?.[0].toLowerCase();
  const claimLevel = CLAIM_LEVELS.find((level) => level === stated);
  const missing = REQUIRED_FIELDS.filter((field) => !(field === "claim_level" ? claimLevel : texts[field]));
  return { texts, source, authored, sections, claimLevel, missing };
}

export function setCardTexts(document: LibraryDocument, texts: LibraryCardTexts): void {
  for (const field of CARD_FIELDS) {
    const body = texts[field];
    if (body !== undefined) document.setSection(CARD_SECTIONS[field], body, SOURCE_TEXT_HEADING);
  }
}

const hashOfAuthoredText = (document: LibraryDocument): string =>
  derivedId(8, JSON.stringify(parseLibraryCard(document).authored));

/** Recognises the same source text under another address. Undefined for a card without source text. */
export function hashOfSourceText({ source }: LibraryCard): string | undefined {
  return source.length > 0 ? derivedId(16, ...source.map(({ body }) => body)) : undefined;
}

export function markWrittenByModel(document: LibraryDocument, model: string): void {
  document.setFields({ written_by: model, written_hash: hashOfAuthoredText(document), outdated: undefined });
}

/**
 * True if a model wrote the authored text and nobody has changed it since. Only then may a model overwrite
 * it.
 */
export const isOnlyByModel = (document: LibraryDocument): boolean =>
  document.field("written_hash") === hashOfAuthoredText(document);

/** True if the card's source has changed since its authored text was written. */
export const isOutdated = (document: LibraryDocument): boolean =>
  document.field("outdated").toLowerCase() === "true";

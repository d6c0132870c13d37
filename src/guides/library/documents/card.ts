// The format of a library card: nine sections about one source, followed by the source's own text. Text that
// a person, an agent or a model wrote about the source is called authored text, as opposed to quotations of
// the source.
import { derivedId } from "../../../core/hash.ts";
import { oneLine } from "../../../core/text/text.ts";
import { hasHeading, type Page, type Section, splitAt, unquoted } from "./document.ts";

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

export const SOURCE_TEXT = "Source text";
/** The heading given to text that has none. */
export const UNNAMED = "Text";
export const CLAIM_LEVELS = ["attested", "scholarship", "inference"] as const;

export type CardField = keyof typeof CARD_SECTIONS;
export type CardWords = Partial<Record<CardField, string>>;

export const CARD_FIELDS = Object.keys(CARD_SECTIONS) as CardField[];

/**
 * The sections that a complete card has. Surprises, misleading terms and related cards are optional, as a
 * source may have none.
 */
const REQUIRED: readonly CardField[] = ["conclusion", "claim_level", "key_points", "summary", "use"];
/** These sections describe the card and not its subject, so they are not indexed as text to search. */
const APPARATUS: readonly CardField[] = ["claim_level", "related", "sources"];

export interface Card {
  /** The authored text of each of the nine sections. Quotations of the source are left out. */
  words: Record<CardField, string>;
  /** The source's own text, section by section. */
  source: Section[];
  /**
   * All authored sections that have text, including those that a person added, but without `METADATA_FIELDS`.
   */
  written: Section[];
  claimLevel: string | undefined;
  missing: CardField[];
}

export function cardOf(page: Page): Card {
  const { intro, sections } = splitAt(3, page.section(SOURCE_TEXT)?.body ?? "");
  const source = [{ heading: UNNAMED, body: intro }, ...sections]
    .filter(({ body }) => body)
    .map(({ heading, body }) => ({ heading, body: unquoted(body) }));
  const sourceText = oneLine(source.map(({ body }) => body).join(" "));
  const isExtract = (line: string): boolean =>
    line.startsWith(">") && sourceText.includes(oneLine(unquoted(line)));
  const own = (body = ""): string =>
    body
      .split("\n")
      .filter((line) => !isExtract(line))
      .join("\n")
      .trim();

  const entries = CARD_FIELDS.map((field) => [field, own(page.section(CARD_SECTIONS[field])?.body)]);
  const words = Object.fromEntries(entries) as Card["words"];
  const skipped = [SOURCE_TEXT, ...APPARATUS.map((field) => CARD_SECTIONS[field])];
  const written = [{ heading: UNNAMED, body: page.intro }, ...page.sections]
    .filter((section) => !skipped.some((heading) => hasHeading(section, heading)))
    .map(({ heading, body }) => ({ heading, body: own(body) }))
    .filter(({ body }) => body);
  const stated = /\p{L}+/u.exec(words.claim_level)?.[0].toLowerCase();
  const claimLevel = CLAIM_LEVELS.find((level) => level === stated);
  const missing = REQUIRED.filter((field) => !(field === "claim_level" ? claimLevel : words[field]));
  return { words, source, written, claimLevel, missing };
}

export function setWords(page: Page, words: CardWords): void {
  for (const field of CARD_FIELDS) {
    const body = words[field];
    if (body !== undefined) page.setSection(CARD_SECTIONS[field], body, SOURCE_TEXT);
  }
}

const hashOfWords = (page: Page): string => derivedId(8, JSON.stringify(cardOf(page).written));

/** Recognises the same source text under another address. Undefined for a card without source text. */
export function hashOfSourceText({ source }: Card): string | undefined {
  return source.length > 0 ? derivedId(16, ...source.map(({ body }) => body)) : undefined;
}

export function markAsByModel(page: Page, model: string): void {
  page.setFields({ written_by: model, written_hash: hashOfWords(page), outdated: undefined });
}

/**
 * True if a model wrote the authored text and nobody has changed it since. Only then may a model overwrite
 * it.
 */
export const isOnlyByModel = (page: Page): boolean => page.field("written_hash") === hashOfWords(page);

/** True if the card's source has changed since its authored text was written. */
export const isOutdated = (page: Page): boolean => page.field("outdated").toLowerCase() === "true";

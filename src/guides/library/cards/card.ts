// A card: nine sections about one source, and then the source's own text.
import { derivedId } from "../../../core/hash.ts";
import { oneLine } from "../../../core/text/text.ts";
import { hasHeading, type Page, type Section, splitAt, unquoted } from "../pages/page.ts";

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
/** The name of text that has no heading. */
export const UNNAMED = "Text";
export const CLAIM_LEVELS = ["attested", "scholarship", "inference"] as const;

export type CardField = keyof typeof CARD_SECTIONS;
export type CardWords = Partial<Record<CardField, string>>;

export const CARD_FIELDS = Object.keys(CARD_SECTIONS) as CardField[];

/** A source need have no surprises, misleading terms or relatives. */
const REQUIRED: readonly CardField[] = ["conclusion", "claim_level", "key_points", "summary", "use"];
/** They are about the card, and are no evidence. */
const APPARATUS: readonly CardField[] = ["claim_level", "related", "sources"];

export interface Card {
  /** What a person, an agent or a model has written. Quotations of the source do not count. */
  words: Record<CardField, string>;
  source: Section[];
  /** The words, and whatever other sections the file has. */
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

/** The same for one text under any name. Undefined for a card that has no source. */
export function hashOfSourceText({ source }: Card): string | undefined {
  return source.length > 0 ? derivedId(16, ...source.map(({ body }) => body)) : undefined;
}

export function markAsByModel(page: Page, model: string): void {
  page.setFields({ written_by: model, written_hash: hashOfWords(page), outdated: undefined });
}

/** A model's words can be made again, until somebody has changed one of them. */
export const isOnlyByModel = (page: Page): boolean => page.field("written_hash") === hashOfWords(page);

/** Its source has changed since its words were written. */
export const isOutdated = (page: Page): boolean => page.field("outdated").toLowerCase() === "true";

import { derivedId } from "../../core/hash.ts";
import type { Remainder } from "../extraction/context-lines.ts";
import type { Extraction } from "../extraction/extract.ts";
import { DIGEST_HEX_DIGITS, FINDING_CHARS_MAX, FINDINGS_SHOWN_MAX } from "../limits.ts";
import { type Category, type Finding, RANK } from "../lines/finding.ts";
import { saysLittle } from "../lines/message-wording.ts";
import { withoutFigures } from "../normalisation/counts.ts";
import { normalise } from "../normalisation/normalise.ts";

/** What a signature holds beyond the errors that it spells out. An excerpt carries it as notes. */
export interface Notes {
  /** The count and the digest of further errors. */
  more?: string;
  /** The remainder, normalised. An excerpt needs this note only if it cannot show the lines. */
  beside?: string;
  /** The program, where the errors say too little. */
  from?: string;
}

export interface Identity {
  category: Category;
  signature: string;
  /** The findings that the signature spells out, in the order of the output. */
  shown: Finding[];
  /** The lines that make up its remainder. */
  besideAt: number[];
  notes: Notes;
}

/** Each error once, by its normalised text. */
export function distinctErrors(findings: Finding[]): Map<string, Finding> {
  const byText = new Map<string, Finding>();
  for (const finding of findings) {
    const text = textOf(finding);
    if (!byText.has(text)) byText.set(text, finding);
  }
  return byText;
}

/** Errors form a set: their order and their repeats vary from run to run. */
export function identify({ findings, remainder }: Extraction, available: Notes): Identity {
  const byText = distinctErrors(findings);
  const texts = [...byText.keys()].sort();
  const spelled = texts.slice(0, FINDINGS_SHOWN_MAX);
  const rest = texts.slice(FINDINGS_SHOWN_MAX);
  const shown = spelled.flatMap((text) => byText.get(text) ?? []);

  const more = rest.length > 0 ? `${rest.length} more ${digest(rest.join("\n"))}` : available.more;
  const beside = available.beside ?? (remainder && textOfRemainder(remainder));
  const isUnexplained = shown.every(isAnonymous) && !remainder?.explains;
  const needsProgram = !more && (isUnexplained || isLoneWarning(shown));
  const from = needsProgram ? available.from : undefined;
  const closing = [more && `and ${more}`, beside && `beside ${beside}`, from && `from ${from}`];
  return {
    category: shown[0]?.category ?? "exit",
    signature: [...spelled, ...closing].filter(Boolean).join("\n"),
    shown: shown.sort((a, b) => a.start - b.start),
    besideAt: remainder?.evidence ?? [],
    notes: { more, beside, from },
  };
}

export function fingerprintOf({ category, signature }: Pick<Identity, "category" | "signature">): string {
  return digest(`${category}\0${signature}`);
}

/** Bounds a text, and still tells it from every other. */
export function abridge(text: string): string {
  if (text.length <= FINDING_CHARS_MAX) return text;
  return `${text.slice(0, FINDING_CHARS_MAX - DIGEST_HEX_DIGITS - 1).toWellFormed()}…${digest(text)}`;
}

/** What a colon leads on to is the same on its line as on the next. */
export function textOf({ subject, message, details }: Finding): string {
  const parts = [message, ...details].map(normalise).filter(Boolean).join(" | ").replaceAll(": | ", ": ");
  return abridge(subject ? `${normalise(subject)}: ${parts}` : parts);
}

/** Its lines form a set too, since two streams may interleave in any way. */
export function textOfRemainder({ lines }: Remainder): string {
  const distinct = new Set(lines.map(withoutFigures));
  return abridge([...distinct].sort().join(" | "));
}

function isAnonymous({ category, subject, message, details }: Finding): boolean {
  return category === "exit" || (!subject && saysLittle([message, ...details].join(" ")));
}

/** A program that fails in silence may have warned of anything before. */
function isLoneWarning([first, ...others]: Finding[]): boolean {
  return first?.rank === RANK.warning && others.length === 0;
}

function digest(text: string): string {
  return derivedId(DIGEST_HEX_DIGITS, text);
}

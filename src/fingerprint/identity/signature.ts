// Builds the signature from the normalised errors, and hashes it into the fingerprint.

import { derivedId } from "../../core/hash.ts";
import type { ContextLines } from "../extraction/context-lines.ts";
import type { Extraction } from "../extraction/extract.ts";
import { DIGEST_HEX_DIGITS, FINDING_CHARS_MAX, FINDINGS_SHOWN_MAX } from "../limits.ts";
import { type ErrorFinding, type FailureCategory, RANK } from "../lines/finding.ts";
import { saysLittle } from "../lines/message-wording.ts";
import { normaliseContextLine } from "../normalisation/counts.ts";
import { normalise } from "../normalisation/normalise.ts";

/**
 * What a signature holds besides the errors that it spells out. The field names are stored in excerpts, as in
 * `[waysign: more: …]`, so they must not change.
 */
export interface SignatureNotes {
  /** The number and the digest of the errors that are not spelled out. */
  more?: string;
  /** The context lines, normalised. An excerpt needs this note only if it has no room for the lines. */
  beside?: string;
  /** The program and its operands, if the errors say too little. */
  from?: string;
}

/** A signature, with the parts of the output that it was made from. */
export interface FailureIdentity {
  category: FailureCategory;
  signature: string;
  /** The findings that the signature spells out, in the order of the output. */
  shown: ErrorFinding[];
  /** The indexes of the context lines. */
  contextAt: number[];
  notes: SignatureNotes;
}

/** The findings without repeats, keyed by their normalised text. */
export function distinctErrors(findings: ErrorFinding[]): Map<string, ErrorFinding> {
  const byText = new Map<string, ErrorFinding>();
  for (const finding of findings) {
    const text = signatureTextOf(finding);
    if (!byText.has(text)) byText.set(text, finding);
  }
  return byText;
}

/**
 * Builds the signature. The errors are sorted and repeats dropped, because both vary from run to run.
 * `available` are the notes of an excerpt that is being read again, or the command of a fresh result.
 */
export function identify({ findings, contextLines }: Extraction, available: SignatureNotes): FailureIdentity {
  const byText = distinctErrors(findings);
  const texts = [...byText.keys()].sort();
  const spelled = texts.slice(0, FINDINGS_SHOWN_MAX);
  const rest = texts.slice(FINDINGS_SHOWN_MAX);
  const shown = spelled.flatMap((text) => byText.get(text) ?? []);

  const more = rest.length > 0 ? `${rest.length} more ${digest(rest.join("\n"))}` : available.more;
  const beside = available.beside ?? (contextLines && signatureTextOfContext(contextLines));
  const isUnexplained = shown.every(couldBeAnyProgram) && !contextLines?.explains;
  const needsProgram = !more && (isUnexplained || isLoneWarning(shown));
  const from = needsProgram ? available.from : undefined;
  const closing = [more && `and ${more}`, beside && `beside ${beside}`, from && `from ${from}`];
  return {
    category: shown[0]?.category ?? "exit",
    signature: [...spelled, ...closing].filter(Boolean).join("\n"),
    shown: shown.sort((a, b) => a.start - b.start),
    contextAt: contextLines?.evidence ?? [],
    notes: { more, beside, from },
  };
}

export function fingerprintOf({
  category,
  signature,
}: Pick<FailureIdentity, "category" | "signature">): string {
  return digest(`${category}\0${signature}`);
}

/** Cuts a long text and appends a digest of all of it, so that different texts stay different. */
export function abridge(text: string): string {
  if (text.length <= FINDING_CHARS_MAX) return text;
  return `${text.slice(0, FINDING_CHARS_MAX - DIGEST_HEX_DIGITS - 1).toWellFormed()}…${digest(text)}`;
}

/**
 * One error as a line of a signature. Text after a colon gives the same result on that line as on the next.
 */
export function signatureTextOf({ subject, message, details }: ErrorFinding): string {
  const parts = [message, ...details].map(normalise).filter(Boolean).join(" | ").replaceAll(": | ", ": ");
  return abridge(subject ? `${normalise(subject)}: ${parts}` : parts);
}

/** The context lines as a sorted set, because stdout and stderr may interleave in any order. */
export function signatureTextOfContext({ lines }: ContextLines): string {
  const distinct = new Set(lines.map(normaliseContextLine));
  return abridge([...distinct].sort().join(" | "));
}

/** Whether the error has no subject and says little, as "Permission denied" does. */
function couldBeAnyProgram({ category, subject, message, details }: ErrorFinding): boolean {
  return category === "exit" || (!subject && saysLittle([message, ...details].join(" ")));
}

/** A single warning may be unrelated to why a program failed silently, so the command has to count too. */
function isLoneWarning([first, ...others]: ErrorFinding[]): boolean {
  return first?.rank === RANK.warning && others.length === 0;
}

function digest(text: string): string {
  return derivedId(DIGEST_HEX_DIGITS, text);
}

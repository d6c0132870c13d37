// Chooses the excerpt, which is the part of the output that is stored. Newer rules fingerprint a stored
// failure again from it, so it has to give the same signature as the whole output.

import { clean } from "../cleaning/clean.ts";
import { GAP } from "../collection/error-words.ts";
import { extract } from "../extraction/extract.ts";
import { EXCERPT_BLOCK_LINES, EXCERPT_CHARS_MAX } from "../limits.ts";
import type { ErrorFinding } from "../lines/finding.ts";
import { OutputLines, range } from "../lines/output-lines.ts";
import { type FailureIdentity, identify, type SignatureNotes } from "./signature.ts";

/**
 * A closing line such as `[waysign: from: deploy.sh]`, for a part of the signature that the lines cannot
 * show.
 */
const NOTE = /^\[waysign: (more|beside|from): (.*)\]$/;

/** Separates an excerpt's closing notes from its lines. Fresh output has no notes. */
export function splitNotes(text: string): { output: OutputLines; notes: SignatureNotes } {
  const lines = text.split("\n");
  const notes: SignatureNotes = {};
  while (lines.at(-1) === "") lines.pop();
  for (let note = NOTE.exec(lines.at(-1) ?? ""); note; note = NOTE.exec(lines.at(-1) ?? "")) {
    notes[note[1] as keyof SignatureNotes] = note[2];
    lines.pop();
  }
  return { output: new OutputLines(lines), notes };
}

/**
 * Tries selections of lines from the most readable to the barest, and returns the first that fits and gives
 * the same signature. If none does, it returns the errors' lines, cut to fit.
 */
export function excerptOf(output: OutputLines, identity: FailureIdentity): string {
  const { shown, contextAt, notes } = identity;
  const blocks = shown.flatMap(blockOf);
  const evidence = shown.flatMap((finding) => finding.evidence);
  // Newer rules can re-read context lines but not their note, so the selections without that note come first.
  const withoutContextNote = { ...notes, beside: undefined };
  const candidates = [
    () => withNotes(select(output, [...blocks, ...contextAt]), withoutContextNote),
    () => withNotes(select(output, [...evidence, ...contextAt]), withoutContextNote),
    () => withNotes(select(output, [...evidence, ...contextAt], GAP), withoutContextNote),
    () => withNotes(output.lines.join("\n").trimEnd(), withoutContextNote),
    () => withNotes(select(output, blocks), notes),
    () => withNotes(select(output, evidence, GAP), notes),
  ];
  for (const candidate of candidates) {
    const excerpt = candidate();
    if (excerpt.length <= EXCERPT_CHARS_MAX && signatureOf(excerpt) === identity.signature) return excerpt;
  }
  const room = EXCERPT_CHARS_MAX - withNotes(" ", notes).length;
  return withNotes(select(output, evidence).slice(0, room).toWellFormed(), notes);
}

function withNotes(text: string, notes: SignatureNotes): string {
  const trailer = Object.entries(notes).flatMap(([name, value]) =>
    value ? `[waysign: ${name}: ${value}]` : [],
  );
  return [text, ...trailer].filter(Boolean).join("\n");
}

function signatureOf(excerpt: string): string {
  const { output, notes } = splitNotes(clean(excerpt));
  return identify(extract(output), notes).signature;
}

function blockOf({ start, end, evidence }: ErrorFinding): number[] {
  return [...range(start, Math.min(end, start + EXCERPT_BLOCK_LINES)), ...evidence];
}

/**
 * The wanted lines in order. `gap` goes between lines that were not adjacent, so that they do not read as one
 * error.
 */
function select(output: OutputLines, wanted: number[], gap?: string): string {
  const chosen = new Set(wanted);
  const indexes = [...chosen].sort((a, b) => a - b);
  const lines = indexes.flatMap((index) =>
    gap && !chosen.has(index + 1) ? [output.at(index), gap] : output.at(index),
  );
  return lines.join("\n").trimEnd();
}

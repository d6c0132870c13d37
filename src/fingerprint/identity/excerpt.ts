import { clean } from "../cleaning/clean.ts";
import { GAP } from "../collection/error-words.ts";
import { extract } from "../extraction/extract.ts";
import { EXCERPT_BLOCK_LINES, EXCERPT_CHARS_MAX } from "../limits.ts";
import type { Finding } from "../lines/finding.ts";
import { OutputLines, range } from "../lines/output-lines.ts";
import { type Identity, identify, type Notes } from "./signature.ts";

const NOTE = /^\[waysign: (more|beside|from): (.*)\]$/;

/** Separates the notes of an excerpt from its lines. Fresh output has none. */
export function readNotes(text: string): { page: OutputLines; notes: Notes } {
  const lines = text.split("\n");
  const notes: Notes = {};
  while (lines.at(-1) === "") lines.pop();
  for (let note = NOTE.exec(lines.at(-1) ?? ""); note; note = NOTE.exec(lines.at(-1) ?? "")) {
    notes[note[1] as keyof Notes] = note[2];
    lines.pop();
  }
  return { page: new OutputLines(lines), notes };
}

/** The most readable selection of lines that fits, and from which the same signature is read again. */
export function excerptOf(output: OutputLines, identity: Identity): string {
  const { shown, besideAt, notes } = identity;
  const blocks = shown.flatMap(blockOf);
  const evidence = shown.flatMap((finding) => finding.evidence);
  // Later rules can read the lines of a remainder again, so its note is the last resort.
  const withoutBeside = { ...notes, beside: undefined };
  const candidates = [
    () => withNotes(select(output, [...blocks, ...besideAt]), withoutBeside),
    () => withNotes(select(output, [...evidence, ...besideAt]), withoutBeside),
    () => withNotes(select(output, [...evidence, ...besideAt], GAP), withoutBeside),
    () => withNotes(output.lines.join("\n").trimEnd(), withoutBeside),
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

function withNotes(text: string, notes: Notes): string {
  const trailer = Object.entries(notes).flatMap(([name, value]) =>
    value ? `[waysign: ${name}: ${value}]` : [],
  );
  return [text, ...trailer].filter(Boolean).join("\n");
}

function signatureOf(excerpt: string): string {
  const { page: output, notes } = readNotes(clean(excerpt));
  return identify(extract(output), notes).signature;
}

function blockOf({ start, end, evidence }: Finding): number[] {
  return [...range(start, Math.min(end, start + EXCERPT_BLOCK_LINES)), ...evidence];
}

/** A `gap` keeps apart lines that were not neighbours, and would be read as one error if they were. */
function select(output: OutputLines, wanted: number[], gap?: string): string {
  const chosen = new Set(wanted);
  const indexes = [...chosen].sort((a, b) => a - b);
  const lines = indexes.flatMap((index) =>
    gap && !chosen.has(index + 1) ? [output.at(index), gap] : output.at(index),
  );
  return lines.join("\n").trimEnd();
}

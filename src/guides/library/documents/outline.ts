// Takes the indexed parts out of a section's text for its outline, and puts them back for a reader.
import type { OutlineSection } from "../../../knowledge/library/types.ts";
import { splitIntoParts } from "./sentences.ts";

export interface WholeText {
  text: string;
  /** The indexed parts in it, each with the offset at which it begins. */
  parts: { name: string; at: number }[];
}

/** What lies before, between and after the parts. If one is not in `text` word for word, all of `text`. */
export function textAround(text: string, parts: readonly { text: string }[]): OutlineSection["text"] {
  const around: string[] = [];
  let end = 0;
  for (const part of parts) {
    const start = text.indexOf(part.text, end);
    if (start < 0) return text;
    around.push(text.slice(end, start));
    end = start + part.text.length;
  }
  return parts.length > 0 ? [...around, text.slice(end)] : text;
}

/**
 * A section's text as its file has it, given its parts' texts by their names. It comes in one piece, unless
 * it is longer than `charsMax`.
 */
export function wholeText(
  { text, parts }: OutlineSection,
  texts: ReadonlyMap<string, string>,
  charsMax: number,
): WholeText[] {
  if (typeof text === "string") {
    const starts = parts.map((name) => ({ name, at: 0 }));
    return splitIntoParts(text, charsMax).map((one, index) => ({
      text: one,
      parts: index === 0 ? starts : [],
    }));
  }
  let piece: WholeText = { text: text[0] ?? "", parts: [] };
  const pieces = [piece];
  for (const [index, name] of parts.entries()) {
    const next = (texts.get(name) ?? "") + (text[index + 1] ?? "");
    if (piece.parts.length > 0 && piece.text.length + next.length > charsMax) {
      piece = { text: "", parts: [] };
      pieces.push(piece);
    }
    piece.parts.push({ name, at: piece.text.length });
    piece.text += next;
  }
  return pieces;
}

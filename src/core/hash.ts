import { sha256 } from "./sha256.ts";

/** The same is often asked for twice in a row. */
let last: { text: string; hash: string } | undefined;

/** An id that any machine derives alike from the same parts, without asking another. */
export function derivedId(digits: number, ...parts: string[]): string {
  const text = parts.join("\0");
  if (last?.text !== text) last = { text, hash: sha256(text) };
  return last.hash.slice(0, digits);
}

import { createHash } from "node:crypto";

/** An id that any machine derives alike from the same parts, without asking another. */
export function derivedId(digits: number, ...parts: string[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, digits);
}

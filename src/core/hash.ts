import { hash } from "node:crypto";

/** An id that every machine derives alike from the same parts, without asking another: the start of their SHA-256. */
export function derivedId(digits: number, ...parts: string[]): string {
  return hash("sha256", parts.join("\0")).slice(0, digits);
}

export const DIGEST_DIGITS = 16;

/** A short hash of the values that a person is shown, by which a decision can tell that they have changed. */
export const digestOf = (...values: unknown[]): string => derivedId(DIGEST_DIGITS, JSON.stringify(values));

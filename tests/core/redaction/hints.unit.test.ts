import fc from "fast-check";
import { expect, test } from "vitest";
import { hintsIn } from "../../../src/core/redaction/hints.ts";
import { SEEDED } from "../../fingerprint/support.ts";

// "a" and "!" share their low five bits, and so a hash.
const textOf = (letters, minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(...letters), minLength, maxLength });

test("a hint is found exactly if the text has it, in a short text and a long one", () => {
  const text = fc.oneof(textOf("abAB!É ", 0, 40), textOf("abAB!É ", 101, 200));
  const property = fc.property(textOf("ab!é", 1, 5), text, (hint, searched) => {
    expect(hintsIn(searched)(hint)).toBe(searched.toLowerCase().includes(hint));
  });
  fc.assert(property, { ...SEEDED, numRuns: 500 });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { hintSearch } from "../../../src/core/redaction/hints.ts";
import { SEEDED } from "../../fingerprint/support.ts";

// "a" and "!" share their low five bits, and so a hash.
const textOf = (letters, minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(...letters), minLength, maxLength });

test("it finds exactly the rules of which the text has a hint, in their order", () => {
  const rules = fc.array(fc.record({ hints: fc.array(textOf("ab!é", 1, 5), { maxLength: 3 }) }));
  fc.assert(
    fc.property(rules, textOf("abAB!É ", 0, 40), (all, text) => {
      const hinted = all.filter(({ hints }) => hints.some((hint) => text.toLowerCase().includes(hint)));
      expect(hintSearch(all)(text)).toEqual(hinted);
    }),
    { ...SEEDED, numRuns: 500 },
  );
});

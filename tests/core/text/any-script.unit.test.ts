import fc from "fast-check";
import { expect, test } from "vitest";
import { anyScript } from "../../../src/core/text/any-script.ts";

test.each(["L", "Ll", "Lu", "N", "M", "sc=Han", "sc=Hiragana", "sc=Katakana", "Sc"])(
  "the class %s finds the same in ASCII as in any other text",
  (name) => {
    const source = String.raw`[\p{${name}}_]+`;
    const patternFor = anyScript(source, "gu");
    const texts = fc.oneof(
      fc.string({ unit: "binary-ascii", size: "medium" }),
      fc.string({ unit: "grapheme" }),
    );
    fc.assert(
      fc.property(texts, (text) => {
        expect(text.match(patternFor(text))).toEqual(text.match(new RegExp(source, "gu")));
      }),
    );
  },
);

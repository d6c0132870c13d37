import fc from "fast-check";
import { expect, test } from "vitest";
import { fetchEnough } from "../../../src/core/search/enough.ts";
import {
  correctedQueries,
  correctionsOf,
  describeTypos,
  oneSlipFrom,
  wordsPresentIn,
} from "../../../src/core/search/typos.ts";

const KNOWN = wordsPresentIn([
  "Cannot find module 'left-pad'",
  "TS2307 in the model, and ошибка",
  "fetchUserProfile hen",
]);
const corrected = (query) => correctedQueries(query, correctionsOf(query, KNOWN)).map(({ text }) => text);

test("any one slip in a word leads back to it", () => {
  const letter = fc.constantFrom(..."abcdefghijklmnopqrstuvwxyz");
  fc.assert(
    fc.property(
      fc.string({ unit: letter, minLength: 3, maxLength: 15 }),
      fc.nat(),
      letter,
      (word, n, other) => {
        const at = n % word.length;
        const [before, here, after] = [word.slice(0, at), word[at], word.slice(at + 1)];
        const slips = [after, other + after, other + here + after, after.slice(0, 1) + here + after.slice(1)];
        for (const typed of slips.map((rest) => before + rest))
          if (typed !== word) expect(oneSlipFrom(typed)).toContain(word);
      },
    ),
  );
});

test.each([
  ["cannot find modle", ["cannot find module", "cannot find model"]],
  ["left-pda", ["left-pad"]],
  ["leftpad", ["left-pad"]],
  ["fetchUsrProfile", ["fetchuserprofile"]],
  ["cannotfind", ["cannot find"]],
  ["find mod ule", ["find module"]],
  ["m0dule", ["module"]],
  ["ST2307", ["ts2307"]],
  ["ошбика", ["ошибка"]],
  ["TS2304", []],
  ["TS2370", []],
  ["model", []],
  ["then", []],
  ["modle of three other strange things", []],
])("%s is read as %j", (query, readings) => {
  expect(corrected(query)).toEqual(readings);
});

test("a reason names each correction once", () => {
  const [{ typos }] = correctedQueries("fidn mod ule", correctionsOf("fidn mod ule", KNOWN));
  expect(describeTypos([...typos, ...typos])).toBe(
    ' "fidn" was read as "find". "mod ule" was read as "module".',
  );
});

test("a filter is applied to a longer list until enough pass, or there is no more", async () => {
  const fetch = async (limit) => Array.from({ length: Math.min(limit, 100) }, (_, index) => index);
  const passing = (wanted, limitMax) => fetchEnough(fetch, (n) => n % 30 === 29, { wanted, limitMax });
  expect([await passing(2, 1000), await passing(9, 1000), await passing(9, 40)]).toEqual([
    [29, 59],
    [29, 59, 89],
    [29],
  ]);
});

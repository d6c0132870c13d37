import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { failureOf, fingerprintOf, SEEDED } from "./support.ts";

const statement = fc.stringMatching(/^[bkz][aou][klmz] = [1-9]$/);

test("of a listing below a place, only the line at that place counts", () => {
  const reportOf = (line: number, [above, below]: string[], fault: string) =>
    [
      "error: the call is risky",
      `Location: a.py:${line}`,
      "Severity: Medium",
      `${line - 1}  ${above}`,
      `${line}  ${fault}`,
      `${line + 1}  ${below}`,
    ].join("\n");
  const property = fc.property(
    fc.integer({ min: 2, max: 999 }),
    fc.tuple(statement, statement),
    (line, around) => {
      const failure = failureOf(reportOf(line, around, "eval(a)"));
      expect(failure.signature).toBe(failureOf(reportOf(5, ["a = 1", "b = 2"], "eval(a)")).signature);
      expect(fingerprintOf(reportOf(line, around, "eval(b)"))).not.toBe(failure.fingerprint);
      expect(fingerprintOf(failure.excerpt)).toBe(failure.fingerprint);
    },
  );
  fc.assert(property, SEEDED);
});

describe.each(["</svg>", "end", "});", ""])("an error that marks the closing line %j", (closer) => {
  const reportOf = (first: string, second: string) =>
    `ZorkError: a.x: odd close\n  1 | ${first}\n  2 | ${second}\n> 3 | ${closer}\n    | ^`;

  test("takes the lines above it", () => {
    expect(fingerprintOf(reportOf("open a", "b"))).not.toBe(fingerprintOf(reportOf("open c", "b")));
  });

  test("leaves out their comments", () => {
    expect(fingerprintOf(reportOf("// old", "open a"))).toBe(fingerprintOf(reportOf("# new", "open a")));
  });
});

test("empty lines that a diff removes do not crowd out its other changes", () => {
  const diffOf = (name: string) =>
    `--- a.py\n+++ a.py\n@@ -1,99 +1 @@\n${"-\n".repeat(98)}-${name}=1\n+${name} = 1`;
  expect(fingerprintOf(diffOf("alpha"))).not.toBe(fingerprintOf(diffOf("omega")));
});

test("the excerpt of a diff keeps the heading by which its file is known", () => {
  const failure = failureOf("--- a.py\t(original)\n+++ a.py\t(reformatted)\n@@ -1 +1 @@\n-n=1\n+n = 1");
  expect(fingerprintOf(failure.excerpt)).toBe(failure.fingerprint);
});

test("a path that is cut from the left is relative to the checkout", () => {
  const inFolder = (cwd: string, path: string) =>
    fingerprintOf(`${path}/a.lua:4: invalid value 'n'`, { cwd });
  const whole = inFolder("/srv/shop", "/srv/shop");
  expect(inFolder("/srv/trees/feature-x", "...ees/feature-x")).toBe(whole);
  expect(inFolder("/srv/trees/feature-x", "...dor/feature-x")).not.toBe(whole);
});

test.each([
  "a.asm (§): error: odd word 'ldq'",
  "zork: a.asm [§]: error: odd word 'ldq'",
  "error: odd word 'ldq' at (stdin):§",
  "error: odd word 'ldq', lineno=§",
  "Parse Error: a.smt2:§.18: Symbol n is not declared.",
  "Error: (a.scm : §) unbound variable: n",
  'a.5c:§: No visible symbol "n"',
  "FAIL\nL: § | L039 | Expected one space",
  "✗ #§: Class name is odd",
  'ERROR "A.hs":§ - Type error',
  "a.abc:§:10: error: Chord not closed\n   § CDEF [CE\n          ^",
  "zmake[§]: don't know how to make a.txt",
  "Error: page:§\n  > §| p(a\n\nNo closing bracket\n    at f (node_modules/p/i.js:1:1)",
])("the number in %j is a position", (template) => {
  expect(fingerprintOf(template.replaceAll("§", "3"))).toBe(fingerprintOf(template.replaceAll("§", "115")));
});

test.each([
  "error: fetching a.zip (§): refused",
  "error: no column 'col§'",
  "error: expected [1,§] in the list",
  "error: cart.addItem(§) was refused",
  "error: cannot reach 10.0.0.1:§",
  "Error: status:§\n  > 7| get()\n    at f (node_modules/p/i.js:1:1)",
])("the number in %j tells failures apart", (template) => {
  expect(fingerprintOf(template.replace("§", "403"))).not.toBe(fingerprintOf(template.replace("§", "404")));
});

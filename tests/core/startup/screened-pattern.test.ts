import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { build } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { needOf } from "../../../.scripts/pattern-needs.mjs";
import { loadedPatterns, screenedPatterns } from "../../../.scripts/screened-patterns.mjs";
import { createRedactor } from "../../../src/core/redaction/redact.ts";
import { isMet, ScreenedPattern } from "../../../src/core/startup/screened-pattern.ts";
import { analyse } from "../../../src/fingerprint/analyse.ts";
import { SAMPLES } from "../../fingerprint/support.ts";

const screened = (source, flags) => new ScreenedPattern(source, flags, JSON.stringify(needOf(source, flags)));

const { pattern: sources } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { depthSize: "small" },
    fc.constantFrom(
      "a",
      "b",
      "B",
      "k",
      "s",
      "é",
      "É",
      "😀",
      ".",
      "\\d",
      "\\.",
      "[ab]",
      "[^a]",
      "[a-c]",
      "[]",
    ),
    tie("pattern").chain((inner) => fc.constantFrom(`(${inner})`, `(?:${inner})`)),
  ),
  element: fc.oneof(
    {
      weight: 6,
      arbitrary: fc
        .tuple(tie("atom"), fc.constantFrom("", "", "", "?", "+", "*", "{2}"))
        .map((parts) => parts.join("")),
    },
    fc.constantFrom("^", "$", "\\b", "(?=ab)", "(?!ab)", "(?<=a|b)", "(?<!B)"),
  ),
  branch: fc.array(tie("element"), { minLength: 1, maxLength: 3 }).map((elements) => elements.join("")),
  pattern: fc.array(tie("branch"), { minLength: 1, maxLength: 2 }).map((branches) => branches.join("|")),
}));
// The Kelvin sign and the long s have ASCII twins when case is ignored.
const texts = fc.string({ unit: fc.constantFrom(..."aAbBks\u212a\u017féÉ😀.1 \n"), maxLength: 6 });

test.each([
  ["test", (pattern, text) => [pattern.test(text), pattern.lastIndex, pattern.test(text)]],
  ["exec", (pattern, text) => pattern.exec(text)],
  ["match", (pattern, text) => text.match(pattern)],
  ["matchAll", (pattern, text) => pattern.flags.includes("g") && [...text.matchAll(pattern)]],
  ["replace", (pattern, text) => [text.replace(pattern, "<$&>"), text.replace(pattern, (all) => all + all)]],
  ["search", (pattern, text) => text.search(pattern)],
  ["split", (pattern, text) => [text.split(pattern), text.split(pattern, 0)]],
])("a screened pattern answers %s as the real one does", (_, use) => {
  const flags = fc.constantFrom("", "i", "g", "gi", "u", "iu", "m", "y");
  fc.assert(
    fc.property(sources, flags, texts, (source, chosen, text) => {
      expect(use(screened(source, chosen), text)).toEqual(use(new RegExp(source, chosen), text));
    }),
    { numRuns: 600 },
  );
});

test("it compiles nothing for a text that lacks its words, until it has been asked often", () => {
  const broken = new ScreenedPattern("denied(", "i", JSON.stringify(needOf("denied", "i")));
  expect(broken.test("all is well")).toBe(false);
  expect(() => broken.test("Access DENIED")).toThrow(SyntaxError);
  expect(() => Array.from({ length: 200 }, () => broken.test("all is well"))).toThrow(SyntaxError);
});

test("no pattern of the pipeline is screened off from a real line that it matches", async () => {
  const lines = [...new Set(SAMPLES.flatMap(({ output }) => output.split("\n")))];
  const patterns = [...(await loadedPatterns()).values()];
  expect(patterns.length).toBeGreaterThan(200);
  const missed = patterns.flatMap((pattern) => {
    const need = needOf(pattern.source, pattern.flags);
    return lines
      .filter(
        (line) => line.search(pattern) >= 0 && !isMet(need, pattern.ignoreCase ? line.toLowerCase() : line),
      )
      .map((line) => `${pattern}: ${line}`);
  });
  expect(missed).toEqual([]);
});

test("the pipeline as the hook has it makes the same of every sample", async () => {
  const contents = `export { analyse } from "./analyse.ts"; export { createRedactor } from "./redact.ts";`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: "src/fingerprint" },
    bundle: true,
    write: false,
    platform: "node",
    plugins: [await screenedPatterns()],
  });
  const load = compileFunction(outputFiles[0].text, ["module", "require"]);
  for (const sample of SAMPLES) {
    // Anew for each, as in a hook: a pattern that has been compiled screens no more.
    const hook = { exports: {} };
    load(hook, createRequire(import.meta.url));
    expect(hook.exports.analyse(sample, hook.exports.createRedactor())).toEqual(
      analyse(sample, createRedactor()),
    );
  }
});

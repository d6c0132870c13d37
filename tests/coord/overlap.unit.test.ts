import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { compileGlob, escapeGlob, globsOverlap } from "../../coord/reservations/overlap.ts";

const overlap = (first, second) => globsOverlap(compileGlob(first), compileGlob(second));

test.each([
  ["src/**", "**/*.ts", true],
  ["src/*/a.ts", "src/api/*.ts", true],
  ["*.test.*", "pay.*", true],
  ["**/a/**", "**/b/**", true],
  ["[!a-m]*", "[k-p]x", true],
  ["支付/?", "支付/🙂", true],
  ["**/*.ts", "**/*.md", false],
  ["src/api/**", "src/api-docs.md", false],
  ["src/*", "src/api/a.ts", false],
  ["[!a-m]*", "[c-k]x", false],
  ["app/\\[id\\]/**", "app/i/page.tsx", false],
])("%s and %s overlap: %s", (first, second, expected) => {
  expect([overlap(first, second), overlap(second, first)]).toEqual([expected, expected]);
});

test("two globs overlap exactly when picomatch finds a path that matches both", () => {
  const segment = fc.constantFrom("a", "b", "ab", "*", "a*", "*b", "?", "[ab]", "[^a]", "**");
  const glob = fc
    .array(segment, { minLength: 1, maxLength: 2 })
    .map((segments) => `${segments.join("/")}/end`);
  const names = ["a", "b", "ab", "c"];
  const folders = names.flatMap((one) => [`${one}/`, ...names.map((two) => `${one}/${two}/`)]);
  const paths = ["", ...folders].map((folder) => `${folder}end`);
  fc.assert(
    fc.property(glob, glob, (first, second) => {
      const [ours, theirs] = [picomatch(first), picomatch(second)];
      expect(overlap(first, second)).toBe(paths.some((path) => ours(path) && theirs(path)));
    }),
    { numRuns: 2000 },
  );
});

test("escaped paths overlap only when they are the same", () => {
  const path = fc.string({
    unit: fc.constantFrom("a", "*", "?", "[", "]", "\\", "-", "!", "/"),
    maxLength: 4,
  });
  fc.assert(
    fc.property(
      path,
      path,
      (first, second) => overlap(escapeGlob(first), escapeGlob(second)) === (first === second),
    ),
    { numRuns: 2000 },
  );
});

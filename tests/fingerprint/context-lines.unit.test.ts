import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CONTEXT_LINES_MAX, EXCERPT_CHARS_MAX } from "../../src/fingerprint/limits.ts";
import { failureOf, fingerprintOf, madeUp, SEEDED } from "./support.ts";

/** Words that no rule has heard of. */
const word = fc.stringMatching(/^[bkz][aou][klmz][aou][kz]$/);
const sentence = fc.array(word, { minLength: 2, maxLength: 4 }).map((words) => `Z${words.join(" ")}`);
const reportLine = fc
  .tuple(fc.constantFrom("", "  ", "    ", "* ", "\n"), sentence)
  .map((parts) => parts.join(""));

const VAGUE_ERRORS = [
  "error: the check was rejected",
  "FAIL: expected 'a' but got 'b'",
  "a.x:3: bad value",
  "AssertionError: 1 == 2\n    at same (node_modules/p/i.js:1:1)",
];

describe("beside an error that does not identify its failure", () => {
  const report = fc.record({
    error: fc.constantFrom(...VAGUE_ERRORS),
    lines: fc.array(reportLine, { minLength: 1, maxLength: 30, size: "max" }),
    errorAt: fc.nat(),
    changedAt: fc.nat(),
  });

  test("a change in any unknown line is another failure, which its excerpt gives again", () => {
    const property = fc.property(report, ({ error, lines, errorAt, changedAt }) => {
      const changed = lines.map((line, index) =>
        index === changedAt % lines.length ? `${line} omega` : line,
      );
      const outputOf = (around: string[]) =>
        around.toSpliced(errorAt % (lines.length + 1), 0, error).join("\n");
      const failure = failureOf(outputOf(lines));
      expect(fingerprintOf(outputOf(changed))).not.toBe(failure.fingerprint);
      expect(fingerprintOf(failure.excerpt)).toBe(failure.fingerprint);
    });
    fc.assert(property, SEEDED);
  });

  test.each([
    ["a source line with marks", "total = §\n        ^\n\nerror: the value was rejected"],
    ["the first frame in the project", "error: the value was rejected\n\n\n  from §.x:3"],
    ["an added line without a hunk", "error: the output differs\n\n+ §"],
    ["the last words after a survived error", "ERROR cannot find 'usage.json'\n\n\nThe § is stale"],
    ["the file that was being read", "Reading §.csv\nerror: bad magic number"],
    ["a warning that the error refers to", "warning: § is odd\n\n\nerror: strict mode forbids a warning"],
  ])("%s counts", (_, template) => {
    expect(fingerprintOf(template.replace("§", "alpha"))).not.toBe(
      fingerprintOf(template.replace("§", "omega")),
    );
  });

  test.each([
    ["an earlier step", "Zork is on\n==> check\n§"],
    ["a traced shell", "+ zork\n§\n+ exit 1"],
    ["an echoed command", "zork a b\n§\nmake: *** [Makefile:2: all] Error 1"],
    ["a warning with its details", "warning: zork is old\n  since May\n§"],
    ["passing tests", "[pass] sums\ncounts: OK\n..F.\n§"],
    ["measurements", "§\nduration_ms 53.8\n151.9 rows/s\nSeed: 4711"],
    ["a build's list of files", `${[..."abcdefgh"].map((name) => `CC ${name}.o\n`).join("")}§`],
  ])("%s does not count", (_, template) => {
    const error = "error: the check was rejected";
    expect(fingerprintOf(template.replace("§", error))).toBe(fingerprintOf(error));
  });

  test("the order of two streams and the number of tests do not count", () => {
    const error = "error: the check was rejected";
    expect(fingerprintOf(`Zork is on\nRan 2 tests\n${error}`)).toBe(
      fingerprintOf(`${error}\nRan 1 test\nZork is on`),
    );
  });

  test("lines that an excerpt has no room for count through its note", () => {
    const lines = Array.from({ length: CONTEXT_LINES_MAX }, (_, n) => `Z${madeUp(60, `${n}`, "klmz")} zork`);
    const failure = failureOf(["error: the check was rejected", ...lines].join("\n"));
    expect(failure.excerpt).toContain("[waysign: beside: ");
    expect(failure.excerpt.length).toBeLessThanOrEqual(EXCERPT_CHARS_MAX);
    expect(fingerprintOf(failure.excerpt)).toBe(failure.fingerprint);
  });

  test("a reason on another line makes the failure transient", () => {
    expect(failureOf("error: the upload was rejected\n\n\nZork: rate limit").transient).toBe(true);
  });
});

test.each([
  ["a compiler's diagnostic", "a.c:1:2: error: 'n' undeclared", true],
  [
    "an uncaught exception",
    "TypeError: a.map is not a function\n    at f (a.js:1:1)\n\nNode.js v20.1.0",
    true,
  ],
  ["a missing name", "error: cannot find 'zork'", true],
  ["an error that names its subject", "error: the key 'zork' is too long", false],
  ["an error that names only a file", "error: invalid manifest a.json", false],
])("unknown status messages above %s do not count", (_, error, ignoresLinesBelow) => {
  expect(fingerprintOf(`Shop on main\n${error}`)).toBe(fingerprintOf(error));
  expect(fingerprintOf(`${error}\n\nShop on main`) === fingerprintOf(error)).toBe(ignoresLinesBelow);
});

test.each([
  ["a position behind any name", "YAML:3:10: error: bad scalar", "YAML:15:2: error: bad scalar"],
  [
    "an echoed script with error words",
    "Zork is off",
    "> shop@1.0.0 check\n> zork --color=no\n\nZork is off",
  ],
  [
    "a level before every line",
    "ERROR: no zork\nERROR:   a\nERROR:   b",
    "x\n==> y\n\n\n\nERROR: no zork\nERROR:   a\nERROR:   b",
  ],
])("%s changes nothing", (_, one, other) => {
  expect(failureOf(other).signature).toBe(failureOf(one).signature);
});

import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyse } from "../../src/fingerprint/analyse.ts";
import { EXCERPT_CHARS_MAX, HEADLINE_CHARS_MAX } from "../../src/fingerprint/limits.ts";
import { failureOf, fingerprintOf, madeUp, redact, SAMPLES, SEEDED } from "./support.ts";

const typeErrors = (count: number) =>
  Array.from({ length: count }, (_, n) => `src/a.ts(${n},1): error TS2304: Cannot find name 'name${n}'.`);

describe("output of real tools", () => {
  const analysed = SAMPLES.map((sample) => ({ ...sample, failure: failureOf(sample.output, sample) }));
  const families = [...new Set(SAMPLES.map(({ family }) => family))];

  // No reader knows these tools, so the lines that a script prints around their errors count too.
  const split = [
    "shfmt 1",
    "cppunit 1",
    "clisp 1",
    "ledger 1",
    "unittest++ 1",
    "darcs 2",
    "z80asm 1",
    "abcm2ps 1",
  ];

  test.each(families)("%s has one fingerprint, which no other family has", (family) => {
    const members = analysed.filter((sample) => sample.family === family);
    const fingerprints = new Set(members.map(({ failure }) => failure.fingerprint));
    expect(analysed.filter(({ failure }) => fingerprints.has(failure.fingerprint))).toEqual(members);
    expect(fingerprints.size > 1).toBe(split.includes(family));
    for (const { failure, key } of members) {
      expect(failure.headline.replace(/[‘’`]/g, "'")).toContain(key.replace(/[‘’`]/g, "'"));
      expect(fingerprintOf(failure.excerpt)).toBe(failure.fingerprint);
    }
  });

  test("noise around it and a runner's prefix keep the fingerprint", () => {
    const noise = fc.array(
      fc.constantFrom(
        "INFO imported 12 rows, errors=0",
        "Downloading error-stack-parser",
        "==> step 2 starting in /srv/ci/build-7",
        "(node:12) DeprecationWarning: x is deprecated",
        "make[1]: Leaving directory '/srv/shop'",
      ),
    );
    const prefix = fc.constantFrom("", "web-1  | ", "2025-03-01T10:00:00.1234567Z ", "#7 1.234 ", "\x1b[0m");
    const property = fc.property(fc.constantFrom(...analysed), noise, prefix, (sample, before, label) => {
      const lines = [
        ...before,
        ...sample.output.trimEnd().split("\n"),
        "make: *** [Makefile:3: all] Error 1",
      ];
      const output = lines.map((line) => label + line).join("\r\n");
      expect(failureOf(output, { ...sample, output }).signature).toBe(sample.failure.signature);
    });
    fc.assert(property, { ...SEEDED, numRuns: 600 });
  });
});

describe("a failure", () => {
  test("has its parts", () => {
    const failure = failureOf("src/a.ts(3,7): error TS2304: Cannot find name 'x'.\n", { command: "npx tsc" });
    expect(failure).toMatchObject({
      category: "diagnostic",
      tool: "tsc",
      code: "TS2304",
      headline: "a.ts: TS2304: Cannot find name 'x'.",
      transient: false,
    });
    const digest = createHash("sha256").update(`diagnostic\0${failure.signature}`).digest("hex");
    expect(failure.fingerprint).toBe(digest.slice(0, 12));
  });

  test.each([
    ["Error: 429 Too Many Requests", true],
    ["Error: connect ETIMEDOUT 10.0.0.1:443", true],
    ["a.ts(1,1): error TS2304: Cannot find name 'timeout'.", false],
    ["error: unknown option --timeout", false],
    ["Error: 404 Not Found", false],
  ])("%s is transient: %s", (output, transient) => {
    expect(failureOf(output).transient).toBe(transient);
  });

  test("holds no secret of its output or its command, and no home folder of the command's machine", () => {
    const secret = madeUp(12);
    const result = { command: `mysql -p${secret} password=${secret}`, home: "/nfs/someone" };
    const failures = [
      failureOf(`error: password=${secret} in /nfs/someone/a`, result),
      failureOf("", result),
    ];
    expect(JSON.stringify(failures)).not.toMatch(new RegExp(`${secret}|someone`));
  });

  test("is found under 100,000 lines", () => {
    const noise = Array.from({ length: 100_000 }, (_, n) => `GEN build/error_table_${n}.inc`).join("\n");
    const error = "src/a.c:1:2: error: 'x' undeclared";
    expect(fingerprintOf(`${noise}\n${error}\n${noise}`)).toBe(fingerprintOf(error));
  });

  test("is the same when a host has cut frames from its middle", () => {
    const frames = '  File "/srv/shop/a.py", line 3, in load\n    step()\n'.repeat(3);
    const traceback = (middle: string) =>
      `Traceback (most recent call last):\n${frames}${middle}${frames}KeyError: 'x'`;
    expect(fingerprintOf(traceback("\n... [4120 characters truncated] ...\n\n"))).toBe(
      fingerprintOf(traceback("")),
    );
  });
});

describe("several errors", () => {
  test("are one failure in any order, also beyond those that are spelled out", () => {
    const errors = typeErrors(40);
    const property = fc.property(fc.shuffledSubarray(errors, { minLength: errors.length }), (shuffled) => {
      expect(fingerprintOf(shuffled.join("\n"))).toBe(fingerprintOf(errors.join("\n")));
    });
    fc.assert(property, { ...SEEDED, numRuns: 20 });
  });

  test("all count, and their excerpt gives the same fingerprint", () => {
    const failure = failureOf(typeErrors(200).join("\n"));
    expect(
      fingerprintOf(typeErrors(200).with(199, "src/z.ts(1,1): error TS1005: ';' expected.").join("\n")),
    ).not.toBe(failure.fingerprint);
    expect(fingerprintOf(failure.excerpt)).toBe(failure.fingerprint);
  });
});

describe("a message that says little", () => {
  test.each(["", "Permission denied", "Error: build failed", "Segmentation fault"])(
    "%j takes the program",
    (output) => {
      const failure = failureOf(output, { command: "./deploy.sh --fast" });
      expect(failure.signature).toContain("deploy.sh");
      expect(fingerprintOf(output, { command: "./deploy.sh" })).toBe(failure.fingerprint);
      expect(fingerprintOf(output, { command: "./backup.sh" })).not.toBe(failure.fingerprint);
      expect(fingerprintOf(failure.excerpt)).toBe(failure.fingerprint);
    },
  );

  test("silence is told apart by its exit code", () => {
    expect(fingerprintOf("", { command: "node a.js", exitCode: 137 })).not.toBe(
      fingerprintOf("", { command: "node a.js" }),
    );
  });
});

test("any input gives a bounded, well-formed failure", () => {
  const line = fc.oneof(
    fc.constantFrom(...SAMPLES.flatMap(({ output }) => output.split("\n"))),
    fc.string({ unit: "binary" }),
    fc.constantFrom("", `error: ${"😀 ".repeat(900)}`, "\ud800"),
  );
  const property = fc.property(
    fc.array(line, { maxLength: 40, size: "max" }),
    fc.string(),
    (lines, command) => {
      const failure = analyse({ output: lines.join("\n"), command }, redact);
      expect(failure?.fingerprint).toMatch(/^[0-9a-f]{12}$/);
      expect(failure?.headline.length).toBeLessThanOrEqual(HEADLINE_CHARS_MAX);
      expect(failure?.excerpt.length).toBeLessThanOrEqual(EXCERPT_CHARS_MAX);
      expect(failure?.signature.length).toBeLessThanOrEqual(EXCERPT_CHARS_MAX);
      expect(`${failure?.headline} ${failure?.excerpt} ${failure?.signature}`.isWellFormed()).toBe(true);
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 500 });
});

import { describe, expect, test } from "vitest";
import { analyse, examine } from "../../src/fingerprint/analyse.ts";
import { EXAMINED_ERRORS_MAX } from "../../src/fingerprint/limits.ts";
import { failureOf, fingerprintOf, redact, SAMPLES } from "./support.ts";

const typeError = (name: string) => `src/a.ts(3,1): error TS2304: Cannot find name '${name}'.`;

describe("an examination", () => {
  test("gives the failure that an analysis gives", () => {
    for (const sample of SAMPLES) expect(examine(sample, redact).failure).toEqual(analyse(sample, redact));
  });

  test("gives each of several errors the fingerprint that it has alone", () => {
    const errors = [typeError("a"), typeError("b")];
    const { parts } = examine({ output: [...errors, ...errors].join("\n") }, redact);
    expect(parts).toEqual(errors.map((error) => fingerprintOf(error)));
    expect(examine({ output: typeError("a") }, redact).parts).toEqual([]);
  });

  test("is bounded", () => {
    const output = Array.from({ length: 80 }, (_, n) => typeError(`name${n}`)).join("\n");
    const { parts, stages } = examine({ output }, redact);
    expect([parts.length, stages.errors.length]).toEqual([EXAMINED_ERRORS_MAX, EXAMINED_ERRORS_MAX]);
  });

  test("shows each stage, redacted", () => {
    const { stages } = examine({ output: "\x1b[31merror: ann@corp.example left after 3s\x1b[0m" }, redact);
    expect(stages.text).toBe("error: <email> left after 3s");
    expect(stages.errors).toEqual([
      { found: stages.text, normalised: "error: <email> left after <duration>" },
    ]);
  });

  test.each([
    ["make", 0, "exit code 0"],
    ["make", 2, "means failure"],
    ["make", 130, "interrupted"],
    ["make | tail", 0, "shows an error"],
    ["grep x a.log", 1, "answer"],
  ])("says why %s with exit code %i failed or not", (command, exitCode, words) => {
    expect(examine({ output: typeError("a"), command, exitCode }, redact).stages.verdict).toContain(words);
  });
});

describe("waysign's own notices", () => {
  const notices = [
    'waysign: no known fix for this failure. Once you have one, record it:\n  waysign fix 0123456789ab "what fixed it"',
    "waysign: known failure 0123456789ab.\nFix F-1, untried,\nrecorded by ann, just now:\n> error: no\n>\n2 more fixes: x\nDid it help? y",
    "waysign: this run was not recorded.\nCannot write the board.\nFree some space.",
  ];

  // Each sample is tried with one of the notices.
  test.each(notices)("change nothing: %j", (notice) => {
    const samples = SAMPLES.filter((_, index) => notices[index % notices.length] === notice);
    for (const sample of [...samples, { output: "" }]) {
      const output = `${sample.output.trimEnd()}\n${notice}\n`;
      const { fingerprint, excerpt } = failureOf(output, { ...sample, output });
      expect(fingerprint).toBe(fingerprintOf(sample.output, sample));
      expect(excerpt).not.toContain("waysign: known");
    }
  });

  test("are not a shell's error about waysign", () => {
    expect(failureOf("waysign: command not found").headline).toBe("waysign: command not found");
  });
});

test("decomposed letters read like composed ones", () => {
  const output = "error: cannot open café.yml, 오류";
  expect(fingerprintOf(output.normalize("NFD"))).toBe(fingerprintOf(output));
});

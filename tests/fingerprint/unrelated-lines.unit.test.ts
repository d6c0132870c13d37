import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { failureOf, fingerprintOf, SEEDED } from "./support.ts";

const word = fc.stringMatching(/^[bkz][aou][klmz][aou][kz]$/);
const logLine = fc.oneof(
  fc.tuple(word, word).map(([one, other]) => `Z${one} ${other}`),
  fc.tuple(word, fc.nat()).map(([name, size]) => `${name}.size=${size}`),
  word.map((name) => `GET /api/${name} 200`),
  word.map((name) => `{"time":1,"user":"${name}"}`),
  word.map((name) => `warning: ${name} is slow`),
);

test("a log around an error that names its cause does not count, and the excerpt agrees", () => {
  const error = fc.constantFrom(
    "error: cannot find module 'zork'",
    "Unknown option '--zork'",
    "fatal: 'zork' is not defined",
    "zork: a.conf: No such file or directory",
  );
  const property = fc.property(error, fc.array(logLine), fc.array(logLine), (line, above, below) => {
    const failure = failureOf([...above, line, ...below].join("\n"));
    expect(failure.signature).toBe(failureOf(line).signature);
    expect(fingerprintOf(failure.excerpt)).toBe(failure.fingerprint);
  });
  fc.assert(property, SEEDED);
});

describe("a line in unknown words", () => {
  test.each([
    ["above an error about a file", "§\nzork: don't know how to make a.txt"],
    ["above a cause and its consequences", "§\nerror: 'n' is not declared\nerror: evaluation gave up"],
    ["below a name and its place", "error: a.x: odd token on line 2 near 'end'\n§"],
  ])("%s does not count", (_, template) => {
    expect(fingerprintOf(template.replace("§", "Zork on main"))).toBe(
      fingerprintOf(template.replace("§", "")),
    );
  });

  test.each([
    ["above a message of one word", "vector §\nFATAL: a.v:3: mismatch\n  Time: 0 Scope: top"],
    ["above a word behind its level", "Zork §\nerror: overflow"],
    ["above a task that only failed", "Zork §\nerror: task 'build' failed"],
    ["above an exit code", "Zork §\nzork: *** [out.txt] Error 1"],
    ["above a gap and a comparison", "Zork §\n\nerror: a.x: expected 1 but got 2"],
    ["above a gap and an error that names nothing", "Zork §\n\nerror: the check was rejected"],
    ["below an error that names only a place", "error: unknown option in 'a.conf'\nZork §"],
    ["below a count that is all there is", "error: the check was rejected\n2 problems\nZork §"],
    ["below a command that a script did without", "a.sh: line 2: zork: command not found\n\n\nZork §"],
    ["that states something below a missing name", "error: cannot find 'zork'\nThe § is stale"],
    ["that is quoted behind a colon", "While reading a.dat:\n> 2024 §\n>   Cash\nError: out of balance"],
    ["that a plain diff adds", "2c2\n< Zork\n---\n> §\nerror: the output differs"],
  ])("%s counts", (_, template) => {
    expect(fingerprintOf(template.replace("§", "alpha"))).not.toBe(
      fingerprintOf(template.replace("§", "omega")),
    );
  });
});

test.each([
  ["an offset in an error object", "Error: odd token\n    at f (node_modules/p/i.js:1:1) {\n  pos: §\n}"],
  ["a time in microseconds", "'pack' errored after § μs\nError: the input is empty"],
  ["a list of warnings beside one of errors", "Errors:\n1. a.js is missing\nWarnings:\n1. b§.js is not used"],
  [
    "a warning beside a tally",
    "warning: zork § is old\n\n\nerror: odd token\nFound 1 warning and 1 error in a.x",
  ],
  ["a variable of an echoed command", "error: the check was rejected\n>>> PERTURB=§ /bin/sh a.sh"],
])("%s varies freely", (_, template) => {
  expect(fingerprintOf(template.replace("§", "18"))).toBe(fingerprintOf(template.replace("§", "755")));
});

test("a status beside a vague error still counts", () => {
  const outputOf = (status: number) => `error: the request was rejected\n\n\nZork ${status}`;
  expect(fingerprintOf(outputOf(404))).not.toBe(fingerprintOf(outputOf(500)));
});

test("a sentence that names a flag is no echoed command, so a status message after it hides no cause", () => {
  const output = (key) =>
    `Key link: "${key}" = "${key}", with key set "abc".\n1 input keys have identical hash values,\nuse option -D.\nZonk zibble`;
  expect(fingerprintOf(output("foo"))).not.toBe(fingerprintOf(output("bar")));
});

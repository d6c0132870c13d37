import { describe, expect, test } from "vitest";
import { fingerprintOf } from "./support.ts";

const differ = (template: string) =>
  fingerprintOf(template.replaceAll("§", "alpha")) !== fingerprintOf(template.replaceAll("§", "omega"));

test.each([
  ["a program's whole error message", "zork: invalid date '§'"],
  ["a place and a name", "Error - a.x, line 2: value not set (§)."],
  ["a place and a name with no error word", 'Odd form of "§" at line 2, column 1.'],
  ["last words that name a file", "a.x: §.gz: not in zork format"],
  ["marked source", "ZorkError: a.x:3:6: odd tag\n\n  2 | <a>\n> 3 | <§\n    |  ^"],
  ["an exception with its function", "TypeError: cannot convert it\n\tat § (a.js:1)\n\tat a.js:2"],
  ["a formatter's diff", "--- a.sh.orig\n+++ a.sh\n@@ -1,1 +1,1 @@\n-  echo §\n+echo §"],
  [
    "a cause with the types that it upsets",
    "a.c:2:9: error: undefined identifier '§'\na.c:2:9: got bad type",
  ],
])("%s is told from its lookalike between the same unknown lines", (_, template) => {
  expect(differ(`Zork on main\n${template}\nZork over`)).toBe(true);
});

describe("a line in unknown words", () => {
  test.each([
    ["above a logged error with a place and a name", 'Zork §\na.rst:5: (ERROR/3) Odd directive "sum".'],
    ["above a type that was expected", "Zork §\nerror: expected type uint\n\n 4 | a = b;\n   |     ^"],
    ["below a bare line and column", "error: 5: 14: Odd capability 'Shadr'.\nZork §"],
    ["above a short label", "Zork §\nERR: the key 'port' is too long"],
  ])("%s does not count", (_, template) => {
    expect(differ(template)).toBe(false);
  });

  test.each([
    ["above a test's diff", "Zork §\n--- want.txt\n+++ out.txt\n@@ -1 +1 @@\n-a.x\n+b.x"],
    ["below the start of a test run", "Running 2 tests\nZork §\nerror: expected 1 but got 2"],
    ["above a heading that names no test", "Zork §\nThe check failed:\n  expected 1\n  got 2"],
    [
      "above an assertion in a compiler's form",
      "Zork §\n\nt.cpp:3: ERROR: CHECK( a == 4 ) is off\n  values: 3",
    ],
    ["below an error that names only a place", "zork: unknown option in 'a.conf'\nZork §"],
    ["below a program's line that is no error", "zork: using profile 'dev'\nZork §"],
    ["below a later program's failure", "zork: invalid date 'soon'\nError: could not apply it\nZork §"],
    ["below a verdict with no reason before it", "Error: could not load a.x\n\n\n\nBuild failed\nZork §"],
    ["below a warning with marked source", "a.c:3:1: warning: odd 'n'\n 3 | int n;\n   |     ^\nZork §"],
    ["below a field that holds a zero", "Undefined: 0.0\nZork §"],
  ])("%s counts", (_, template) => {
    expect(differ(template)).toBe(true);
  });
});

test("a status message does not take the place of the warning for which a tool failed", () => {
  expect(differ("[warn] §.js\nZork over")).toBe(true);
});

test.each([
  ["a culprit that is spelled like a verdict", 'Error: Unknown task "total"'],
  ["a place above a vague error", "a.asm [2]:\nmovv eax, 1\nerror: illegal instruction."],
])("%s is one failure under any command", (_, output) => {
  expect(fingerprintOf(output, { command: "zork a" })).toBe(fingerprintOf(output, { command: "make check" }));
});

test("a warning with an error word and a line counts only where the error gives no reason", () => {
  const warning = "Warning, line 1, Undefined symbol §.";
  expect(differ(`${warning}\nErrors in pass2, assembly aborted`)).toBe(true);
  expect(differ(`${warning}\nerror: the key 'port' is too long`)).toBe(false);
});

test("a script's housekeeping does not take the place of a tool's last line", () => {
  expect(differ("Packing §\ncleanup done in 0.2s")).toBe(true);
});

test("a caret's label counts when another line is taken for the error", () => {
  expect(differ("zork: in strict mode\na.html\n  L5 |<p>\n      ^ The § must be unique")).toBe(true);
});

test.each([
  ["its first line in lower case", "zork a.x -e\n\nin § mode\na.x:1: Odd word", "in § mode\na.x:1: Odd word"],
  ["a vague error behind its name", "runzork a.x\nrunzork: Error: bad form", "runzork: Error: bad form"],
  ["its reason first", "zork a.x\nsum is undefined\na.x:1: Odd word", "sum is undefined\na.x:1: Odd word"],
  ["a name of one word", "zork\nerror: the check was rejected", "error: the check was rejected"],
])("a tool with %s is the same through make", (_, made, bare) => {
  expect(fingerprintOf(`${made}\nmake: *** [Makefile:2: all] Error 1`)).toBe(fingerprintOf(bare));
});

import { describe, expect, test } from "vitest";
import { failureOf, fingerprintOf } from "./support.ts";

const MAKE_FAILS = "make: *** [Makefile:2: all] Error 1";

describe("two failures stay apart, in their excerpts too, if they differ in", () => {
  test.each([
    [
      "the test whose comparison was thrown as an unknown class",
      'Traceback (most recent call last):\n  File "t.py", line 6, in test_§\n    self.same(1, 2)\nzork.unit.Miss: 1 != 2',
    ],
    [
      "the function of a frame in an unknown form",
      "error: the value was rejected\n   at 0x109139: § (t.c:2)",
    ],
    ["the title above values in a compiler's form", "In Cart::§:\nt.h:3: Error: Expected a_b, found 2"],
    [
      "an item behind a bullet",
      "Report:\n  · file: §.js\n\n  SyntaxError: 'const' is reserved\n    at f (node_modules/p/i.js:1:1)",
    ],
    [
      "the source that a test could not load",
      "not ok 1 loading\n  ---\n  message: SyntaxError: odd token\n  stack: |\n    t.js:4\n    § ) = 1\n          ^\n  ...",
    ],
    [
      "marked source between rules above a diagnostic",
      "Error compiling:\n-----\n...\nint § = 'x'\n      ^\n-----\n\na.x:1:7: Text does not convert to c_int",
    ],
    [
      "the note below a diagnostic that names nothing",
      "a.x:1:1: error: unsafe use of c_int\na.x:1:3: note: '§' is unsafe",
    ],
    [
      "a warning above an error that fits any fault",
      "zork: warning: W1001: '§.txt' not found\nzork: E2009: Some targets don't exist",
    ],
    [
      "a compiler's warning above an error that fits any fault",
      "a.x:3: warning: '§' not found\nerror: some targets are missing",
    ],
    [
      "an item below advice",
      'Changes not staged:\n  (use "zork add" to stage them)\n\tmodified: §.txt\nno changes added',
    ],
    [
      "a late change of a long diff",
      `--- a\n+++ b\n@@ -1,40 +1 @@\n${"-old line\n".repeat(39)}-§ line\n+new line`,
    ],
    [
      "the method that raised a vague message with its class behind it",
      "a.rb:2:in `§': must be positive (ArgumentError)\n\tfrom a.rb:4:in `<main>'",
    ],
    [
      "the function that threw a vague message with its file behind it",
      "PHP Fatal error:  Uncaught Exception: must be positive in a.php:3\nStack trace:\n#0 a.php(5): Cart->§()\n#1 {main}",
    ],
    [
      "the function above the file of a panic",
      "panic: must be positive\n\ngoroutine 1 [running]:\nmain.§(...)\n\ta.go:4\nmain.main()\n\ta.go:8 +0x25",
    ],
    [
      "the caller of a built-in function",
      "Error: the list is empty\n    at Array.reduce (<anonymous>)\n    at § (a.js:1:2)\n\nNode.js v22.1.0",
    ],
    [
      "the caller that misused a library",
      'Exception in thread "main" java.util.NoSuchElementException: No value present\n\tat java.base/java.util.Optional.get(Optional.java:143)\n\tat Cart.§(Cart.java:3)',
    ],
    [
      "the function in a trace below a compiler's form",
      "lua: a.lua:2: attempt to compare two nil values\nstack traceback:\n\ta.lua:2: in function '§'\n\t[C]: in ?",
    ],
    [
      "the test above a helper's traceback",
      `${"=".repeat(70)}\nFAIL: cart.test_§\nTraceback (most recent call last):\n  File "a.py", line 2, in same\n    assert a == b\nAssertionError`,
    ],
    ["the file that heads an error", "§.frag\nERROR: 0:3: 'sum' : undeclared identifier"],
    [
      "the file that heads a list",
      "# §.css\n    * Invalid value for `color` property\n      value: 1px\n      ---^",
    ],
    ["the file in a step's field", "** Processing: §.png\nError: Unrecognized image file format"],
    ["the file of a step above a gap", "Loaded §.png\n\nError: Unrecognized image file format"],
    [
      "a list in an error object",
      "RowError: the row is too long\n    at f (node_modules/p/i.js:1:1) {\n  row: [ 1, '§' ]\n}\n\nNode.js v22.1.0",
    ],
    [
      "a record in an error object",
      "RowError: the row is too long\n    at f (node_modules/p/i.js:1:1) {\n  cell: { key: '§' }\n}\n\nNode.js v22.1.0",
    ],
    ["a line that a plain diff removes", "1c1\n< § total\n---\n> sum"],
    ["the file on the line above an error", "./src/§.svelte:1:23\nError: Type 'a' is not assignable (ts)"],
    [
      "a name behind the word with which Ninja names a target",
      "FAILED: §\nAssertionError: expected 2\n    at f (a.js:1:1)",
    ],
    ["a sentence below an error that gives no reason", "Error: could not apply 'add_users'\nZork §"],
    ["a sentence above a task that only failed", "Zork §\nerror: task 'pack_all' failed"],
    [
      "the source of a template whose ending has a digit",
      `Traceback (most recent call last):\n  File "a.py", line 2, in <module>\n    render()\n  File "/lib/python3/zork.py", line 9, in load\n    raise odd\n  File "a.j2", line 3, in template\n    {{ § }\nzork.TemplateError: unexpected '}'`,
    ],
    [
      "a compared value that reads like a command",
      "a.test: [Failed]\nExpected stdout:\nsum\n\nGot stdout:\necho §",
    ],
    ["a compared value that reads like progress", "error: the output differs\n\n\nGot:\nLoading §"],
    ["a title behind a picture of alarm", "💥 sums the §\nerror: odd token at line 1, column 9"],
    ["a terse reason below a name", "Error in template 'index'\n§ underflow"],
    ["echoed source above an error that names nothing", "movv §\nerror: odd token in a.x"],
    [
      "a statement right above an error that names only types",
      "int § = x;\na.x:1: Odd types 'int' and 'text'",
    ],
    [
      "what a parser was reading when it quotes nothing",
      "SyntaxError: a.x: Odd token (1:9)\n    at raise (node_modules/p/i.js:1:1)\n    at read_§ (node_modules/p/i.js:9:1)",
    ],
    ["a comment that reports", "a.t:3: bad value\n# given: §"],
    ["a comment above values", "# sums the §\na.t:3: expected 1 but got 2"],
    ["terse words below particulars", "error: the entry was rejected\n  in cart_rules\n§ underflow"],
    ["a sentence below an error that names only a file", "error: invalid manifest 'a.json'\nTrailing §"],
    ["a first line that make has not echoed", `would reformat §.py\n\nOh no!\n${MAKE_FAILS}`],
  ])("%s", (_, template) => {
    const one = failureOf(template.replace("§", "alpha"));
    expect(fingerprintOf(template.replace("§", "omega"))).not.toBe(one.fingerprint);
    expect(fingerprintOf(one.excerpt)).toBe(one.fingerprint);
  });
});

test("a bare number that is no parser's offset tells two failures apart", () => {
  expect(fingerprintOf("Error: cannot bind 'web' at 3000")).not.toBe(
    fingerprintOf("Error: cannot bind 'web' at 4000"),
  );
});

test("a missing name among words of a verdict is one failure under any command", () => {
  const output = 'error Command "build" not found.';
  expect(fingerprintOf(output, { command: "zork build" })).toBe(fingerprintOf(output, { command: "make" }));
});

describe("a failure stays the same through", () => {
  test.each([
    ["a position behind a sign", "error: odd tag 'sum' (seen @§:8)", "3", "115"],
    ["the lines of a plain diff", "§c§\n< sum\n---\n> count", "3", "115"],
    ["a tally by name", "error: the check was rejected\nTests run: §, Failures: 1", "3", "115"],
    [
      "the target that Ninja names",
      "§error: the key is too long\nninja: build stopped: subcommand failed.",
      "",
      "FAILED: app\n",
    ],
    ["a count of lines", "a.c:2: odd call\n\nLines read = § at 1§ lines/second\nSee a.html", "3", "115"],
    ["a line in a field of its own", "error: the model was rejected\n\n\nline: §", "3", "115"],
    ["a seed in quotes", "error: the model was rejected\nSeeded with seed '§'", "20240611", "20240612"],
    [
      "a tool's banner",
      "error: the model was rejected\n§",
      "",
      "zork-8.14 (2022-12-19)\nCopyright The Zork team",
    ],
    ["a script's field above a place", '§Odd form of "sum" at line 2, column 1.', "", "zork: main (clean)\n"],
    ["the memory used", "error: the model was rejected\nMemory used: 0.§ Mb", "1", "4"],
    ["a parser's bare offset", 'Error: Unclosed section "sum" at §', "13", "2543"],
    ["make's error on its unfinished last line", "E121: Undefined variable: sum§", "", MAKE_FAILS],
    ["the error of make under another name", "error: the key is too long\n§", "", `g${MAKE_FAILS}`],
    ["a cut in its quoted source", "Error: Parse error on line 2:\n§{a: 1,}\n------^", "", "..."],
    ["comments in its echoed input", "a.x:3: bad form\n§my $sum = (1;", "", "# Keep this short\n"],
    ["the echo of a lone program", `§Missing parts\n* sum: a.js\n${MAKE_FAILS}`, "", "zork\n"],
    ["the echo of a redirection", "§error: the input was rejected", "", "zork < a.json\n"],
    [
      "the echo of a program with a digit first",
      `§error: it was rejected\n${MAKE_FAILS}`,
      "",
      "64zork a b\n",
    ],
    ["an idle warning", "§zork: E2009: Some targets don't exist", "", "zork: warning: 'a.conf' is old\n"],
    [
      "the source of an earlier warning",
      "§a.x:9:7: Text does not convert to c_int",
      "",
      "a.x:1:5: warning: odd name\nint n\n    ^\n",
    ],
  ])("%s", (_, template, one, other) => {
    const signatureWith = (part: string) => failureOf(template.replaceAll("§", part)).signature;
    expect(signatureWith(other)).toBe(signatureWith(one));
  });
});

describe("a name that reads like progress still counts in", () => {
  test.each([
    ["echoed source", "a.x:3: Undefined word\n: sum 1 >>>§<<< + ;"],
    ["an item of a list", "Missing dependencies\n* §: ./cart.js"],
    ["a numbered item", "✖ Found 1 circular dependency!\n\n1) § > a.js"],
    ["a lone file", "The following paths are not allowed:\n§.log"],
    ["a clash", '[ERROR:a.x:4] (last token was end)\n"1: §" - the name has already been used'],
    ["the title above compared values", "§ keeps the cents\nexpected 1, got 2"],
  ])("%s", (_, template) => {
    const names = ["rounding", "shipping", "ready", "done", "created"];
    const fingerprints = names.map((name) => fingerprintOf(template.replace("§", name)));
    expect(new Set(fingerprints).size).toBe(names.length);
  });
});

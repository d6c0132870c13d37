import { expect, test } from "vitest";
import { failureOf, fingerprintOf } from "./support.ts";

/** Made-up output in each format. What differs between two lookalikes stands at the §. */
const LOOKALIKES: [kind: string, output: string][] = [
  [
    "a reason on a line of its own",
    "§@host: Permission denied (publickey).\nfatal: Could not read from remote repository.",
  ],
  ["a plain line after a vague error", "Error: could not apply the migration\ntable § is locked"],
  ["the step before a vague error", "Deploying §\nError: the deployment timed out"],
  ["a hint after a vague error", "error: push was refused\nhint: the branch § is protected"],
  ["a row of a table", "Error: invalid settings\n\n| key | problem |\n| --- | --- |\n| § | empty |"],
  ["a file of the same name in another folder", "§/util.c:1:2: error: 'n' undeclared"],
  ["a difference far down in a diff", `  ● sums\n\n${'      "a": 1,\n'.repeat(30)}    - "§": 2,`],
  ["advice and nothing else", "Please set § first"],
  ["advice after a vague error", "sync: error: a setting is missing\nPlease set § first"],
  ["an error in a line of progress", "Downloading §.zip: 404 not found"],
  ["an error about something deprecated", "error: deprecated option --§ is gone"],
  ["the probe before a vague error", "checking for §... no\nconfigure: error: a program is missing"],
  ["the heading of an indented error", "Scenario: §\n  Assertion Failed: got 2"],
  ["values below a located message", "a.lua:8: Expected equal objects.\nPassed in:\n(string) §"],
  ["the lines before words that name nothing", "would reformat §.py\n\nOh no!"],
  [
    "particulars above a report's totals",
    "Issue: use of §_call\n\nLow: 0\nMedium: 1\nHigh: 0\nSkipped: 0\nOther: 0",
  ],
  ["a failure above another tool's title", "KeyError: '§'\n____ summary ____\nERROR: commands failed"],
  ["numbered causes", "Error: cannot start\n\nCaused by:\n    0: no settings\n    1: § is unreadable"],
  ["a list below a colon", "error: these files would be overwritten:\n\t§.txt\nAborting"],
  ["a chain of causes", "Error: failed to load settings\n\nCaused by:\n    § is unreadable"],
  ["a reason before a bare verdict", "column § has the wrong type\nError: migration failed"],
  ["a reason after a bare label", "Error:\n§ is stale"],
  ["a reason before a runner's closing message", "table § is locked\nerror Command failed with exit code 1."],
  ["an error that mentions an exit code", "Error: dump of § failed with exit code 1"],
  ["what a child process said", "fatal: no branch §\nError: Command failed: git pull\n    at run (a.js:1:1)"],
  ["an error after a survived exception", "TypeError: x\n    at f (a.js:1:1)\nfatal: § is gone"],
  [
    "a fault in another function",
    "TypeError: Cannot read properties of null (reading 'id')\n    at § (/srv/a.js:1:1)",
  ],
  ["a message over several lines", "Error: invalid settings\n§ is required\n    at f (a.js:1:1)"],
  [
    "a label under the source",
    "error[E0308]: mismatched types\n --> a.rs:1:9\n  |\n1 | let x: u8 = y;\n  |        --   ^ expected `u8`, found `§`",
  ],
  [
    "a message that names nothing",
    "Error: Undefined variable.\n  ╷\n1 │ a { color: $§; }\n  │            ^^^^^\n  ╵",
  ],
  [
    "a box",
    '╷\n│ Error: Unsupported argument\n│\n│   on main.tf line 3:\n│    3:   § = 1\n│\n│ An argument named "§" is not expected here.\n╵',
  ],
  [
    "a build's own account",
    "FAILURE: Build failed with an exception.\n\n* What went wrong:\nExecution failed for task ':app'.\n> Could not resolve §.\n\n* Try:\n> Run with --info",
  ],
  [
    "a tagged report",
    "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree\nnpm error\nnpm error Found: §@18.0.0",
  ],
  [
    "a relayed compiler",
    "[ERROR] /srv/App.java:[3,5] cannot find symbol\n[ERROR]   symbol:   class §\n[ERROR] -> [Help 1]",
  ],
  [
    "a failed build step",
    '#8 0.4 E: Unable to locate package §\n#8 ERROR: process "/bin/sh -c x" did not complete successfully: exit code: 100',
  ],
  [
    "a test under Surefire",
    "[ERROR] CartTest.§ -- Time elapsed: 0.01 s <<< FAILURE!\norg.opentest4j.AssertionFailedError: expected: <1> but was: <2>\n\tat CartTest.x(CartTest.java:9)",
  ],
  [
    "a test under RSpec",
    "Failures:\n\n  1) Cart §\n     Failure/Error: expect(1).to eq(2)\n\n       expected: 2\n            got: 1\n\nFinished in 0.1 seconds",
  ],
  [
    "a test under GoogleTest",
    "[ RUN      ] Cart.Sum\na.cc:4: Failure\nValue of: §\n[  FAILED  ] Cart.Sum (0 ms)",
  ],
  ["a verbose Go test", "=== RUN   TestSum\n    a_test.go:4: got §\n--- FAIL: TestSum (0.00s)\nFAIL"],
  [
    "an error beside a failing test",
    "--- FAIL: TestSum (0.00s)\n    a_test.go:4: got 1\nFAIL\n./b.go:3:1: undefined: §",
  ],
  [
    "a missing symbol on macOS",
    'Undefined symbols for architecture arm64:\n  "_§", referenced from:\nclang: error: linker command failed with exit code 1',
  ],
  [
    "a hook that rejects",
    "remote: branch § is protected\n ! [remote rejected] main -> main (pre-receive hook declined)\nerror: failed to push some refs to 'origin'",
  ],
  ["a body after a status", 'Error: request failed with status 400\n{"message":"§ is too long"}'],
  ["a last line after a logged error", "ERROR telemetry is off\na\nb\nc\n§ is stale"],
  [
    "a shell's error after a survived exception",
    "TypeError: x\n    at f (a.js:1:1)\nci.sh: line 3: §: command not found",
  ],
  ["a reason that reads like progress", "Skipping § as it is stale"],
  [
    "a group of exceptions",
    "  | ExceptionGroup: many (1 sub-exception)\n  +-+---- 1 ----\n    | ValueError: §\n    +----",
  ],
  [
    "a traceback without its end",
    'Traceback (most recent call last):\n  File "a.py", line 3, in §\n    go()',
  ],
  ["another field of the same record", "[\n  {\n    path: '/§',\n    message: 'must be number'\n  }\n]"],
  ["source below a gap after an exception", "ConfError: duplicated key\n\n 2 | §: 1\n-----^"],
  [
    "source of an error that quotes only tokens",
    "a.c:1:9: error: expected ';' before 'return'\n 1 | §() return\n   |    ^",
  ],
  ["a test named in a comment", "# §\nok 1 is set\nnot ok 2 should be equal\n  ---\n    actual: 1\n  ..."],
  [
    "the failing step of a test",
    "Failures:\n\n1) Checkout\n   ✖ Then § is paid\n       AssertionError: 1 == 2",
  ],
  [
    "another assertion of one test",
    "  ● sums\n\n    Expected: 2\n    Received: 1\n\n    > 4 | expect(cart.§).toBe(2);\n        |   ^",
  ],
  ["a diff below a gap", '  FAIL "sums"\n    Values differ\n\n      -- §: 1'],
  ["a label that is the whole message", "a.html\n  L4 |<p>\n      ^ The id § is taken"],
  ["the first of a list that reads like commands", "stale §.txt\nstale notes.txt"],
  [
    "the heading of an indented exception",
    "Checkout\n  pays §\n    TypeError: no total\n      at f (a.js:1:1)",
  ],
  [
    "source of an error that quotes only types",
    "a.c:1:9: error: cannot convert 'char' to 'int'\n 1 | int § = c;\n   |     ^",
  ],
  ["source of a numbered rule", "a.py:1:6: E225 missing whitespace\n§=1\n     ^"],
  [
    "source whose marks miss, below a library's throw",
    "node_modules/p/i.js:3\n  throw err;\n  ^\n\nError: Syntax error at line 9:\n\n8  § -> ->\n9\n     ^",
  ],
  [
    "a long message before its frames",
    `Error: invalid settings\nsection §\n${"and so on\n".repeat(30)}    at f (a.js:1:1)`,
  ],
  ["the start of a long list of files", "src/§.go\nsrc/b.go\nsrc/c.go\nsrc/d.go\nsrc/e.go\nsrc/f.go"],
  [
    "the start of a long list of errors",
    ["§", "b", "c", "d", "e", "f"].map((key) => `Key ${key} must be set`).join("\n"),
  ],
  ["a diagnostic that goes on unindented", "a.x(2, 6) Error: type mismatch\nbut expected one of:\nproc §(n)"],
  ["a long announced account", `Error: bad settings\nThey were:\n§ is on\n${"all else is off\n".repeat(7)}`],
  ["warnings below the name of their file", "a.md\n1:5-1:12 warning Odd link §\n3:1-3:4 warning Long line"],
  ["a warning after the last plain words", "Shop 2.0\nwarning: § is odd"],
  [
    "the lines before an exception without a message",
    "§ is out of reach\nError\n    at f (node_modules/p/i.js:1:1)",
  ],
  ["an added line of a diff", "--- a.t\n+++ b.t\n@@ -1,2 +1,2 @@\n same\n-  x\n+  §\n\n1 test failed."],
  ["a marked title above an exception", "! sums §\n\nAssertionError: 1 == 2\n    at fn (t.js:2:3)"],
  [
    "a frame below those of the engine",
    "TypeError: cannot read property 'x' of null\n    at get (props.c:26) internal\n    at § (a.js:1)",
  ],
  ["numbered source above its error", '  2 § = "x" + 1\nError in a.x, line 2: bad conversion'],
  [
    "a field of an uncaught exception",
    "Error: invalid\n    at f (a.js:1:1) {\n  field: '§'\n}\n\nNode.js v20.1.0",
  ],
  ["another script", "ошибка: § не найден"],
];

test.each(LOOKALIKES)("%s tells two failures apart", (_, template) => {
  const one = failureOf(template.replaceAll("§", "alpha"));
  expect(one.headline).toContain("alpha");
  expect(one.fingerprint).not.toBe(fingerprintOf(template.replaceAll("§", "omega")));
  expect(fingerprintOf(one.excerpt)).toBe(one.fingerprint);
});

const SAME: [kind: string, one: string, other: string][] = [
  [
    "tsc's plain and pretty forms",
    "src/a.ts(3,7): error TS2304: Cannot find name 'x'.",
    "src/a.ts:9:1 - error TS2304: Cannot find name 'x'.\n\n9 x;\n  ~\n\n\nFound 1 error in src/a.ts:9",
  ],
  [
    "a compiler alone and under Maven",
    "src/App.java:3: error: cannot find symbol\n    Foo x;\n    ^\n  symbol:   class Foo\n  location: class App\n1 error",
    "[ERROR] /srv/shop/src/App.java:[3,5] cannot find symbol\n[ERROR]   symbol:   class Foo\n[ERROR]   location: class App",
  ],
  [
    "pytest's report and its closing list",
    "____ TestCart.test_sum ____\n>   assert 1 == 2\nE   assert 1 == 2\n==== 1 failed ====",
    "FAILED tests/a.py::TestCart::test_sum - assert 1 == 2\n1 failed in 0.1s",
  ],
  [
    "paths on Windows and elsewhere",
    "C:\\shop\\src\\a.c(3): error C2065: 'x'",
    "src/a.c(8): error C2065: 'x'",
  ],
  [
    "exceptions that carry the whole of a changed file",
    "Error: no theme\n    at f (a.js:1:1) {\n  input: 'a\\nb'\n}",
    "Error: no theme\n    at f (a.js:1:1) {\n  input: 'a\\nc\\nb'\n}",
  ],
  [
    "failing tests in either order, with reports in comments",
    "not ok 1 sums\n# got 1\nnot ok 2 counts\n# got 2",
    "not ok 1 counts\n# got 2\nnot ok 2 sums\n# got 1",
  ],
  [
    "uses of one missing name",
    "a.c:1:9: error: 'n' undeclared\n 1 | f(n);\n   |   ^",
    "a.c:7:9: error: 'n' undeclared\n 7 | g(n);\n   |   ^",
  ],
  [
    "diffs with one change at other lines",
    "--- a.t\n+++ b.t\n@@ -1,2 +1,2 @@\n one\n-x\n+y",
    "--- a.t\n+++ b.t\n@@ -8,3 +8,3 @@\n two\n three\n-x\n+y",
  ],
  [
    "either order of two streams",
    "error: no table a\nerror: no table b",
    "error: no table b\nerror: no table a",
  ],
  [
    "a Go subtest, quiet and verbose",
    "--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/one (0.00s)\n        a_test.go:3: no disk\nFAIL",
    "=== RUN   TestA\n=== RUN   TestA/one\n    a_test.go:3: no disk\n=== RUN   TestA/two\n--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/one (0.00s)\n    --- PASS: TestA/two (0.00s)\nFAIL",
  ],
  [
    "a traceback with and without a warning that arrives late",
    `  File "a.py", line 1, in f\n    go()\nKeyError: 'x'\nend`,
    `  File "a.py", line 1, in f\n    go()\nKeyError: 'x'\na.py:2: UserWarning: old\n  warn('old')`,
  ],
  [
    "a program alone and as a host reports it",
    "boom\nError: no table\n    at f (a.js:1:1)",
    "Error: Exit code 1\nboom\nError: no table\n    at f (a.js:1:1)",
  ],
  [
    "a program alone and under pnpm",
    "error: no table a",
    "web build$ x\nweb build: error: no table a\nweb build: Failed\n/srv/shop/web:\n ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  web@1.0.0 build: `x`\nExit status 1",
  ],
  [
    "a program alone and under turbo",
    "error: no table a",
    "web:build: cache miss, executing 3f2a9c1d\nweb:build: error: no table a\nweb:build: ERROR: command finished with error: command (/srv/web) npm run build exited (1)\nweb#build: command (/srv/web) npm run build exited (1)\n\n Tasks:    0 successful, 1 total\n ERROR  run failed: command  exited (1)",
  ],
  [
    "a program alone and in a CI log",
    "error: no table a",
    "2025-03-01T10:00:00.1Z ##[group]Run x\n2025-03-01T10:00:01.1Z error: no table a\n2025-03-01T10:00:02.1Z ##[error]Process completed with exit code 1.",
  ],
];

test.each(SAME)("%s are one failure", (_, one, other) => {
  expect(failureOf(other).signature).toBe(failureOf(one).signature);
});

test("a lone warning is the whole cause only if the program blames it", () => {
  const warning = 'Warning: task "pack" is unknown';
  const under = (command: string, output: string) => fingerprintOf(output, { command });
  expect(under("bundle", warning)).not.toBe(under("deploy", warning));
  const blamed = `${warning}\nStopped due to warnings.`;
  expect(under("bundle", blamed)).toBe(under("deploy", blamed));
});

test("the headline of a chain begins with its root cause", () => {
  const output =
    "java.lang.IllegalStateException: no start\n\tat A.b(A.java:1)\nCaused by: java.io.IOException: no disk";
  expect(failureOf(output).headline).toMatch(/^java.io.IOException: no disk/);
});

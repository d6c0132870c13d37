// Output and commands that are easily taken for something else.
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "../../src/fingerprint/analyse.ts";
import { parseCommand } from "../../src/fingerprint/classification/shell.ts";

const failure = (command, output, exitCode) => analyse({ command, output, exitCode }, (text) => text);

const QUOTED_ERROR = "logs/build.txt:4:src/a.c:3:1: error: expected ';' before 'return'";

test.each([
  ["a project's own bin/test", "bin/test shop", "", 1],
  ["a project's own ./diff", "./diff a b", "", 1],
  [
    "zsh's refusal of a pattern",
    "grep -rn total --include=*.go . | head",
    "(eval):1: no matches found: --include=*.go",
    0,
  ],
  [
    "a failing program before a search",
    "gh pr view 7 | rg MERGED",
    "GraphQL: Could not resolve to a PullRequest with the number of 7.",
    1,
  ],
])("%s is a failure", (_, command, output, exitCode) => {
  expect(failure(command, output, exitCode)).toBeDefined();
});

test.each([
  ["the shell's test", "test -f a", "", 1],
  [
    "what grep quotes after a substitution",
    "LOG=$(ls logs | head -1) && grep -rn error logs",
    QUOTED_ERROR,
    0,
  ],
  [
    "a passing test that logs an error",
    "go test -v ./... | tail",
    "=== RUN   TestRetry\n    a_test.go:9: error: connection refused\n--- PASS: TestRetry (0.00s)\nPASS\nok  \tshop\t0.1s",
    0,
  ],
  ["a search that finds nothing", "gh pr list | rg draft", "", 1],
])("%s is none", (_, command, output, exitCode) => {
  expect(failure(command, output, exitCode)).toBeUndefined();
});

const LAUNCHERS = [
  "timeout -s KILL 60",
  "uv run --with httpx",
  "sudo -u postgres",
  "env -u CI TZ=UTC",
  "nice -n 5",
  "npx -p typescript",
  "pnpm --filter web exec",
  "doppler run --config ci --",
];

test("the program is found behind any launchers and their flags' values", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...LAUNCHERS), { minLength: 1, maxLength: 4 }), (launchers) => {
      expect(parseCommand(`${launchers.join(" ")} psql -c x`)).toMatchObject([
        { program: "psql", args: ["-c", "x"] },
      ]);
    }),
  );
});

test("a line that opens with a noun in -ing is no progress", () => {
  const [billing, shipping] = ["Billing address is incomplete", "Shipping address is incomplete"].map(
    (line) => failure("node checkout.js", `Loading settings\n${line}`, 1).fingerprint,
  );
  expect(billing).not.toBe(shipping);
});

test("a Go test is known by its assertion, and not by what it logs", () => {
  const [first, otherLog, otherAssertion] = [
    ["using the blue store", "got 3, want 4"],
    ["using the green store", "got 3, want 4"],
    ["using the blue store", "got an empty cart, want a full one"],
  ].map(([log, assertion]) =>
    failure(
      "go test",
      `--- FAIL: TestTotal (0.00s)\n    a_test.go:8: ${log}\n    a_test.go:12: ${assertion}\nFAIL`,
      1,
    ),
  );
  expect(first.headline).toContain("got 3, want 4");
  expect([otherLog, otherAssertion].map(({ fingerprint }) => fingerprint === first.fingerprint)).toEqual([
    true,
    false,
  ]);
});

import { describe, expect, test } from "vitest";
import { analyse } from "../../src/fingerprint/analyse.ts";
import { parseCommand } from "../../src/fingerprint/classification/shell.ts";
import { failureOf, redact } from "./support.ts";

const COMPILE_ERROR = "a.c:1:2: error: 'x' undeclared\n";
const OLD_LOG = "ERROR connect ECONNREFUSED\nTypeError: x is not a function\n";

type Case = [command: string, exitCode: number, output: string];

describe("parsing a command", () => {
  test.each([
    ["CI=1 timeout 60 npx --yes vitest run 2>&1 | tail -5", ["vitest", "tail"]],
    ["cd 'a && b' && python3 -m pytest; echo \"a | b\"", ["cd", "pytest", "echo"]],
    ["TOKEN=<secret> /home/<user>/bin/deploy | tee log", ["deploy", "tee"]],
    ["bash -lc 'make || true'", ["make", "true"]],
    ["cat > a.sh <<'EOF'\nrm -r x\nEOF\n./node_modules/.bin/tsc", ["cat", "tsc"]],
    ["if grep -q x f; then (uv run mypy .); fi", ["grep", "mypy"]],
  ])("%s", (command, programs) => {
    expect(parseCommand(command).map(({ program }) => program)).toEqual(programs);
  });
});

test.each<Case>([
  ["grep -rn TODO src", 1, ""],
  ["cd src && rg Error | head", 0, OLD_LOG],
  ["cat old.log | grep nothing", 1, ""],
  ["git -C web diff --exit-code", 1, "+error: new\n"],
  ["diff a b", 1, "> fatal: x\n"],
  ["command -v pnpm", 1, ""],
  ["[ -d dist ] && make", 1, ""],
  ["npm test | grep FAIL", 1, ""],
  ["make && grep TODO a.c", 1, "gcc -c a.c\n"],
  ["docker compose logs web | tail", 0, OLD_LOG],
  ["make; cat old.log", 0, OLD_LOG],
  ["node server.js", 130, OLD_LOG],
  ["node check.js", 0, OLD_LOG],
  ["gcc -c a.c || true", 0, "a.c:1:2: warning: unused variable 'error'\n"],
  ["npx jest | tail", 0, `${OLD_LOG}Tests: 4 passed, 4 total\n`],
  ["npm run lint | tail", 0, "✖ 2 problems (0 errors, 2 warnings)\n"],
  ["ls logs | head", 0, "error: a.txt\n"],
  ["python3 stats.py | head", 0, "errors: 0\nfailed: 0\n"],
  ["ls dist 2>/dev/null", 2, ""],
  ["jq -e .a f.json", 1, "null\n"],
  ["git rev-parse --verify -q main", 1, ""],
  ["find . -name '*.ts' | xargs grep TODO", 123, ""],
  ["systemctl is-active shop", 3, "inactive\n"],
  ["timeout 5 npm run dev", 124, "ready on port 3000\n"],
  ["timeout 2 tail -f a.log", 124, OLD_LOG],
  ["curl -s localhost:3000/log | tail", 0, OLD_LOG],
  ["docker exec web tail a.log | head", 0, OLD_LOG],
  ["node a.js --help | head", 0, "--bail  stop on error: first\n"],
  ["go test ./... | tail", 0, `${OLD_LOG}ok  \tshop\t0.1s\n`],
  ["node check.js; echo $?", 0, `${OLD_LOG}0\n`],
])("%s with exit code %i is no failure", (command, exitCode, output) => {
  expect(analyse({ command, exitCode, output }, redact)).toBeUndefined();
});

test.each<Case>([
  ["make 2>&1 | tail", 0, COMPILE_ERROR],
  ["make || true", 0, COMPILE_ERROR],
  ["make; echo $?", 0, `${COMPILE_ERROR}2\n`],
  ["make > new.log 2>&1; cat new.log", 0, COMPILE_ERROR],
  ["make && grep TODO a.c", 1, COMPILE_ERROR],
  ["npm test | tail -2", 0, "Tests: 1 failed, 3 passed, 4 total\n"],
  ["psql -f a.sql", 0, 'psql:a.sql:1: ERROR:  relation "x" does not exist\n'],
  ["cat missing.txt", 1, "cat: missing.txt: No such file or directory\n"],
  ["grep x missing.txt", 2, "grep: missing.txt: No such file or directory\n"],
  ["cd nowhere && grep x a", 1, "bash: line 1: cd: nowhere: No such file or directory\n"],
  ["git config user.name a b c", 129, "error: wrong number of arguments\n"],
  ["git diff --exit-code", 128, "fatal: bad revision 'x'\n"],
  ["sh -c 'exit 9'", 9, ""],
  ["node big.js", 137, ""],
  ["for f in a b; do gcc $f.c; done", 0, COMPILE_ERROR],
  ["tsc | tail -2", 0, "Found 3 errors in 2 files.\n"],
  ["make 2>&1 | tail -1", 0, "make: *** [Makefile:3: all] Error 1\n"],
  ["./gradlew build | tail -1", 0, "BUILD FAILED in 3s\n"],
  ['./sync.sh; echo "exit: $?"', 0, "config is stale\nexit: 1\n"],
  ["make | tail; echo $?", 0, `${COMPILE_ERROR}0\n`],
  ["curl -sS localhost:1 | jq .", 0, "curl: (7) Failed to connect\n"],
  ["timeout 5 pytest", 124, "collecting\n"],
  ["timeout 5 npm run dev", 124, OLD_LOG],
  ["make >/dev/null 2>&1", 2, ""],
  ["cat a.log; exit 1", 1, OLD_LOG],
])("%s with exit code %i is a failure", (command, exitCode, output) => {
  expect(analyse({ command, exitCode, output }, redact)).toBeDefined();
});

test("output without an exit code counts as failed", () => {
  expect(analyse({ output: "it broke" }, redact)?.headline).toBe("it broke");
});

test("the tool is the program that did the work", () => {
  expect(failureOf(COMPILE_ERROR, { command: "cd web && npx tsc | tail", exitCode: 0 }).tool).toBe("tsc");
  expect(failureOf(COMPILE_ERROR).tool).toBeNull();
});

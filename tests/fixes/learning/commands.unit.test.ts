import { expect, test } from "vitest";
import { analyse } from "../../../src/fingerprint/analyse.ts";
import { failingRunOf } from "../../../src/fixes/learning/commands/failing-run.ts";
import { passingStep } from "../../../src/fixes/learning/commands/rerun.ts";
import { readShellLine } from "../../../src/fixes/learning/commands/shell-line.ts";
import { times } from "../../support/scratch.ts";

const redact = (text) => text;
const read = (line, cwd = "/work/shop") => readShellLine(line, { worktree: "/work/shop", cwd, redact });

function passes(
  failed,
  rerun,
  { error = "Error: port is not set", output = "", exitCode = 0, cwd = undefined } = {},
) {
  const failure = analyse({ command: failed, output: error, exitCode: 1 }, redact);
  const run = failingRunOf(read(failed), failure, error);
  return (
    passingStep({ command: rerun, steps: read(rerun, cwd), output, exitCode }, run, failure) !== undefined
  );
}

test.each([
  ["npm test", "npm run test --silent 2>&1 | tee log"],
  ["vitest run", "npx vitest run > out.log"],
  ["./node_modules/.bin/tsc -p .", "pnpm exec tsc -p ."],
  ["pytest tests/", "uv run python -m pytest -q tests"],
  ["cd web && npm test", "npm --prefix web test"],
  ["cd /work/shop/web && make", "make -C ./web"],
  ["node /work/shop/check.js", "timeout 60 node ./check.js"],
  ["sh check.sh", "bash check.sh"],
  ["npm test", "sh gen.sh && npm test && echo fine"],
])("`%s` passes as `%s`", (failed, rerun) => {
  expect(passes(failed, rerun)).toBe(true);
});

test.each([
  ["cd web && npm test", "cd api && npm test"],
  ["pnpm --filter web test", "pnpm --filter api test"],
  ["./web/check.sh", "./api/check.sh"],
  ["pytest", "pytest -k 'not slow'"],
  ["npm run build && npm test", "npm test"],
  ["npm test", "true || npm test"],
  ["node server.js", "node server.js &"],
  ["npm test", "npm test >/dev/null 2>&1 || true"],
  ["npm test", "npm test 2>/dev/null; echo done"],
  ["npm test", "npm test 2>&1 | grep passing"],
  ["npm test", "npm test | wc -l"],
])("`%s` does not pass as `%s`", (failed, rerun) => {
  expect(passes(failed, rerun)).toBe(false);
});

test.each([
  ["npm run build && npm test", "> shop@1.0.0 build\nError: no port", "npm run build", "npm test"],
  ["npm ci && npm test", "> shop@1.0.0 test\nError: no port", "npm test", "npm ci"],
  [
    "make build && make test",
    "Error: no port\nmake: *** [Makefile:2: build] Error 1",
    "make build",
    "make test",
  ],
  ["sh gen.sh && node check.js", "Error: no port\n    at main (check.js:1:1)", "node check.js", "sh gen.sh"],
])("of `%s`, the step that the output points to is the one to pass", (failed, error, culprit, other) => {
  expect([passes(failed, culprit, { error }), passes(failed, other, { error })]).toEqual([true, false]);
});

test("the whole suite passing covers the part of it that failed", () => {
  const error = "FAILED tests/test_cart.py::test_total - assert 1 == 2";
  expect(passes("pytest tests/test_cart.py -k total", "pytest -q", { error, output: "9 passed" })).toBe(true);
});

test("the same words in another folder are another command", () => {
  expect(passes("npm test", "npm test", { cwd: "/work/shop/web" })).toBe(false);
  expect(passes("cd web && npm test", "npm test", { cwd: "/work/shop/web" })).toBe(true);
});

test("behind a pipe, a pass counts only if the error would have been visible", () => {
  const full = times(5, (index) => `line ${index}`).join("\n");
  expect([
    passes("make", "make 2>&1 | head -5", { output: "one line" }),
    passes("make", "make 2>&1 | head -5", { output: full }),
    passes("make", "make 2>&1 | tail -n 5", { output: full }),
    passes("make", "make 2>&1 | tail -n 5", { output: `${full}\n12 passed` }),
    passes("make 2>&1 | grep Error", "make 2>&1 | grep Error", { exitCode: 1 }),
    passes("make", "make || true"),
    passes("make", "make || true", { error: "" }),
    passes("make", "make", { exitCode: 130 }),
    passes("make | head -5", "make | head -5", { output: full }),
    passes("make | tail -5", "make | tail -5", { output: full }),
    passes("make", 'make >log 2>&1; echo "exit $?"; tail log', { output: "exit 0\nbuilt" }),
  ]).toEqual([true, false, false, true, false, true, false, false, false, true, true]);
});

test("a narrower run counts if it shows every failing test passing", () => {
  const failed = (...names) =>
    names.map((name) => `FAILED tests/test_cart.py::${name} - assert 1 == 2`).join("\n");
  const one = { error: failed("test_total") };
  const verbose = (name) => `tests/test_cart.py::${name} PASSED [100%]\n1 passed`;
  expect([
    passes("pytest", "pytest -v -k total", { ...one, output: verbose("test_total") }),
    passes("pytest", "pytest tests/test_cart.py::test_total", { ...one, output: "1 passed" }),
    passes("pytest", "pytest tests/test_cart.py", { ...one, output: "4 passed" }),
    passes("pytest", "pytest -v -k tax", { ...one, output: verbose("test_total_with_tax") }),
    passes("pytest", "pytest tests/test_cart.py -k tax", { ...one, output: "1 passed" }),
    passes("pytest", "pytest tests/test_pay.py", { ...one, output: "4 passed" }),
    passes("pytest", "pytest tests/test_cart.py::test_total", { ...one, output: "1 skipped" }),
    passes("pytest", "pytest -v -k total", {
      error: failed("test_total", "test_tax"),
      output: verbose("test_total"),
    }),
  ]).toEqual([true, true, true, false, false, false, false, false]);
});

test.each([
  ["none", ["cat a.js", "git status", "git stash list", "sleep 5", "grep -r x . 2>/dev/null"]],
  [
    "checks",
    ["git add -A", "npm run lint", "npx tsc", "docker ps", "node --version", "pip list", "ls > /tmp/files"],
  ],
  [
    "changes",
    ["npm ci", "sh gen.sh", "docker compose up -d", "export A=1", "git submodule update", "eslint --fix ."],
  ],
  ["handles_files", ["cp .env.example .env", "rm -rf node_modules", "chmod +x run.sh"]],
  ["edits", ["sed -i s/a/b/ x", "echo A=1 >> .env", "git checkout -- a.js", "git restore a.js", "patch -p1"]],
  ["moves", ["git checkout main", "git switch -c fix", "git reset --hard"]],
  ["merges", ["git -C . pull", "git rebase main", "git merge main", "git cherry-pick 67f9c04"]],
  ["stashes", ["git stash", "git stash push -u"]],
  ["unstashes", ["git stash pop", "git stash apply"]],
  ["unknown", ["node -e 'x()'", "python3 - <<END\nx()\nEND"]],
])("%s: %j", (effect, lines) => {
  expect(lines.map((line) => read(line)[0].effect)).toEqual(lines.map(() => effect));
});

test("a command is stored as it was written, to be run from the root of the worktree", () => {
  expect(read("cd /work/shop/web && A=1 waysign run -- rm -r 'a b' dist/* 2>&1").at(-1).text()).toBe(
    "cd web && A=1 rm -r 'a b' dist/*",
  );
});

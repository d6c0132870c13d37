import { describe, expect, test } from "vitest";
import { FakeAgent } from "./fake-agent.ts";

const notFound = (program) => `bash: line 1: ${program}: command not found`;
const noModule =
  "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nModuleNotFoundError: No module named 'httpx'";
const failingTest =
  "--- FAIL: TestCommit (0.01s)\n    repo_test.go:12: cannot sign the commit: no secret key\nFAIL";

const fixTextsOf = (failed, output, ...next) =>
  next.reduce((agent, line) => agent.run(line), new FakeAgent().run(failed, output)).fixTexts;

describe("a command fix holds only the difference", () => {
  test.each([
    [
      "python tools/a.py --all",
      notFound("python"),
      "python3 tools/a.py --all",
      "Use `python3` in place of `python`",
    ],
    ["python a.py", noModule, "uv run python a.py", "Use `uv run python` in place of `python`"],
    ["timeout 60 make check", notFound("timeout"), "make check", "Leave out `timeout`"],
    [
      "npm run typecheck",
      'npm error Missing script: "typecheck"',
      "npm run type-check",
      "Use `npm run type-check` in place of `npm run typecheck`",
    ],
    [
      "pnpm --filter web typecheck",
      'ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT  None of the selected packages has a "typecheck" script',
      "pnpm --filter web type-check",
      "Use `pnpm --filter web type-check` in place of `pnpm --filter web typecheck`",
    ],
    [
      "pnpm --filter web typecheck",
      'ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT  None of the selected packages has a "typecheck" script',
      "pnpm --filter web exec tsc --noEmit",
      "Use `pnpm --filter web exec tsc --noEmit` in place of `pnpm --filter web typecheck`",
    ],
    [
      "node build.js --minify",
      "error: unknown option '--minify'",
      "node build.js --compress",
      "Use `node build.js --compress` in place of `node build.js --minify`",
    ],
    [
      "./run.sh",
      "bash: ./run.sh: Permission denied",
      "bash run.sh",
      "Use `bash run.sh` in place of `./run.sh`",
    ],
    [
      "make test",
      "make: *** No rule to make target 'test'.  Stop.",
      "make -C api test",
      "Run it in `api`, as in `cd api && make test`",
    ],
    [
      "python3 tool.py",
      "usage: tool.py --env ENV [--user USER]\ntool.py: error: the following arguments are required: --env",
      "python3 tool.py --env staging --user ada",
      "Use `python3 tool.py --env staging` in place of `python3 tool.py`",
    ],
    ["gh pr diff 12 --stat", "unknown flag: --stat", "gh pr diff 12", "Leave out `--stat`"],
    [
      "go test ./repo",
      failingTest,
      "GIT_CONFIG_GLOBAL=/dev/null go test ./repo",
      "Use `GIT_CONFIG_GLOBAL=/dev/null go test` in place of `go test`",
    ],
    [
      "node migrate.js",
      "Error: Missing DATABASE_URL\n    at main (migrate.js:3:9)",
      "op run --env-file=.env.tpl -- node migrate.js",
      "Use `op run --env-file=.env.tpl -- node migrate.js` in place of `node migrate.js`",
    ],
    [
      "grep -rn total --include=*.go .",
      "zsh: no matches found: --include=*.go",
      "grep -rn total --include='*.go' .",
      "Quote a pattern that the shell must not expand, as in `--include='*.go'`",
    ],
  ])("%s", (failed, output, worked, fix) => {
    expect(fixTextsOf(failed, output, worked)).toEqual([fix]);
  });

  test("a value comes with its flag", () => {
    const error = "GraphQL: Could not resolve to a Repository with the name 'me/shop'. (repository)";
    expect(fixTextsOf("gh pr close 7 --repo me/shop", error, "gh pr close 7 --repo acme/shop")).toEqual([
      "Use `gh pr close --repo acme/shop` in place of `gh pr close --repo me/shop`",
    ]);
  });

  test("a folder is not lost", () => {
    expect(fixTextsOf("npm run lint", 'npm error Missing script: "lint"', "cd web && npm run lint")).toEqual([
      "Run it in `web`, as in `cd web && npm run lint`",
    ]);
  });

  test("a shell that stayed in a folder is sent to the root", () => {
    const agent = new FakeAgent()
      .in("web")
      .run("git add web/a.ts", "fatal: pathspec 'web/a.ts' did not match any files");
    expect(agent.in("").run("git add web/a.ts").fixTexts).toEqual([
      expect.stringContaining("repository root"),
    ]);
  });
});

describe("no fix is learned from", () => {
  test.each([
    ["more output", "go test ./repo", failingTest, "go test -v ./repo"],
    ["a choice of tests", "go test ./repo", failingTest, "go test ./repo -run TestOther"],
    ["a flag that may leave the test out", "go test ./repo", failingTest, "go test -short ./repo"],
    ["a variable for debugging", "go test ./repo", failingTest, "NODE_DEBUG=fs go test ./repo"],
    ["a process id", "node stop.js", "Error: WORKER_PID is not set", "WORKER_PID=16681 node stop.js"],
    ["another file", "python a.py", noModule, "python b.py"],
    ["another script", "npm run lint", "error: the rules cannot be loaded from disk", "npm run format"],
    ["a look elsewhere", "ls docs/api", "ls: cannot access 'docs/api': No such file or directory", "ls docs"],
    [
      "doing without a path",
      "git add a.ts b.ts",
      "fatal: pathspec 'b.ts' did not match any files",
      "git add a.ts",
    ],
  ])("%s", (_, failed, output, worked) => {
    expect(fixTextsOf(failed, output, worked)).toEqual([]);
  });

  test("a command after an edit that may have been the fix", () => {
    const agent = new FakeAgent({ "repo.go": "" })
      .run("go test ./repo", failingTest)
      .write({ "repo.go": "fixed\n" });
    expect(Object.values(agent.run("CI=1 go test ./repo").fixes).map(({ kind }) => kind)).not.toContain(
      "command",
    );
  });

  test("a command after eight others", () => {
    const others = ["a", "b", "c", "d", "e", "f", "g", "h"].map((name) => `make ${name}`);
    const after = (between) => fixTextsOf("python a.py", noModule, ...between, "uv run python a.py");
    expect([after(others.slice(1)).length, after(others).length]).toEqual([1, 0]);
  });
});

test("a command that gets as far as testing has got past its error", () => {
  const agent = new FakeAgent().run("pytest tests/test_a.py", notFound("pytest"));
  agent.run("python3 -m pytest tests/test_a.py", "FAILED tests/test_a.py::test_sum - assert 1 == 2");
  expect(agent.fixTexts).toEqual(["Use `python3 -m pytest` in place of `pytest`"]);
});

test.each([
  ["git commit -m x", "husky - pre-commit script failed (code 1)", "git commit --no-verify -m x"],
  [
    "make install",
    "install: cannot create regular file '/usr/bin/x': Permission denied",
    "sudo make install",
  ],
  ["git commit -m y", "error: the commit was refused by a check", "NO_CHECKS=1 git commit -m y"],
  ["node migrate.js", "error: refusing to drop a column that has rows", "node migrate.js --allow-data-loss"],
  ["npm ci", "npm error code SELF_SIGNED_CERT_IN_CHAIN", "NODE_TLS_REJECT_UNAUTHORIZED=0 npm ci"],
])("getting around `%s` is never offered without a person's approval", (failed, output, worked) => {
  const changes = Object.values(new FakeAgent().run(failed, output).run(worked).fixes);
  expect(changes.filter(({ doubt }) => doubt !== "unsafe")).toEqual([]);
});

test("a command that prints the same error has not got past it, whatever its exit code", () => {
  const error = "error: the totals do not add up";
  expect(
    new FakeAgent().run("node check.js", error).run("node check.js --lenient", error, 0).fixTexts,
  ).toEqual([]);
});

test("variables that are missing one after the other each get their fix", () => {
  const agent = new FakeAgent().run("node a.js", "Error: APP_ENV is not set");
  agent.run("APP_ENV=dev node a.js", "Error: APP_ZONE is not set").run("APP_ENV=dev APP_ZONE=eu node a.js");
  expect(agent.fixTexts).toEqual([
    expect.stringContaining("APP_ENV=dev"),
    expect.stringContaining("APP_ZONE=eu"),
  ]);
});

test.each([
  ["9f8a7b6c5d4e3f2a1b0c9d8e", "<secret>"],
  ["Tr0ub4dor3xx", "<secret>"],
  ["eu-central-1", "eu-central-1"],
  ["go1.25.2+auto", "go1.25.2+auto"],
  ["--max-old-space-size=4096", "--max-old-space-size=4096"],
])("the value %s of a variable is stored as %s", (value, shown) => {
  for (const line of [`SHOP_SK=${value} node a.js`, `export SHOP_SK=${value} && node a.js`])
    expect(fixTextsOf("node a.js", "Error: SHOP_SK is not set", line)).toEqual([
      expect.stringContaining(`SHOP_SK=${shown}`),
    ]);
});

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DRIVERS } from "./drivers/all.ts";
import { claude } from "./drivers/claude.ts";
import { codex } from "./drivers/codex.ts";
import { gemini } from "./drivers/gemini.ts";
import { Machine } from "./machine.ts";

// Two failures, because an agent is told of each only once.
const BUILD = {
  output: "Error: Cannot find module 'dayjs'",
  fix: "Install the dependencies again, since the lock file has changed.",
};
const MIGRATE = {
  output: "Error: connect ECONNREFUSED 127.0.0.1:5432",
  fix: "Start the database container before migrating.",
};

const failing = ({ output }) => `echo "${output}" >&2\nexit 1\n`;
const FILES = { "build.sh": failing(BUILD), "migrate.sh": failing(MIGRATE) };

describe.each(DRIVERS)("$name", (driver) => {
  test("a fix from another worktree is in the next request, also behind a pipe", async () => {
    const machine = new Machine(FILES);
    await machine.connect(driver);
    const elsewhere = machine.worktree("search");
    for (const { output, fix } of [BUILD, MIGRATE]) await machine.box.recordWithFix(elsewhere, output, fix);

    const session = await machine.start(driver, machine.worktree("payments"));
    expect.soft(await session.shell("sh build.sh")).toContain(BUILD.fix);
    expect.soft(await session.shell("sh migrate.sh 2>&1 | tail -n 5")).toContain(MIGRATE.fix);
    await session.finish();
  });
});

test("a fix recorded through MCP under Codex is handed to Claude Code in another worktree", async () => {
  const machine = new Machine(FILES);
  await machine.connect(codex);
  await machine.connect(claude);

  const first = await machine.start(codex, machine.worktree("search"));
  expect(await first.shell("sh build.sh")).toContain(BUILD.output);
  const recalled = await first.mcp("recall", { text: BUILD.output });
  const [fingerprint] = /(?<![\w-])[0-9a-f]{12}(?![\w-])/.exec(recalled) ?? [];
  expect(fingerprint, `a fingerprint in:\n${recalled}`).toBeDefined();
  await first.mcp("fix", { fingerprint, text: BUILD.fix });
  await first.finish();

  const second = await machine.start(claude, machine.worktree("payments"));
  expect(await second.shell("sh build.sh")).toContain(BUILD.fix);
  await second.finish();
  const { failure } = await machine.waysign("show", fingerprint);
  expect(failure.occurrences).toBe(2);
});

test("a fix learned from Codex at work, with nothing written down, arrives in Gemini CLI", async () => {
  const machine = new Machine({
    "check.sh": 'grep -q eu settings.txt || { echo "Error: no region is set" >&2; exit 1; }\n',
    "settings.txt": "region=\n",
  });
  await machine.connect(codex);
  await machine.connect(gemini);
  async function mend(driver, name) {
    const worktree = machine.worktree(name);
    const session = await machine.start(driver, worktree);
    const told = await session.shell("sh check.sh");
    await session.edit(join(worktree, "settings.txt"), "region=", "region=eu-north");
    await session.shell("sh check.sh");
    await session.finish();
    return told;
  }

  expect(await mend(codex, "search")).not.toContain("eu-north");
  expect(await mend(gemini, "payments")).toContain("+region=eu-north");
  const { fixes } = await machine.waysign("list", "--kind", "fix");
  expect(fixes).toMatchObject([{ origin: "observed", agent: "codex-search", successes: 1 }]);
});

test("a command remedy reaches Claude Code after its failure, and the next session in its brief", async () => {
  const machine = new Machine({
    "build.sh": '[ "$1" = --compress ] || { echo "unknown option: $1" >&2; exit 2; }\n',
  });
  await machine.connect(claude);
  const remedy = "Use `sh build.sh --compress` in place of `sh build.sh --minify`";
  const told = [];
  for (const name of ["search", "payments", "stock"]) {
    const session = await machine.start(claude, machine.worktree(name));
    told.push(
      [await session.read(), await session.shell("sh build.sh --minify")].map((text) =>
        text.includes(remedy),
      ),
    );
    await session.shell("sh build.sh --compress");
    await session.finish();
  }
  expect(told).toEqual([
    [false, false],
    [false, true],
    [false, true],
  ]);

  const session = await machine.start(claude, machine.worktree("refunds"));
  expect(await session.read()).toContain(`unknown option: --minify → ${remedy}`);
  await session.finish();
});

// As much of macOS and Windows as another system can show. Their kernels and file systems are not here.
import { readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SETUPS } from "../../../hooks/setups.ts";
import { generalSteps } from "../../../src/install/init/steps.ts";
import { desktop, writeProgram } from "../../support/desktop.ts";
import { FakeHost } from "../../support/host.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

/** The daemon and the launchers start `process.execPath`, which so hands the disguise on. */
const disguise = (node) => `Object.defineProperty(process, "platform", { value: "darwin" });
process.execPath = ${JSON.stringify(node)};
const fs = require("node:fs");
for (const name of ["existsSync", "readFileSync", "readlinkSync"]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => real(String(path).startsWith("/proc/") ? "/no-such-folder" : path, ...rest);
}`;

test("in three worktrees of a monorepo, on macOS's code paths: no /proc, a linked /tmp, a long home with spaces", async () => {
  const { box, repo, bin } = desktop({
    "packages/api/test.js": 'require("../core/built.js");\n',
    "packages/core/build.js": 'require("fs").writeFileSync(__dirname + "/built.js", "");\n',
    ".gitignore": "built.js\n",
  });
  const [node, preload, temporary] = [join(bin, "node"), join(box.root, "macos.cjs"), join(box.root, "tmp")];
  writeFiles(box.root, { "macos.cjs": disguise(node) });
  writeProgram(bin, "node", `#!/bin/sh\nexec "${process.execPath}" --require "${preload}" "$@"\n`);
  symlinkSync(box.folder("private-tmp"), temporary);
  const WAYSIGN_HOME = box.folder("Users/a user with a rather long name/Library/Application Support/waysign");
  Object.assign(box.env, box.machine({ WAYSIGN_HOME }), {
    NODE_OPTIONS: `--require ${preload}`,
    TMPDIR: temporary,
    SANDBOX_RUNTIME: "",
  });

  await box.json(repo, ["init", "--host", "claude"]);
  await box.json(repo, ["task", "add", "Add refunds"]);
  const [east, west, north] = ["east", "west", "north"].map((name) => box.worktree(repo, name));
  const host = await FakeHost.started(box, east);
  await host.json(["claim", "T-001"]);
  await box.json(west, ["claim", "T-001"], { exit: 6 });

  const run = (cwd, script) => box.cli(cwd, ["run", "--", "node", script]);
  await run(join(west, "packages/api"), "test.js");
  await run(west, "packages/core/build.js");
  await run(join(west, "packages/api"), "test.js");
  expect((await run(north, "packages/api/test.js")).stderr).toContain(
    "> Run `node packages/core/build.js` first",
  );

  await box.json(north, ["sync"]);
  const daemon = JSON.parse(readFileSync(join(WAYSIGN_HOME, "daemon/daemon.json"), "utf8"));
  expect([daemon.process.scope, Buffer.byteLength(daemon.socket) < 104]).toEqual(["darwin", true]);
  expect((await box.json(north, ["doctor"])).state).toBe("ready");
  await host.kill();
  await box.json(west, ["claim", "T-001"]);
});

const SQLITE = Number(process.versions.napi) >= 10 ? "better-sqlite3-13" : "better-sqlite3";

/** Notes each start of `ps`, and whether the board could be locked at that moment. */
const watchPs = (boardFile, log) => `const processes = require("node:child_process");
const { spawnSync } = processes;
processes.spawnSync = (program, ...rest) => {
  if (program === "ps") {
    const Database = require(${JSON.stringify(createRequire(import.meta.url).resolve(SQLITE))});
    const board = new Database(${JSON.stringify(boardFile)}, { timeout: 0 });
    let state = "free";
    try { board.exec("BEGIN IMMEDIATE; ROLLBACK"); } catch { state = "locked"; }
    board.close();
    fs.appendFileSync(${JSON.stringify(log)}, state + " ");
  }
  return spawnSync(program, ...rest);
};`;

test("without /proc, a tool's hooks start no ps, and nothing starts it while the board is locked", async () => {
  const { box, repo, add } = boardSandbox();
  const id = await add("Refunds");
  const [preload, log] = [join(box.root, "macos.cjs"), join(box.root, "ps.log")];
  const watch = watchPs(join(repo, ".git/waysign/board.db"), log);
  writeFiles(box.root, { "macos.cjs": `${disguise(process.execPath)}\n${watch}`, "ps.log": "" });
  box.env.NODE_OPTIONS = `--require ${preload}`;
  const [east, west] = [await FakeHost.started(box, repo), await FakeHost.started(box, repo)];
  await east.json(["claim", id, "--files", "src"]);
  for (const args of [
    ["claim", id],
    ["claim", "--next"],
    ["reserve", "src"],
    ["send", "all", "hi"],
    ["status"],
  ])
    await west.json(args);
  const before = readFileSync(log, "utf8");
  expect(before).toMatch(/^(free )+$/);

  expect(await west.edit("src/pay.ts")).toContain("reserved");
  await west.bash("touch notes");
  expect(readFileSync(log, "utf8")).toBe(before);
});

test("on Windows, init says that its hooks need WSL", async () => {
  const { box, repo } = desktop();
  const workspace = await box.workspace(repo);
  expect(generalSteps(workspace, SETUPS, "win32")).toEqual([{ text: expect.stringContaining("WSL") }]);
  expect(generalSteps(workspace, SETUPS, "darwin")).toEqual([]);
});

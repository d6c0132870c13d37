import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { desktop, pictureOf, writeProgram } from "../../support/desktop.ts";
import { filesIn, writeFiles } from "../../support/scratch.ts";

const HOSTS = ["claude", "codex", "gemini", "opencode", "dsh", "copilot", "cursor"];
const ALL = HOSTS.flatMap((host) => ["--host", host]);
const read = (...parts) => parse(readFileSync(join(...parts), "utf8"));
const commandOf = (settings, event) => settings.hooks[event].at(-1).hooks[0].command;

function fire(box, cwd, command, event = "SessionStart") {
  const input = JSON.stringify({ hook_event_name: event, session_id: "s", cwd });
  return box.spawn(cwd, ["sh", "-c", command], { input }).ended;
}

test("it keeps what was there, changes nothing the second time, and is undone to the byte", async () => {
  const { box, repo, home, init } = desktop();
  writeFiles(home, {
    "dotfiles/claude.json": '\ufeff{\r\n\t"hooks": {"Stop": [{"hooks": [{"command": "say done"}]}]}\r\n}',
    ".claude.json": "{}",
    ".codex/config.toml": Buffer.from('# caf\xe9\nmodel = "x"', "latin1"),
    ".gemini/settings.json": '{\n  // why\n  "hooks": {},\n}\n',
    ".config/opencode/opencode.jsonc": Buffer.from('\ufeff{"theme": "x"}', "utf16le"),
    ".dsh/cordis.patch.yml": "[]\n",
    ".copilot/mcp-config.json": '{"mcpServers": {"theirs": {"command": "serve"}}}',
  });
  for (const folder of [".claude", ".cursor"]) mkdirSync(join(home, folder));
  symlinkSync("../dotfiles/claude.json", join(home, ".claude/settings.json"));
  chmodSync(join(home, ".gemini/settings.json"), 0o666);
  const before = pictureOf(box.root);
  const planned = await init("--dry-run");
  expect(pictureOf(box.root)).toEqual(before);

  const homeBefore = pictureOf(home);
  const { hosts, changes, steps } = await init();
  expect([hosts.map(({ name }) => name), changes]).toEqual([HOSTS, planned.changes]);
  expect(readFileSync(join(home, "dotfiles/claude.json"), "utf8")).toMatch(
    /^\ufeff.*say done.*waysign-hook/s,
  );
  expect(JSON.stringify(steps)).toMatch(/permissions\.allow.*\/hooks.*writable_roots.*\.git\/waysign/);
  expect([existsSync(join(repo, ".git/waysign")), box.git(repo, "status", "--porcelain")]).toEqual([
    true,
    "",
  ]);
  expect((await init()).changes).toEqual([]);

  await init("--undo");
  expect(pictureOf(home)).toEqual(homeBefore);
  expect((await init("--undo")).changes).toEqual([]);
});

test("it finds a host by its program, and follows the variables that move its folder", async () => {
  const { box, bin, init } = desktop();
  expect(await init()).toMatchObject({ hosts: [], steps: [{ text: expect.stringContaining("--host") }] });
  writeProgram(bin, "claude", "#!/bin/sh\nexit 1\n");
  box.env.CLAUDE_CONFIG_DIR = join(box.root, "elsewhere");
  expect((await init()).hosts).toMatchObject([{ name: "claude" }]);
  expect(read(box.env.CLAUDE_CONFIG_DIR, ".claude.json").mcpServers.waysign.args).toEqual(["mcp", "--if-on"]);
});

test("Copilot CLI is found by its program, and its folder by COPILOT_HOME", async () => {
  const { box, bin, init } = desktop();
  writeProgram(bin, "copilot", "#!/bin/sh\nexit 1\n");
  box.env.COPILOT_HOME = join(box.root, "elsewhere");
  expect((await init()).hosts).toMatchObject([{ name: "copilot" }]);
  expect(read(box.env.COPILOT_HOME, "hooks/waysign.json").version).toBe(1);
  expect(read(box.env.COPILOT_HOME, "mcp-config.json").mcpServers.waysign.args).toEqual(["mcp", "--if-on"]);
});

test("timeouts are in each host's own unit", async () => {
  const { home, init } = desktop();
  await init(...ALL);
  const timeout = (file, event) => read(home, file).hooks[event][0].hooks[0].timeout;
  expect([
    timeout(".claude/settings.json", "PreToolUse"),
    timeout(".claude/settings.json", "UserPromptSubmit"),
    timeout(".gemini/settings.json", "BeforeTool"),
    timeout(".codex/hooks.json", "SessionEnd"),
    read(home, ".cursor/hooks.json").hooks.preToolUse[0].timeout,
    read(home, ".copilot/hooks/waysign.json").hooks.preToolUse[0].timeoutSec,
  ]).toEqual([5, 10, 10_000, 3, 10, 10]);
});

test("its hooks act only where it was run, under another Node, and from a path with a quote", async () => {
  const { box, repo, bin, home, init } = desktop();
  Object.assign(box.env, box.machine({ WAYSIGN_HOME: box.folder("it's $mine") }, true));
  await init("--host", "gemini");
  writeProgram(bin, "node", "#!/bin/sh\nexit 1\n");
  const command = `unset WAYSIGN_HOME; ${commandOf(read(home, ".gemini/settings.json"), "SessionStart")}`;
  expect((await fire(box, box.worktree(repo, "later"), command)).stdout).toContain(
    "you are agent gemini-later",
  );
  expect((await fire(box, box.repo(), command)).stdout).toBe("");
  expect(existsSync(join(home, ".local"))).toBe(false);
});

test("once waysign is gone its hooks block nothing, and say so at the start", async () => {
  const { box, repo, home, init } = desktop();
  await init("--host", "gemini");
  rmSync(join(box.env.WAYSIGN_HOME, "bin"), { recursive: true });
  const settings = read(home, ".gemini/settings.json");
  const start = await fire(box, repo, commandOf(settings, "SessionStart"));
  expect(JSON.parse(start.stdout).hookSpecificOutput.additionalContext).toContain("waysign cannot start");
  expect(await fire(box, repo, commandOf(settings, "BeforeTool"))).toMatchObject({
    code: 0,
    stdout: "{}\n",
    stderr: "",
  });
});

test("--project writes files that name no path, and work in a clone without init", async () => {
  const { box, repo, home, init } = desktop();
  const before = pictureOf(home);
  await init("--project", ...ALL);
  expect(pictureOf(home)).toEqual(before);
  box.commit(repo);
  const files = box.git(repo, "ls-files").split("\n");
  expect(files.filter((file) => readFileSync(join(repo, file), "utf8").includes(box.root))).toEqual([]);
  const clone = box.clone(repo);
  const command = commandOf(read(clone, ".codex/hooks.json"), "SessionStart");
  expect((await fire(box, clone, command)).stdout).toContain("you are agent codex-shop");
  await init("--project", "--undo");
  expect(box.git(repo, "ls-files", "--deleted").split("\n")).toEqual(files);
});

test.each([
  ["claude", "copilot"],
  ["copilot", "claude"],
])("a project's .mcp.json outlasts %s, and goes with %s", async (first, last) => {
  const { box, repo, init } = desktop();
  await init("--project", "--host", first, "--host", last);
  await init("--project", "--undo", "--host", first);
  expect(read(repo, ".mcp.json").mcpServers).toHaveProperty("waysign");
  expect((await init("--project", "--undo", "--host", first)).hosts).toEqual([]);
  await init("--project", "--undo", "--host", last);
  expect(box.git(repo, "status", "--porcelain")).toBe("");
});

test("--project follows no link out of the repository", async () => {
  const { box, repo, home } = desktop();
  symlinkSync(home, join(repo, ".claude"));
  const { error } = await box.json(repo, ["init", "--project", "--host", "claude"], { exit: 5 });
  expect([error.message, existsSync(join(home, "settings.json"))]).toEqual([
    expect.stringContaining("link"),
    false,
  ]);
});

test("one broken file is named with its line, and nothing at all is written", async () => {
  const { box, repo, home } = desktop();
  writeFiles(home, { ".cursor/mcp.json": '{\n  "key": "hunter2"\n  "b": 1\n}' });
  const before = pictureOf(box.root);
  const { error } = await box.json(repo, ["init", ...ALL], { exit: 5 });
  expect(error).toMatchObject({ file: join(home, ".cursor/mcp.json"), line: 3 });
  expect(JSON.stringify(error)).not.toContain("hunter2");
  expect(pictureOf(box.root)).toEqual(before);
});

test("undoing one host leaves what another needs, and a skill that the user took over stays", async () => {
  const { box, home, init } = desktop();
  await init("--host", "codex", "--host", "gemini");
  writeFiles(home, { ".agents/skills/waysign-fix/SKILL.md": "mine" });
  await init("--undo", "--host", "codex");
  expect(existsSync(join(home, ".codex"))).toBe(false);
  expect(await init("--host", "gemini")).toMatchObject({
    changes: [],
    steps: [{ text: expect.stringContaining("your own") }, {}],
  });
  await init("--undo");
  expect(filesIn(join(home, ".agents"))).toEqual([join(home, ".agents/skills/waysign-fix/SKILL.md")]);
  expect(existsSync(join(box.env.WAYSIGN_HOME, "bin"))).toBe(false);
});

// Events off the usual path: outside the host's repository, edits through the shell, and Copilot's and
// Cursor's quirks.
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { captured } from "../../support/fixtures.ts";
import { FakeHost } from "../../support/host.ts";
import { CHECK, FIXED, failAndFix, shop } from "../../support/learning.ts";
import { boardSandbox } from "../../support/sandbox.ts";

describe("an agent that was started above its repositories", () => {
  async function setUp() {
    const scene = shop();
    const { box, repo } = scene;
    const above = box.folder("projects");
    box.git(repo, "worktree", "add", join(above, "west"));
    const lead = (...args) => box.json(repo, args, { as: "lead" });
    await lead("register");
    return { ...scene, lead, above, host: await FakeHost.started(box, above) };
  }

  test("is warned of a reservation, handed a fix, and learned from", async () => {
    const { agent, fixes, lead, host } = await setUp();
    await failAndFix(await agent("east"));
    await lead("reserve", "notes.md");
    expect(await host.edit("west/notes.md")).toContain("reserved by lead");
    expect(await host.bash(`cd west && ${CHECK}`)).toContain("+region=eu-north");
    await host.edit("west/settings", FIXED);
    await host.bash(`cd west && ${CHECK}`);
    expect(await fixes()).toMatchObject([{ successes: 1 }]);
  });

  test("is known only to the boards that it works on, which each get its stop and its end", async () => {
    const { box, repo, above, host } = await setUp();
    const other = join(above, "other");
    box.git(above, "init", other);
    await box.json(other, ["register"], { as: "lead" });
    const stateIn = async (cwd) =>
      (await box.json(cwd, ["status"])).agents.find((one) => one.host === "claude")?.state;
    await host.bash("cat west/notes.md");
    expect(await stateIn(repo)).toBeUndefined();

    await host.edit("west/notes.md");
    await host.edit("other/notes.md");
    for (const [cwd, name] of [
      [repo, "claude-west"],
      [other, "claude-other"],
    ])
      await box.json(cwd, ["send", name, `for ${name}`], { as: "lead" });
    const notices = [(await host.reply("Stop")).reason, await host.fire("UserPromptSubmit")];
    expect(notices.map((text) => /for (claude-\w+)/.exec(text)[1]).sort()).toEqual([
      "claude-other",
      "claude-west",
    ]);
    await host.fire("SessionEnd");
    expect([await stateIn(repo), await stateIn(other)]).toEqual(["gone", "gone"]);
  });

  test("gets one answer, even if a board fails just after it has given that answer", async () => {
    const { box, repo, above, host } = await setUp();
    const other = join(above, "other");
    box.git(above, "init", other);
    await box.json(other, ["register"], { as: "lead" });
    await host.edit("west/notes.md");
    await host.edit("other/notes.md");
    for (const [cwd, name] of [
      [repo, "claude-west"],
      [other, "claude-other"],
    ]) {
      await box.json(cwd, ["send", name, `for ${name}`], { as: "lead" });
      const { board } = await box.workspace(cwd);
      board.run("CREATE TRIGGER broken BEFORE INSERT ON notices BEGIN SELECT RAISE(ABORT, 'broken'); END");
    }
    expect((await host.fire("UserPromptSubmit")).match(/for claude-\w+/g)).toHaveLength(1);
  });

  test("is still warned of one repository's reservation, and handed its mail, after it has entered another", async () => {
    const { box, lead, host } = await setUp();
    const other = box.repo();
    await lead("reserve", "notes.md");
    const notes = join(host.cwd, "west/notes.md");
    host.cwd = other;
    await host.bash("true");
    expect(await host.edit(relative(other, notes))).toContain("reserved by lead");
    await lead("send", "claude-west", "rebase");
    expect(await host.bash("echo elsewhere")).toContain("rebase");
  });

  test("keeps its agent through /clear", async () => {
    const { host } = await setUp();
    await host.edit("west/notes.md");
    await host.fire("SessionEnd.clear");
    host.session = "new";
    await host.fire("SessionStart.clear");
    expect(await host.fire("UserPromptSubmit")).toContain("agent claude-west,");
  });

  test("is left alone where waysign is not on", async () => {
    const { lead, above, host } = await setUp();
    await lead("reserve", "notes.md");
    const edit = { tool_input: { file_path: join(above, "west/notes.md") } };
    expect(await host.reply("PreToolUse.edit", edit, ["--if-on"])).toBeUndefined();
  });
});

test("a turn that ends outside the repository still reaches its board", async () => {
  const { box, repo, agent } = shop();
  const host = await agent("west");
  host.cwd = box.folder("elsewhere");
  await host.fire("Stop");
  expect((await box.json(repo, ["status"])).agents).toMatchObject([
    { name: "claude-west", state: "waiting" },
  ]);
});

describe("a change of a reserved file through the shell", () => {
  async function setUp() {
    const { box, repo, agent } = shop({ "src/pay.ts": "a\n", "gen.sh": "echo b > src/made.ts\n" });
    await box.json(repo, ["reserve", "src"], { as: "lead" });
    return { box, repo, host: await agent("west") };
  }

  test.each([
    ["sed -i s/a/b/ src/pay.ts", "src/pay.ts"],
    ["cd src && echo b >> pay.ts && git commit -qam Pay", "src/pay.ts"],
    ["rm -r src", "src/pay.ts"],
    ["rm src/*.ts && git commit -qam Drop", "src/pay.ts"],
    ["sh gen.sh", "src/made.ts"],
  ])("is reported afterwards, once: %s", async (command, path) => {
    const { host } = await setUp();
    expect(await host.bash(command)).toContain(`"${path}" is reserved by lead`);
    expect(await host.bash(`${command}; true`)).not.toContain("reserved");
  });

  test("is not reported for a command that reads it, merges it or changes another", async () => {
    const { box, repo, host } = await setUp();
    box.commit(repo, { "src/pay.ts": "main\n" });
    for (const command of [
      "cat src/pay.ts",
      "git merge -q main && touch x",
      "cp src/pay.ts copy.ts",
      "echo b > src/pay.ts; git checkout -q src",
    ])
      expect(await host.bash(command)).toBe("");
  });
});

test("Copilot CLI, which runs Claude Code's hooks, is an agent of its own and is answered in its own format", async () => {
  const { box, repo } = boardSandbox();
  const payload = { ...captured("copilot", "claude.PostToolUse.shell-failure"), cwd: repo };
  const { tool_result, ...bare } = payload;
  const hear = async (fields) => (await box.hook(repo, fields)).stdout;
  expect(await hear({ ...bare, hook_event_name: "SessionStart" })).toBe("");
  await box.json(repo, ["send", "copilot-shop", "rebase on main"], { as: "lead" });
  for (const hook_event_name of ["Stop", "UserPromptSubmit"])
    expect(await hear({ ...bare, hook_event_name })).toBe("");
  expect(JSON.parse(await hear(payload))).toEqual({
    additionalContext: expect.stringContaining("rebase on main"),
  });
});

test("a payload that begins with a byte order mark is handled", async () => {
  const { box, repo } = boardSandbox();
  const payload = JSON.stringify({ ...captured("claude", "SessionStart"), cwd: repo });
  expect((await box.hook(repo, `\ufeff${payload}\r\n`)).stdout).toContain("you are agent claude-shop");
});

test("Cursor is kept going by mail at each prompt, however many follow-ups it has counted, but not after an abort", async () => {
  const { box, repo } = boardSandbox();
  const hear = async (hook_event_name, fields = {}) =>
    JSON.parse(
      (await box.hook(repo, { conversation_id: "c", hook_event_name, ...fields }, { host: "cursor" })).stdout,
    );
  const stopWithMail = async (fields) => {
    await hear("beforeSubmitPrompt");
    await box.json(repo, ["send", "cursor-shop", "rebase"], { as: "lead" });
    return "followup_message" in (await hear("stop", fields));
  };
  expect(await hear("preToolUse", { tool_name: "Shell", tool_input: { command: "ls" } })).toEqual({});
  const stops = [0, 1, 1].map((loop_count) => ({ status: "completed", loop_count }));
  const wentOn = [];
  for (const stop of [{ status: "aborted" }, ...stops]) wentOn.push(await stopWithMail(stop));
  expect(wentOn).toEqual([false, true, false, true]);
});

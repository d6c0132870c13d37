// Hooks that a process answers which is already there: Claude Code's MCP server, and a plugin's child.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { claude } from "../../../hooks/claude/adapter.ts";
import { MODEL_CALL_ID, payloadOf, TOOL_EVENTS } from "../../../hooks/claude/tool-hooks.ts";
import { RESIDENT_FAILED } from "../../../hooks/shared/contract.ts";
import { ResidentChild } from "../../../hooks/shared/resident-child.ts";
import { HOOK_PATH } from "../../../src/core/package.ts";
import { PLAYBOOK } from "../../guides/playbooks/support.ts";
import { captured, capturedNames } from "../../support/fixtures.ts";
import { boardSandbox, missingModule, SOON } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";
import { filledIn, ServedSession } from "../../support/served-session.ts";

/** A repository after `init`, in which this process is the only host. */
async function installed() {
  const { box, repo } = boardSandbox();
  await box.json(repo, ["init", "--host", "claude"]);
  const settingsFile = join(box.env.HOME, ".claude/settings.json");
  const hooks = () => JSON.parse(readFileSync(settingsFile, "utf8")).hooks;
  const lead = (...args) => box.json(repo, args, { as: "lead" });
  const env = { ...box.env, SANDBOX_RUNTIME: "1" };
  return {
    ...{ box, repo, lead, hooks, settingsFile },
    async serve() {
      const session = await ServedSession.start(repo, env);
      onTestFinished(() => session.client.close());
      expect(await session.quietCall()).toContain("waysign");
      return session;
    },
    prompt() {
      const input = JSON.stringify({ ...captured("claude", "UserPromptSubmit"), cwd: box.env.HOME });
      return box.spawn(repo, ["sh", "-c", hooks().UserPromptSubmit[0].hooks[0].command], { input }).ended;
    },
    toolHookTypes: () => Object.keys(TOOL_EVENTS).map((event) => hooks()[event]?.[0].hooks[0].type),
    async doctor() {
      const { checks } = await box.json(repo, ["doctor"], { env, exit: [0, 1, 4] });
      return checks.find(({ name }) => name === "residents");
    },
    unread: async () => (await lead("status")).agents.find(({ name }) => name === "claude-shop").unread,
  };
}

test("a tool hook's template carries all that the adapter reads of a real payload", () => {
  const read = (event) => ({ ...event, result: event.result?.() });
  const payloads = capturedNames("claude").map((name) => captured("claude", name));
  const ofTools = payloads.filter(({ hook_event_name: event }) => event in TOOL_EVENTS);
  expect(ofTools.length).toBeGreaterThan(10);
  for (const payload of [...ofTools, ...ofTools.map((one) => ({ ...one, is_interrupt: true }))])
    expect(read(claude.toEvent(payloadOf(filledIn(payload))))).toEqual(read(claude.toEvent(payload)));
});

test("the server gives fixes, mail and denials, follows settings, playbooks and the switch, and takes a huge result", async () => {
  const { box, repo, lead, serve } = await installed();
  const session = await serve();
  await box.recordWithFix(repo, missingModule("dayjs"), "Run npm ci", { as: "lead" });
  await session.before("node app.js");
  expect(await session.failed(missingModule("dayjs"))).toContain("Run npm ci");
  await lead("reserve", "cart.js");
  const edit = { tool_name: "Edit", tool_input: { file_path: join(repo, "cart.js") }, tool_use_id: "edit" };
  expect(await session.fire("PreToolUse", edit)).toContain("lead");

  await lead("send", "claude-shop", "Rebase first");
  writeFiles(repo, { ".waysign.yaml": "version: 1\nnotices:\n  mail: false\n" });
  expect(await session.quietCall()).toBe("");
  rmSync(join(repo, ".waysign.yaml"));
  await lead("off");
  expect(await session.quietCall()).toBe("");
  await lead("on");
  const image = {
    tool_name: "Read",
    tool_use_id: "read",
    tool_response: { base64: "A".repeat(11 * 2 ** 20) },
  };
  expect(await session.fire("PostToolUse", image)).toContain("Rebase first");
  expect(await session.quietCall()).toBe("");

  writeFiles(repo, { "docs/playbooks/gpu.yaml": PLAYBOOK });
  await session.before("nvidia-smi");
  expect(await session.failed("NVRM: Xid 79, GPU has fallen off the bus")).toContain(
    "The GPU has left the bus",
  );
});

test("the tool is not listed, and a call that a model made is refused", async () => {
  const session = await (await installed()).serve();
  expect((await session.client.listTools()).tools.map(({ name }) => name)).not.toContain("hook");
  await expect(session.passed("", { meta: { [MODEL_CALL_ID]: "toolu_1" } })).rejects.toThrow("no such tool");
});

test("a board that is deleted or migrated is opened anew, and after an upgrade the program answers", async () => {
  const { box, repo, lead, serve, doctor, unread } = await installed();
  const session = await serve();
  for (const name of ["board.db", "board.db-wal", "board.db-shm"]) rmSync(join(repo, ".git/waysign", name));
  await session.quietCall();
  await lead("send", "claude-shop", "Rebase first");

  const { board } = await box.workspace(repo);
  board.run("INSERT INTO schema_migrations (version, name, checksum) VALUES (999, '999-later.sql', '')");
  expect(await session.quietCall()).toBe("");
  board.run("DELETE FROM schema_migrations WHERE version = 999");
  expect(await unread()).toBe(1);

  const launcher = join(box.env.WAYSIGN_HOME, "bin/waysign-hook");
  writeFiles(box.env.WAYSIGN_HOME, {
    "bin/waysign-hook": readFileSync(launcher, "utf8").replace("\n", `\ntouch '${join(repo, "ran")}'\n`),
  });
  expect(await session.quietCall()).toContain("Rebase first");
  expect(existsSync(join(repo, "ran"))).toBe(true);
  expect(await doctor()).toMatchObject({ state: "note", message: expect.stringContaining("older than") });
});

test("while the server is hung or dead no mail is lost, and prompts switch the tool hooks to the program and back", async () => {
  const { lead, serve, prompt, toolHookTypes, doctor, unread, settingsFile } = await installed();
  const [served, unserved] = [Array(3).fill("mcp_tool"), Array(3).fill("command")];
  const written = readFileSync(settingsFile, "utf8");
  const session = await serve();
  await prompt();
  expect(toolHookTypes()).toEqual(served);

  await lead("send", "claude-shop", "Rebase first");
  process.kill(session.pid, "SIGSTOP");
  await expect(session.passed("", { timeout: 200 })).rejects.toThrow("timed out");
  await prompt();
  expect(toolHookTypes()).toEqual(unserved);
  expect(await doctor()).toMatchObject({
    state: "degraded",
    message: expect.stringContaining("does not answer"),
  });
  process.kill(session.pid, "SIGCONT");
  await prompt();
  expect([readFileSync(settingsFile, "utf8"), await unread()]).toEqual([written, 1]);
  expect(await session.quietCall()).toContain("Rebase first");

  const { PreToolUse: _, ...others } = JSON.parse(written).hooks;
  writeFiles(join(settingsFile, ".."), { "settings.json": JSON.stringify({ hooks: others }) });
  await session.client.close();
  await prompt();
  expect(toolHookTypes(), "a hook that its user took out stays out").toEqual([
    undefined,
    "command",
    "command",
  ]);
  expect((await doctor()).message).toContain("is not running");
});

test("a server that dies in the middle of a turn has the tool hooks switched without a prompt", async () => {
  const { serve, toolHookTypes } = await installed();
  const session = await serve();
  expect(toolHookTypes()).toEqual(Array(3).fill("mcp_tool"));
  process.kill(session.pid, "SIGKILL");
  await expect.poll(toolHookTypes, SOON).toEqual(Array(3).fill("command"));
});

test("`hooks.resident` and a project's settings keep the program", async () => {
  const { repo, lead, hooks, toolHookTypes } = await installed();
  await lead("config", "set", "hooks.resident", "false");
  await lead("init", "--host", "claude");
  await lead("init", "--host", "claude", "--project");
  expect(toolHookTypes()).toEqual(Array(3).fill("command"));
  expect(JSON.stringify(hooks()) + readFileSync(join(repo, ".claude/settings.json"))).not.toMatch(
    /mcp_tool|check-server|"input"/,
  );
});

test("a plugin's child answers in order, and one that has died or hangs is replaced", async () => {
  const { box, repo } = boardSandbox();
  const pidFile = join(box.folder("child"), "pid");
  const variables = Object.entries({ ...box.env, SANDBOX_RUNTIME: "1" }).map((entry) => entry.join("="));
  const command = [
    "sh",
    "-c",
    `echo $$ > '${pidFile}'; exec "$@"`,
    "sh",
    process.execPath,
    HOOK_PATH,
    "serve",
    "generic",
  ];
  const faults = [];
  const child = new ResidentChild(["env", "-i", ...variables, ...command], (fault) => faults.push(fault));
  const pid = () => Number(readFileSync(pidFile, "utf8"));
  const ask = (event) => child.ask(JSON.stringify({ event, session: "one", cwd: repo }));
  const [started, stopped] = await Promise.all([ask("session_start"), ask("stop")]);
  expect([started.line, stopped.line]).toEqual([expect.stringContaining("waysign"), "\n"]);

  const first = pid();
  process.kill(first, "SIGKILL");
  await sleep(200);
  expect(await ask("prompt")).toEqual({ line: "\n" });
  await box.json(repo, ["send", "generic-shop", "Rebase first"], { as: "lead" });
  process.kill(pid(), "SIGSTOP");
  expect(await ask("prompt")).toBe("hung");
  expect((await ask("prompt")).line).toContain("Rebase first");
  expect(pid()).not.toBe(first);
  expect(faults).toEqual(["hung"]);
  process.kill(pid(), "SIGKILL");
});

test("a plugin's child that keeps ending is reported once, and doctor tells of it", async () => {
  const faults = [];
  const child = new ResidentChild(["false"], (fault) => faults.push(fault));
  for (let call = 0; call < 4; call++) expect(await child.ask("{}")).toBe("gone");
  expect(faults).toEqual(["gone"]);

  const { box, repo } = await installed();
  const input = JSON.stringify({ fault: faults[0] });
  execFileSync(process.execPath, [HOOK_PATH, RESIDENT_FAILED, "opencode"], { env: box.env, input });
  const { checks } = await box.json(repo, ["doctor"], { exit: [0, 1, 4] });
  expect(checks.find(({ name }) => name === "hook faults")).toMatchObject({
    state: "degraded",
    message: expect.stringContaining("opencode: Its resident keeps ending"),
  });
});

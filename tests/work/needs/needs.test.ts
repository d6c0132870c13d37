import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { captured } from "../../support/fixtures.ts";
import { FakeHost } from "../../support/host.ts";
import { ledBoard, stop } from "../../support/leading.ts";
import { jsonLines, SOON } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

async function awaitPermission(host, command, id = "push") {
  await host.fire("PreToolUse.shell", { tool_input: { command }, tool_use_id: id });
  expect(await host.reply("PermissionRequest", { tool_input: { command } })).toBeUndefined();
}

const endCall = (host, id) => host.fire("PostToolUse.shell-success", { tool_use_id: id });

describe("a question", () => {
  test("at the end of a turn lasts through a compaction, and ends with the next prompt", async () => {
    const { host, agent } = await ledBoard();
    await stop(host, `It needs a key.\n\nShould I use ${TOKEN} for it?`);
    await host.fire("SessionStart.compact");
    const { state, needs } = await agent();
    expect([state, needs.kind, needs.in_host]).toEqual(["waiting", "question", false]);
    expect(needs.text).toMatch(/^Should I use <\w+> for it\?$/);
    await host.fire("UserPromptSubmit");
    expect(await agent()).toMatchObject({ state: "active", needs: null });
  });

  test("outlasts turns that its person has not started, until they answer", async () => {
    const { host, agent, open, lead } = await ledBoard();
    await (await open("east")).json(["send", "all", "I renamed Cart.total"]);
    expect(await stop(host, "Cents or euros?")).toContain("Cart.total");
    expect((await agent()).needs).toBeNull();
    await stop(host, "Noted.", "Stop.continued");
    const { needs } = await agent();
    expect(needs.text).toBe("Cents or euros?");

    await host.fire("UserPromptSubmit.background-failed");
    await stop(host, "The server has stopped.");
    expect((await agent()).needs).toMatchObject({ text: needs.text, since: needs.since });

    await lead(["send", "claude-west", "Cents"]);
    await host.fire("UserPromptSubmit.rewake");
    await stop(host, "It uses cents now.");
    expect((await agent()).needs).toBeNull();
  });

  test("is not shown if its answer was in the mail already", async () => {
    const { host, agent, lead } = await ledBoard();
    await lead(["send", "claude-west", "Use cents"]);
    await stop(host, "Cents or euros?");
    await stop(host, "It uses cents now.", "Stop.continued");
    expect((await agent()).needs).toBeNull();
  });

  test("does not show a secret that only its layout gives away", async () => {
    const { host, agent } = await ledBoard();
    await stop(host, "Should I keep this?\n  - name: DB_PASSWORD\n    value: plum-Tree-4471");
    const { text } = (await agent()).needs;
    expect([text.startsWith("Should I keep this?"), text.includes("plum-Tree")]).toEqual([true, false]);
  });

  test("of a subagent is for its parent, and is no need", async () => {
    const { host, lead } = await ledBoard();
    const mate = await host.subagent(host.cwd, captured("claude", "SubagentStop.teammate-idle").agent_id);
    await stop(mate, "Cents or euros?", "SubagentStop.teammate-idle");
    expect((await lead(["status"])).agents.filter(({ needs }) => needs)).toEqual([]);
  });
});

describe("a prompt for permission", () => {
  test("outlasts a call that ran beside it, and ends with its own", async () => {
    const { host, agent } = await ledBoard();
    await host.fire("PreToolUse.shell", { tool_input: { command: "ls" }, tool_use_id: "other" });
    await awaitPermission(host, `git push https://${TOKEN}@git.example/shop`);
    await host.fire("Notification.permission");
    await endCall(host, "other");
    const { needs, command } = await agent();
    expect([needs.kind, needs.text.includes(TOKEN), command]).toEqual(["permission", false, null]);
    expect(needs.text).toMatch(/^git push /);
    await endCall(host, "push");
    expect(await agent()).toMatchObject({ state: "active", needs: null });
  });

  test("that is refused ends with the agent's next call", async () => {
    const { host, agent } = await ledBoard();
    await awaitPermission(host, "git push");
    await host.fire("PreToolUse.shell", { tool_use_id: "next" });
    expect((await agent()).needs).toBeNull();
  });

  test("of a subagent is shown once, and ends when its parent is interrupted", async () => {
    const { host, lead } = await ledBoard();
    const needs = async () =>
      (await lead(["status"])).agents.flatMap(({ name, needs }) => (needs ? [[name, needs.kind]] : []));
    await awaitPermission(await host.subagent(), "git push");
    await host.fire("Notification.permission");
    expect(await needs()).toEqual([["claude-west/sub", "permission"]]);
    await host.fire("Interrupt");
    expect(await needs()).toEqual([["claude-west", "interrupted"]]);
  });

  test.each([
    ["Bash", { command: "ls # list\nrm -rf build" }, "ls # list\\nrm -rf build"],
    ["Write", { file_path: "/etc/hosts" }, "Edit /etc/hosts"],
    ["WebFetch", { url: "https://shop.example/prices" }, 'WebFetch {"url":"https://shop.example/prices"}'],
    [
      "mcp__db__login",
      { password: "correct-horse-9" },
      expect.stringMatching(/^mcp__db__login {"password":"<\w+>"}$/),
    ],
  ])("says what %s is to do", async (tool_name, tool_input, text) => {
    const { host, agent } = await ledBoard();
    await host.fire("PermissionRequest", { tool_name, tool_input });
    expect((await agent()).needs.text).toEqual(text);
  });

  test("does not show a command that the settings ignore", async () => {
    const { host, agent } = await ledBoard({ ".waysign.yaml": "capture:\n  ignore_commands: [terraform]\n" });
    await awaitPermission(host, "terraform apply -var region=north");
    expect((await agent()).needs.text).toBe("A command");
  });
});

test("a limit that Codex only writes into its transcript is found", async () => {
  const { box, repo, agent } = await ledBoard();
  const transcript = join(box.folder("codex"), "rollout.jsonl");
  const prompt = { ...captured("codex", "UserPromptSubmit"), cwd: repo, transcript_path: transcript };
  const error = { message: "Try again at 9.", codex_error_info: "usage_limit_exceeded" };
  const endTurnAt = (ms) =>
    writeFiles("/", {
      [transcript]: jsonLines([{ timestamp: new Date(ms), payload: { type: "task_complete", error } }]),
    });
  endTurnAt(Date.now() - 60_000);
  await box.hook(repo, prompt, { host: "codex" });
  expect((await agent("codex-shop")).needs).toBeNull();
  endTurnAt(Date.now());
  expect(await agent("codex-shop")).toMatchObject({
    state: "waiting",
    needs: { kind: "limit", text: error.message },
  });
});

describe("status", () => {
  test("opens with the needs, the most urgent first, and fits the screen with many", async () => {
    const { host, open, text } = await ledBoard();
    await host.fire("StopFailure.limit");
    await stop(await open("asks"), "Should a refund drop the oldest coupon?");
    await awaitPermission(await open("pushes"), "git push origin refunds");
    await stop(await open("idle"));
    expect((await text("status")).split("\n\n")[1].replace(/, [^,]*:$/gm, ":")).toBe(
      [
        "NEEDS YOU",
        "claude-pushes awaits permission:",
        "  > git push origin refunds",
        "claude-asks asks:",
        "  > Should a refund drop the oldest coupon?",
        "claude-west is at a limit:",
        "  > API Error: Request rejected (429) · The usage limit has been reached",
      ].join("\n"),
    );
    expect(await text("status", "--line")).toBe("3 need you, 1 idle\n");

    for (let more = 0; more < 9; more++) await stop(await open(`more-${more}`), `${"Very ".repeat(40)}long?`);
    const lines = (await text("status")).trimEnd().split("\n");
    expect([lines.length < 24, lines.every((line) => line.length <= 80)]).toEqual([true, true]);
    expect(lines).toContain("NEEDS YOU 10/12");
  });

  test("--line is no heartbeat, and creates no board", async () => {
    const { box, host, agent } = await ledBoard();
    await stop(host, "Cents?");
    const before = await agent();
    expect((await host.json(["status", "--line"])).line).toContain("claude-west needs you (question)");
    expect((await agent()).last_seen).toBe(before.last_seen);
    const untouched = box.repo();
    expect(await box.cli(untouched, ["status", "--line"])).toMatchObject({ code: 0, stdout: "" });
    expect(existsSync(join(untouched, ".git/waysign"))).toBe(false);
  });

  test("--everywhere has each repository where waysign is on, and survives a broken one", async () => {
    const { box, host } = await ledBoard();
    await stop(host, "Cents?");
    const [on, off, broken] = [box.repo(), box.repo(), box.repo()];
    await FakeHost.started(box, off);
    for (const [repo, word] of [
      [on, "on"],
      [off, "off"],
      [broken, "on"],
    ])
      await box.json(repo, [word]);
    writeFiles(broken, { ".git/waysign/board.db": "no database".repeat(500) });
    const { boards, warnings } = await box.json(box.env.HOME, ["status", "--everywhere"]);
    expect(boards).toHaveLength(2);
    expect([boards[0].agents[0].needs.text, boards[1].repository]).toEqual(["Cents?", on]);
    expect(warnings).toEqual([expect.stringContaining(broken)]);
    expect((await box.cli(box.env.HOME, ["status", "--everywhere"])).stdout).toMatch(
      /shop: claude-west asks.*\n +> Cents\?/,
    );
    expect((await box.json(box.env.HOME, ["status", "--everywhere", "--line"])).needs).toBe(1);
  });
});

test("a notification is off at first, comes once for each need, and takes its text as text", async () => {
  const { box, repo, host } = await ledBoard();
  const log = join(box.root, "notified");
  await stop(host, "Cents?");
  await box.json(repo, ["config", "set", "notify.command", `printf '%s|%s\\n' >> ${log}`]);
  await host.fire("Interrupt");
  await host.fire("PreToolUse.question", { tool_use_id: "ask" });
  await host.fire("PermissionRequest.question");
  await host.fire("Notification.permission");
  await endCall(host, "ask");
  await stop(host, "Run $(touch injected) and `touch injected`?");
  await expect
    .poll(() => readFileSync(log, "utf8").trimEnd().split("\n"), SOON)
    .toEqual([
      "claude-west needs you|question: Which currency?",
      "claude-west needs you|question: Run $(touch injected) and `touch injected`?",
    ]);
  expect(existsSync(join(host.cwd, "injected"))).toBe(false);
});

test("a cloned repository cannot name a command that notifies", async () => {
  const { box, repo } = await ledBoard();
  writeFiles(repo, { ".waysign.yaml": "notify:\n  command: touch injected\n" });
  expect((await box.json(repo, ["status"], { exit: 5 })).error.message).toContain("notify.command");
});

test("doctor says when the program that notifies is missing", async () => {
  const { box, repo } = await ledBoard();
  const stateWith = async (command) => {
    await box.json(repo, ["config", "set", "notify.command", command]);
    const { checks } = await box.json(repo, ["doctor"], { exit: [0, 1] });
    return checks.find(({ name }) => name === "notify").state;
  };
  expect([await stateWith("LANG=C printf %s"), await stateWith("no-such-notifier -u")]).toEqual([
    "ok",
    "degraded",
  ]);
});

// What the person who leads sees of hosts in a terminal, and how their idle sessions are woken.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { SOON } from "../support/sandbox.ts";
import { claude } from "./drivers/claude.ts";
import { codex } from "./drivers/codex.ts";
import { opencode } from "./drivers/opencode.ts";
import { Machine } from "./machine.ts";
import { waitersIn } from "./processes.ts";

/** Long enough for a turn to begin that should not. */
const QUIET_MS = 3000;

async function setUp(driver) {
  const machine = new Machine();
  await machine.connect(driver);
  await machine.addTasks("Take payments");
  async function open(name, { env = {}, command = undefined } = {}) {
    const worktree = machine.worktree(name);
    const terminal = await machine.openTerminal(driver, worktree, env, command);
    const session = await machine.startIn(terminal, driver, worktree);
    const needs = async () => (await machine.agent(session.agent)).needs;
    async function rest(text = "Done.") {
      await session.reply({ text });
      await expect.poll(async () => (await machine.agent(session.agent)).state, SOON).toBe("waiting");
      await expect.poll(() => waitersIn(worktree), SOON).toHaveLength(1);
      // The waiter has started, and must yet say so on the board.
      await sleep(1000);
    }
    return { worktree, terminal, session, needs, rest };
  }
  return { machine, open, asPerson: (...args) => machine.box.jsonAtTerminal(machine.repo, args) };
}

describe.each([claude, codex, opencode])("$name", (driver) => {
  test("an idle session is woken by assign, and by its person's answer", async () => {
    const { open, asPerson } = await setUp(driver);
    const { session, needs, rest, worktree } = await open("payments");
    await rest();
    const { recipient } = await asPerson("assign", "T-001", session.agent);
    expect(recipient).toMatchObject({ woken: true });
    expect(await session.read()).toMatch(/From your user \(shop\):\s+> I have assigned T-001 to you/);

    await rest("The route is in.\n\nShould a refund drop the oldest coupon?");
    expect(await needs()).toMatchObject({
      kind: "question",
      text: "Should a refund drop the oldest coupon?",
    });
    const { recipients } = await asPerson("send", session.agent, "Yes, the oldest.");
    expect(recipients).toMatchObject([{ woken: true }]);
    expect(await session.read()).toMatch(/From your user \(shop\):\s+> Yes, the oldest\./);
    expect([await needs(), waitersIn(worktree)]).toEqual([null, []]);
  });

  test("two agents that answer each other come to rest", async () => {
    const { machine, open } = await setUp(driver);
    const pair = [await open("east"), await open("west")];
    await pair[1].rest();
    let turns = 0;
    for (; pair[turns % 2].session.hasRequest && turns < 20; turns++) {
      const [speaker, listener] = turns % 2 === 0 ? pair : pair.toReversed();
      const answer = await speaker.session.mcp("send", { to: listener.session.agent, text: "Thank you!" });
      if (/has been\s+woken/.test(answer)) expect(await listener.session.read()).toContain("Thank you!");
      await speaker.rest();
    }
    await sleep(QUIET_MS);
    expect([turns, ...pair.map(({ session }) => session.hasRequest)]).toEqual([7, false, false]);
    expect((await machine.agent(pair[1].session.agent)).unread).toBe(1);
  });

  test("a session that was interrupted, or is at a usage limit, is left alone", async () => {
    const { open, asPerson } = await setUp(driver);
    const { session, terminal, needs, rest } = await open("payments");
    await rest();
    await terminal.enter("Go on.");
    await session.read();
    await terminal.press(...driver.interactive.interrupt);
    await expect.poll(needs, SOON).toMatchObject({ kind: "interrupted" });
    const { recipient } = await asPerson("assign", "T-001", session.agent);
    await sleep(QUIET_MS);
    expect([recipient.not_woken, session.hasRequest]).toEqual(["interrupted", false]);

    await terminal.enter("Go on again.");
    await session.reply(driver.interactive.usageLimit);
    await expect
      .poll(needs, SOON)
      .toMatchObject({ kind: "limit", text: expect.stringContaining("usage limit") });
    const { recipients } = await asPerson("send", session.agent, "Go on.");
    await sleep(QUIET_MS);
    expect([recipients[0].not_woken, session.hasRequest]).toEqual(["limit", false]);
  });

  test("status shows its to-do, a question through its own tool, and a command that awaits permission", async () => {
    const { machine, open, asPerson } = await setUp(driver);
    const { asksPermission } = driver.interactive;
    const { session, terminal, needs, rest, worktree } = await open("payments", asksPermission);
    await session.reply(driver.plan("Round the VAT"));
    await session.reply(driver.ask("Which currency?"));
    await expect
      .poll(needs, SOON)
      .toMatchObject({ kind: "question", text: "Which currency?", in_host: true });
    expect((await machine.agent(session.agent)).todo.text).toBe("Round the VAT");
    await terminal.shows("Which currency?");
    await terminal.press("Enter");
    await session.read();
    expect(await needs()).toBeNull();

    const command = "touch begun; until [ -e finished ]; do sleep 0.2; done";
    await session.reply(asksPermission.shell(command));
    await expect.poll(needs, SOON).toMatchObject({ kind: "permission", text: command });
    expect((await asPerson("send", session.agent, "Go on.")).recipients[0].not_woken).toBe("prompt");
    await terminal.press("Enter");
    // The command still runs, and no hook of Claude Code or Codex has fired since the prompt.
    await expect.poll(needs, SOON).toBeNull();
    writeFileSync(join(worktree, "finished"), "");
    // The mail comes after the next tool call, and so does not keep the agent going at its stop.
    await session.reply(driver.plan("Print the totals"));
    await rest();
  });

  test("a headless run is not held up, and leaves no waiter", async () => {
    const { machine } = await setUp(driver);
    const worktree = machine.worktree("payments");
    await (await machine.start(driver, worktree)).finish();
    await expect.poll(() => waitersIn(worktree), SOON).toEqual([]);
  });

  test("with tasks.offer_next a plan drains, and the agent then rests", async () => {
    const { machine, open } = await setUp(driver);
    const titles = Array.from({ length: 10 }, (_, index) => `Stock shelf ${index}`);
    await machine.addTasks(...titles);
    await machine.waysign("config", "set", "tasks.offer_next", "true");
    const { session, rest } = await open("payments");
    for (let number = 1; number <= titles.length + 1; number++) {
      const task = `T-${String(number).padStart(3, "0")}`;
      if (number > 1) expect(await session.read()).toContain(`${task} is ready`);
      await session.mcp("claim", { task });
      await session.mcp("done", { task, summary: "It works." });
      await (number > titles.length ? rest() : session.endTurn());
    }
    expect(session.hasRequest).toBe(false);

    await machine.addTasks("Print receipts");
    expect(await session.read()).toContain("T-012 is ready");
  });
});

test.each([claude, opencode])("$name: a waiter ends when its host is closed", async (driver) => {
  const { open } = await setUp(driver);
  const { terminal, rest, worktree } = await open("payments");
  await rest();
  await terminal.enter("/exit");
  await expect.poll(() => waitersIn(worktree), SOON).toEqual([]);
  await terminal.shows("The host has ended.");
});

describe("claude", () => {
  test("a terminal that was only opened, or has been cleared, is woken too", async () => {
    const { machine, asPerson } = await setUp(claude);
    const worktree = machine.worktree("payments");
    const terminal = await machine.openTerminal(claude, worktree);
    await expect.poll(() => waitersIn(worktree), SOON).toHaveLength(1);
    const session = await machine.startBy(claude, worktree, terminal, async () => {
      await sleep(1000);
      await asPerson("assign", "T-001", "claude-payments");
    });
    expect(await session.read()).toContain("assigned T-001");
    await session.endTurn();

    await terminal.enter("/clear");
    await sleep(QUIET_MS);
    expect(waitersIn(worktree)).toHaveLength(1);
    await asPerson("send", session.agent, "Use cents.");
    expect(await session.read()).toContain("Use cents.");
  });

  test("a headless run that an agent starts from its shell is not held up", async () => {
    const { machine } = await setUp(claude);
    const inherited = { CLAUDECODE: "1", CLAUDE_CODE_ENTRYPOINT: "cli" };
    const driver = { ...claude, env: (url) => ({ ...claude.env(url), ...inherited }) };
    await machine.configure(driver);
    await (await machine.start(driver, machine.worktree("payments"))).finish();
  });
});

test("codex: a session in Plan mode is woken in Plan mode", async () => {
  const { machine, asPerson } = await setUp(codex);
  const worktree = machine.worktree("payments");
  const terminal = await machine.openTerminal(codex, worktree);
  await terminal.press("BTab");
  await terminal.shows(/Plan mode/i);
  const session = await machine.startIn(terminal, codex, worktree);
  expect(await session.read()).toContain("collaboration_mode");
  await session.endTurn();
  await sleep(QUIET_MS);
  await asPerson("assign", "T-001", session.agent);
  // Codex tells the model whenever the mode changes.
  expect(await session.read()).not.toContain("collaboration_mode");
  await terminal.shows(/Plan mode/i);
});

test("opencode: a session in Plan mode is woken in Plan mode", async () => {
  const { machine, asPerson } = await setUp(opencode);
  const worktree = machine.worktree("payments");
  const terminal = await machine.openTerminal(opencode, worktree);
  await terminal.press("Tab");
  await terminal.shows(/Plan/);
  const session = await machine.startIn(terminal, opencode, worktree);
  await session.endTurn();
  await sleep(QUIET_MS);
  await asPerson("assign", "T-001", session.agent);
  await session.reply({ tool: "write", input: { filePath: "prices.txt", content: "cents" } });
  await session.read();
  expect((await machine.agent(session.agent)).edited).toEqual([]);
});

// What `status` shows of the hosts whose idle sessions waysign does not wake. leading.test.ts has the others.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SOON } from "../support/sandbox.ts";
import { writeFiles } from "../support/scratch.ts";
import { copilot } from "./drivers/copilot.ts";
import { dsh } from "./drivers/dsh.ts";
import { geminiInTerminal } from "./drivers/gemini.ts";
import { Machine } from "./machine.ts";

const SLOW_COMMAND = "touch begun; until [ -e finished ]; do sleep 0.2; done";

function watch(machine, session) {
  const agent = () => machine.agent(session.agent);
  const needs = async () => (await agent()).needs;
  return { agent, needs, expectNeed: (need) => expect.poll(needs, SOON).toMatchObject(need) };
}

async function inTerminal(driver) {
  const machine = new Machine();
  await machine.connect(driver);
  const worktree = machine.worktree("payments");
  const terminal = await machine.openTerminal(driver, worktree);
  const session = await machine.startIn(terminal, driver, worktree);
  return { machine, worktree, terminal, session, ...watch(machine, session) };
}

describe.each([geminiInTerminal, copilot])("$name", (driver) => {
  test("status shows its to-do, its questions, and a command that awaits permission", async () => {
    const { worktree, terminal, session, agent, needs, expectNeed } = await inTerminal(driver);
    await session.reply(driver.plan("Round the VAT"));
    await session.reply(driver.ask("Which currency?"));
    await expectNeed({ kind: "question", text: "Which currency?", in_host: true });
    expect((await agent()).todo).toMatchObject({ text: "Round the VAT", done: 0, total: 1 });
    await terminal.shows("Yen");
    await terminal.press("Enter");
    await session.read();
    expect(await needs()).toBeNull();

    await session.reply(driver.shell(SLOW_COMMAND));
    await expectNeed({ kind: "permission", text: SLOW_COMMAND });
    await terminal.shows(/1\. (Yes|Allow once)/);
    expect(existsSync(join(worktree, "begun"))).toBe(false);
    await terminal.press("Enter");
    // Gemini CLI gives no sign of the answer until the command has ended.
    if (driver === copilot) await expect.poll(needs, SOON).toBeNull();
    writeFileSync(join(worktree, "finished"), "");
    await session.read();
    expect(await needs()).toBeNull();

    await session.reply({ text: "The route is in.\n\nShould a refund drop the oldest coupon?" });
    await expectNeed({ kind: "question", text: "Should a refund drop the oldest coupon?", in_host: false });
  });

  test("status shows an interrupt, also at a prompt, and a usage limit that mail does not get past", async () => {
    const { machine, terminal, session, agent, needs, expectNeed } = await inTerminal(driver);
    const { interrupt, usageLimit, limitQuestion } = driver.interactive;
    await terminal.press(...interrupt);
    await expectNeed({ kind: "interrupted" });

    await terminal.enter("Go on.");
    await session.reply(driver.shell("touch begun"));
    await expectNeed({ kind: "permission" });
    await terminal.press("Escape");
    await expectNeed({ kind: "interrupted" });

    await terminal.enter("Go on again.");
    await session.read();
    expect(await needs()).toBeNull();
    await machine.waysign("send", session.agent, "Please rebase.", "--as", "lead");
    await session.reply(usageLimit);
    if (limitQuestion) {
      await terminal.shows(limitQuestion.text);
      await terminal.press(...limitQuestion.keys);
    }
    await expectNeed({ kind: "limit", text: expect.stringContaining("quota") });
    expect([session.hasRequest, (await agent()).unread]).toEqual([false, 1]);
  });
});

test("copilot: its to-do list follows any SQL, also a subagent's", async () => {
  const machine = new Machine();
  await machine.connect(copilot);
  const session = await machine.start(copilot, machine.worktree("payments"));
  const { agent } = watch(machine, session);
  const todoAfter = async (query) => {
    await session.reply(copilot.sql(query));
    await session.read();
    return (await agent()).todo;
  };
  const insert = "INSERT INTO todos (id, title) VALUES ('a', 'Round'), ('b', 'Test'), ('c', 'Ship')";
  expect(await todoAfter(insert)).toMatchObject({ text: "Round", done: 0, total: 3 });

  const subagent = await session.delegate();
  await subagent.exchange(copilot.sql("UPDATE todos SET status = 'done' WHERE id < 'c'"));
  await subagent.reply({ text: "Done." });
  await session.read();
  expect((await agent()).todo).toMatchObject({ text: "Ship", done: 2, total: 3 });
  expect(await todoAfter("DELETE FROM todos")).toBeNull();
});

test("dsh: status shows its to-do, a question, and a command that awaits permission", async () => {
  const machine = new Machine();
  const insert = [
    { id: "ask", name: "@deepseek-ai/dsh-tool-ask-user" },
    { id: "person", name: join(import.meta.dirname, "drivers/dsh-person.mjs") },
  ];
  writeFiles(machine.box.env.HOME, { ".dsh/cordis.patch.yml": `- ${JSON.stringify({ insert })}\n` });
  await machine.connect(dsh);
  const worktree = machine.worktree("payments");
  const session = await machine.start(dsh, worktree);
  const { agent, needs, expectNeed } = watch(machine, session);
  const create = (name) => writeFileSync(join(worktree, name), "");

  await session.reply(dsh.plan("Round the VAT"));
  await session.reply(dsh.ask("Which currency?"));
  await expectNeed({ kind: "question", text: "Which currency?", in_host: true });
  expect((await agent()).todo).toMatchObject({ text: "Round the VAT", done: 0, total: 1 });
  create("answer");
  expect([await session.read(), await needs()]).toEqual([expect.stringContaining("Euro"), null]);

  const { tool, input } = dsh.shell(SLOW_COMMAND);
  const escalation = { sandbox_permissions: "danger-full-access", justification: "May I?" };
  await session.reply({ tool, input: { ...input, ...escalation } });
  await expectNeed({ kind: "permission", text: SLOW_COMMAND });
  expect(existsSync(join(worktree, "begun"))).toBe(false);
  create("answer");
  await expect.poll(needs, SOON).toBeNull();
  create("finished");
  await session.finish();
});

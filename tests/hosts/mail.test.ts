import { describe, expect, test } from "vitest";
import { SOON } from "../support/sandbox.ts";
import { DRIVERS } from "./drivers/all.ts";
import { opencode } from "./drivers/opencode.ts";
import { Machine } from "./machine.ts";

const AT_WORK = "The prices are in cents now.";
const AT_STOP = "Please rebase before you leave.";
const TOO_LATE = "The receipts can wait until tomorrow.";

async function setUp(driver, { served = false } = {}) {
  const machine = new Machine();
  await machine.connect(driver);
  const worktree = machine.worktree("payments");
  const session = await (served ? machine.startServed(driver, worktree) : machine.start(driver, worktree));
  const send = (text) => machine.waysign("send", session.agent, text, "--as", "lead");
  return { machine, session, send };
}

async function expectMailAtWork({ session, send }) {
  await send(AT_WORK);
  expect.soft(await session.shell("echo working")).toContain(AT_WORK);
  expect.soft(await session.shell("echo still working")).not.toContain(AT_WORK);
}

async function expectMailAtStop({ session, send }) {
  await send(AT_STOP);
  await session.endTurn();
  expect(await session.read()).toContain(AT_STOP);
}

describe.each(DRIVERS.filter((driver) => driver !== opencode))("$name", (driver) => {
  test("mail reaches the agent at work, and keeps it from stopping once", async () => {
    const scene = await setUp(driver);
    await expectMailAtWork(scene);
    await expectMailAtStop(scene);
    await scene.send(TOO_LATE);
    await scene.session.finish();
  });
});

describe("opencode", () => {
  test("mail reaches the agent at work, and stays unread when `run` exits at the stop", async () => {
    const scene = await setUp(opencode);
    const { machine, session, send } = scene;
    await expectMailAtWork(scene);
    await send(AT_STOP);
    await session.finish();
    expect((await machine.waysign("inbox", "--as", session.agent)).messages).toMatchObject([
      { text: AT_STOP },
    ]);
  });

  test("under `serve`, mail keeps the agent from stopping once", async () => {
    const scene = await setUp(opencode, { served: true });
    const { machine, session, send } = scene;
    await expectMailAtStop(scene);
    await send(TOO_LATE);
    await session.endTurn();
    const agent = async () => (await machine.agents()).find(({ name }) => name === session.agent);
    await expect.poll(agent, SOON).toMatchObject({ state: "waiting" });
    expect((await machine.waysign("inbox", "--as", session.agent)).messages).toMatchObject([
      { text: TOO_LATE },
    ]);
    expect(session.hasRequest).toBe(false);
  });
});

import { expect, test } from "vitest";
import { sendMessage } from "../../../coord/mail.ts";
import { callingAgent } from "../../../src/core/workspace/caller/identity.ts";
import { boardSandbox, SOON } from "../../support/sandbox.ts";
import { times } from "../../support/scratch.ts";

async function withAgents(...names) {
  const sandbox = boardSandbox();
  const { box, repo } = sandbox;
  for (const as of names) await box.json(repo, ["register"], { as });
  const send = (to, text, options = {}) => box.json(repo, ["send", to, text], { as: "lead", ...options });
  const read = async (as, ...flags) =>
    (await box.json(repo, ["inbox", ...flags], { as })).messages.map(({ text }) => text);
  return { ...sandbox, send, read };
}

test("mail reaches a name, a task's holder or all, once and in order, and a post reaches nobody", async () => {
  const { box, repo, add, send, read } = await withAgents("east", "west", "away");
  await box.json(repo, ["leave"], { as: "away" });
  await box.json(repo, ["claim", await add("Refunds")], { as: "west" });
  await send("East", "one");
  await send("T-001", "two");
  await send("all", "three");
  await box.json(repo, ["post", "only the feed"], { as: "lead" });
  expect(await Promise.all(["east", "west", "away", "lead"].map((as) => read(as)))).toEqual([
    ["one", "three"],
    ["two", "three"],
    [],
    [],
  ]);
  expect([await read("east"), await read("east", "--history")]).toEqual([[], ["one", "three"]]);
  expect(await read("lead", "--history", "--limit", "2")).toEqual(["two", "three", "three"]);
  const history = await box.cli(repo, ["inbox", "--history", "--limit", "1"], { as: "lead" });
  expect(history.stdout).toMatch(/^From lead to east, west, .*\n> three\n$/);
  expect((await box.json(repo, ["status"])).feed).toMatchObject([{ agent: "lead", text: "only the feed" }]);
});

test("a misspelt recipient is refused with the names that exist, and so is a task without a holder", async () => {
  const { add, send } = await withAgents("east", "west");
  expect((await send("eats", "hello", { exit: 3 })).error).toMatchObject({
    message: expect.stringContaining("east, west"),
    next: expect.stringContaining("Did you mean east?"),
  });
  await send(await add("Refunds"), "hello", { exit: 3 });
});

test("send says when the recipient is idle", async () => {
  const { box, repo, send } = await withAgents("east");
  expect((await send("east", "hello")).recipients).toMatchObject([{ idle: false }]);
  const { stdout } = await box.cli(repo, ["send", "east", "hello"], { env: { WAYSIGN_STALE_AFTER: "1ms" } });
  expect(stdout).toContain("east was not woken: it has not been heard from");
});

test("a message that could not be written out is still unread", async () => {
  const { box, repo, send, read } = await withAgents("east");
  await send("east", "hello");
  const reader = box.start(repo, ["inbox"], { as: "east" });
  reader.child.stdout.destroy();
  await reader.ended;
  expect(await read("east")).toEqual(["hello"]);
});

test("a waiting reader stays alive, wakes for its own mail only, and otherwise gives up in time", async () => {
  const { box, repo, send, read } = await withAgents("west");
  const waiting = box.json(repo, ["inbox", "--wait", "1h"], {
    as: "east",
    env: { WAYSIGN_STALE_AFTER: "300ms" },
  });
  const beats = new Set();
  await expect
    .poll(async () => beats.add((await box.json(repo, ["status"])).agents[1]?.last_seen).size, SOON)
    .toBeGreaterThan(2);
  await send("west", "not for east");
  await send("east", "wake up");
  expect((await waiting).messages).toMatchObject([{ text: "wake up" }]);
  expect(await read("east", "--wait", "200ms")).toEqual([]);
});

test("an inbox is read in pages, and a full one refuses more", async () => {
  const { box, repo, send } = await withAgents("east");
  const workspace = await box.workspace(repo, { as: "east" });
  const { id } = callingAgent(workspace);
  workspace.board.write(() => times(1000, (n) => sendMessage(workspace.board, "lead", id, `message ${n}`)));
  expect((await send("east", "one more", { exit: 2 })).error.code).toBe("too_large");
  expect(await box.json(repo, ["inbox"], { as: "east" })).toMatchObject({
    messages: { length: 50 },
    unread: 950,
  });
  await send("east", "one more");
});

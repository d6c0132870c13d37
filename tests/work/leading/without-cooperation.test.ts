// The board stays true with agents that never think of it.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ledBoard, stop } from "../../support/leading.ts";
import { filesIn } from "../../support/scratch.ts";

describe("a prompt for a listed task", () => {
  const ask = (host) => host.fire("UserPromptSubmit", { prompt: "Rotate the signer's keys, like a zebra" });

  test("brings one line, once, and is stored nowhere", async () => {
    const { box, host, add } = await ledBoard();
    await add("Add key rotation to the signer");
    expect(await ask(host)).toMatch(
      /^waysign: T-001 "Add key rotation to the signer".*waysign claim T-001`\.$/,
    );
    expect(await ask(host)).toBe("");
    expect(filesIn(box.root).filter((file) => readFileSync(file).includes("zebra"))).toEqual([]);
  });

  test("names a live holder, and says nothing to the holder itself", async () => {
    const { host, add, open } = await ledBoard();
    await host.json(["claim", await add("Add key rotation to the signer")]);
    expect(await ask(host)).toBe("");
    expect(await ask(await open("east"))).toContain("claude-west holds it");
    await host.kill();
    expect(await ask(await open("north"))).toContain("waysign claim T-001");
  });
});

test("the host's to-do list shows what its agent is at, until the conversation is cleared", async () => {
  const { host, agent, text, lead } = await ledBoard();
  const create = (id, subject) =>
    host.fire("PostToolUse.task-create", { tool_input: { subject }, tool_response: { task: { id } } });
  const update = (taskId, status) => host.fire("PostToolUse.task-update", { tool_input: { taskId, status } });
  for (const [id, subject] of Object.entries(["Read the spec", "Ask legal", "Print totals", "Round the VAT"]))
    await create(id, subject);
  await update("0", "completed");
  await update("1", "deleted");
  await update("3", "in_progress");
  expect((await agent()).todo).toMatchObject({ text: "Round the VAT", done: 1, total: 3 });
  expect(await text("status")).toContain("[1/3] Round the VAT");
  expect((await lead(["task", "list"])).tasks).toEqual([]);
  await host.fire("SessionStart.clear");
  expect((await agent()).todo).toBeNull();
});

describe("an agent that stops with an open claim", () => {
  const COMMIT = "git commit -q --allow-empty -m Refunds";

  test("is reminded once if it has committed work", async () => {
    const { host, add } = await ledBoard();
    await host.bash(`waysign claim ${await add("Refunds")}`);
    await host.edit("refunds.js");
    expect(await stop(host)).toBeUndefined();
    await host.bash(COMMIT);
    expect(await stop(host)).toContain("waysign done T-001");
    await stop(host, "It is not finished.", "Stop.continued");
    await host.fire("UserPromptSubmit");
    await host.bash(COMMIT);
    expect(await stop(host)).toBeUndefined();
  });

  test("is reminded also in a turn that waysign has started", async () => {
    const { host, add, lead } = await ledBoard();
    await lead(["assign", await add("Refunds"), "claude-west"]);
    expect(await stop(host)).toContain("assigned T-001");
    await host.bash(COMMIT);
    expect(await stop(host, "Done.", "Stop.continued")).toContain("waysign done T-001");
  });

  test("is not reminded for commits from before its claim, or that it has only merged", async () => {
    const { box, repo, host, add } = await ledBoard();
    await host.bash(`${COMMIT} && waysign claim ${await add("Refunds")}`);
    box.commit(repo, { "prices.txt": "cents\n" });
    await host.bash("git merge -q --no-edit main");
    expect(await stop(host)).toBeUndefined();
  });
});

test("whoever only manages tasks is no agent, until they claim one", async () => {
  const { box, repo, agent } = await ledBoard({ "plan.md": "- [ ] Refunds\n- [ ] Coupons\n" });
  for (const args of [
    ["task", "import", "plan.md"],
    ["task", "add", "Receipts"],
    ["task", "edit", "T-001", "--priority", "high"],
    ["task", "cancel", "T-002"],
    ["task", "update", "T-003", "blocked", "No printer"],
    ["assign", "T-001", "claude-west"],
    ["task", "list"],
  ]) {
    await box.json(repo, args);
    expect(await agent("shop"), args.join(" ")).toBeUndefined();
  }
  await box.json(repo, ["claim", "T-003"]);
  await box.json(repo, ["task", "add", "Stock"]);
  expect(await agent("shop")).toMatchObject({ state: "active", tasks: ["T-003"] });
});

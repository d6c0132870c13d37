// A bug on the base branch, which agents hit from different tests and commands.
import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { engines, newServerDatabase } from "../support/engines.ts";
import { FakeHost } from "../support/host.ts";
import { shop } from "../support/learning.ts";
import { Sandbox } from "../support/sandbox.ts";

const BROKEN = "exports.total = function total(cart) {\n  return cart.lines.length;\n};\n";
const FIXED = BROKEN.replace("cart.lines", "cart.items");
const suite = (name) =>
  `require("node:test")("${name}", () => {\n  require("./cart.js").total({ items: [] });\n});\n`;
const FILES = {
  "cart.js": BROKEN,
  "pay.test.js": suite("pays"),
  "refund.test.js": suite("refunds"),
  "main.js": 'require("./cart.js").total({ items: [] });\n',
  "mail.js": "",
};
const [PAY, REFUND, MAIN] = ["node --test pay.test.js", "node --test refund.test.js", "node main.js"];

async function fixBug(host, command) {
  const notice = await host.bash(command);
  await host.edit("cart.js", FIXED);
  await host.bash(command);
  return notice;
}

test("one bug gets one fix from any test or entry point, and taking it is a vote", async () => {
  const { agent, fixes } = shop(FILES);
  await fixBug(await agent("east"), PAY);
  for (const [name, command] of Object.entries({ west: REFUND, north: MAIN }))
    expect(await fixBug(await agent(name), command)).toMatch(
      /^waysign: known failure.*\+ +return cart\.items/s,
    );
  expect(await fixes()).toMatchObject([{ kind: "patch", successes: 2 }]);
});

test("a patch is not offered where it does not apply", async () => {
  const { agent } = shop(FILES);
  await fixBug(await agent("east"), PAY);
  const west = await agent("west");
  await west.edit("cart.js", BROKEN.replace("cart.lines.length", "cart.lines.length + 0"));
  expect(await west.bash(PAY)).not.toContain("cart.items");
});

test("a patch for its author's own mistake is only for a reader who has made the same one", async () => {
  const { agent } = shop({ ...FILES, "cart.js": FIXED });
  const slip = FIXED.replace("return", "cart.tax.add();\n  return");
  const east = await agent("east");
  await east.edit("cart.js", slip);
  await east.bash(PAY);
  await east.edit("cart.js", slip.replace("tax.add", "tax?.add"));
  await east.bash(PAY);

  const [west, north] = [await agent("west"), await agent("north")];
  await west.edit("cart.js", FIXED.replace("return", "cart.fees.add();\n  return"));
  await north.edit("cart.js", slip);
  expect([await west.bash(PAY), await north.bash(PAY)].map((notice) => notice.includes("tax?.add"))).toEqual([
    false,
    true,
  ]);
});

test("a test that fails on a clean tree is not the next agent's change, until it passes", async () => {
  const { box, repo, agent } = shop(FILES);
  const [east, west] = [await agent("east"), await agent("west")];
  await east.bash(PAY);
  await east.bash("cat cart.js");
  await west.edit("mail.js");
  expect(await west.bash(REFUND)).toContain("Not your change");

  box.commit(repo, { "cart.js": FIXED });
  await (await agent("north")).bash(PAY);
  const south = await agent("south");
  await south.edit("cart.js", BROKEN);
  expect(await south.bash(PAY)).not.toContain("Not your change");
});

test("a bug that an agent has committed on its own branch is not excused in another's", async () => {
  const { box, agent } = shop({ ...FILES, "cart.js": FIXED });
  const [east, west] = [await agent("east"), await agent("west")];
  box.commit(east.cwd, { "cart.js": BROKEN });
  for (const line of [PAY, PAY]) await east.bash(line);
  await west.edit("cart.js", BROKEN.replace("lines", "rows"));
  expect(await west.bash(PAY)).not.toContain("Not your change");
  const recalled = (cwd) => box.json(cwd, ["recall"], { input: west.output, exit: 4 });
  expect([(await recalled(east.cwd)).preexisting, (await recalled(west.cwd)).preexisting]).toEqual([
    true,
    undefined,
  ]);
});

test("a step without evidence becomes a fix only once a second session has taken it too", async () => {
  const { box, agent, fixes } = shop({
    "check.sh": '[ -e "$1" ] || { echo "error: the ledger is still closed"; exit 1; }\n',
  });
  const state = `${box.folder("state")}/open`;
  const kinds = [];
  for (const name of ["east", "west"]) {
    const host = await agent(name);
    rmSync(state, { force: true });
    await host.bash(`sh check.sh ${state}`);
    writeFileSync(state, "");
    await host.bash("openssl rand -hex 1");
    await host.bash(`sh check.sh ${state}`);
    kinds.push((await fixes()).map(({ kind }) => kind));
  }
  expect(kinds).toEqual([[], ["setup"]]);
});

test("a rebase that makes it pass is a fix which names the commit, and taking the commit is a vote", async () => {
  const { box, repo, agent, fixes } = shop(FILES);
  const [east, west] = [await agent("east"), await agent("west")];
  box.commit(repo, { "cart.js": FIXED });
  const commit = box.git(repo, "rev-parse", "--short=7", "HEAD");
  for (const line of [PAY, "git rebase main", PAY]) await east.bash(line);
  expect(await west.bash(REFUND)).toContain(`Fixed in ${commit}: rebase on main`);
  for (const line of ["git rebase main", REFUND]) await west.bash(line);
  expect(await fixes()).toMatchObject([{ kind: "commit", successes: 1 }]);
});

test("an agent that has got past its failure is neither named as working on it, nor sent a fix", async () => {
  const { agent } = shop(FILES);
  const [east, west] = [await agent("east"), await agent("west")];
  await east.bash(PAY);
  await east.edit("cart.js", FIXED.replace("items", "items.flat()"));
  await east.bash(PAY);
  expect(await fixBug(west, PAY)).not.toContain("working on it");
  expect(await east.bash("true")).toBe("");
});

describe.each(engines.filter(({ available }) => available))("through $name", ({ name }) => {
  test("a fix is found by its cause in another clone, survives a backup, and can be forgotten", async () => {
    const isServer = name !== engines[0].name;
    const box = new Sandbox({ firstStart: isServer });
    if (isServer) box.env.WAYSIGN_DATABASE_URL = await newServerDatabase();
    const repo = box.repo(FILES);
    const clone = box.clone(repo);
    const east = await FakeHost.started(box, box.worktree(repo, "east"));
    await east.bash(PAY);
    await east.bash("cat cart.js");
    for (const cwd of [repo, clone]) await box.json(cwd, ["sync"]);
    const west = await FakeHost.started(box, clone);
    await west.edit("mail.js");
    expect(await west.bash(REFUND)).toContain("Not your change");

    await fixBug(east, PAY);
    for (const cwd of [repo, clone]) await box.json(cwd, ["sync"]);
    expect(await fixBug(west, REFUND)).toContain("cart.items");
    await box.json(clone, ["sync"]);
    expect((await box.json(repo, ["stats"])).fixes_by_kind).toMatchObject({ patch: 1, command: 0 });

    await west.edit("cart.js", BROKEN);
    await west.bash(MAIN);
    const recalled = (cwd, options) => box.json(cwd, ["recall"], { input: west.output, ...options });
    const file = `${box.folder("backups")}/all.jsonl`;
    await box.json(repo, ["db", "backup", file]);
    const [restored, env] = [box.clone(repo), box.machine({ WAYSIGN_DATABASE_URL: "" }, false)];
    await box.json(restored, ["db", "restore", file], { env });
    const [match] = (await recalled(restored, { env })).matches;
    expect(match).toMatchObject({ match: "approximate", confidence: "likely", fixes: [{ successes: 1 }] });

    await box.json(repo, ["forget", match.id, "--yes"]);
    await box.json(clone, ["sync"]);
    expect((await recalled(clone, { exit: 3 })).matches).toEqual([]);
  });
});

// What only Copilot CLI does: it also runs a project's hooks for Claude Code, and reads its MCP servers.
import { join } from "node:path";
import { expect, test } from "vitest";
import { missingModule } from "../support/sandbox.ts";
import { copilot } from "./drivers/copilot.ts";
import { Machine } from "./machine.ts";

const FIX = "Run npm ci first";
const CLAUDE_IN_PROJECT = ["--project", "--host", "claude"];

async function setUp(inits, files = {}) {
  const machine = new Machine({ "app.js": 'require("shop-sdk");\n', "prices.txt": "euros\n", ...files });
  await machine.configure(copilot);
  for (const flags of inits) await machine.waysign("init", ...flags);
  await machine.addTasks("Take payments");
  await machine.waysign("reserve", "prices.txt", "--as", "lead");
  const { fingerprint } = await machine.box.recordWithFix(machine.repo, missingModule("shop-sdk"), FIX, {
    as: "lead",
  });
  const session = await machine.start(copilot, machine.repo);
  return {
    machine,
    session,
    send: (text) => machine.waysign("send", session.agent, text, "--as", "lead"),
    editPrices: () => session.edit(join(machine.repo, "prices.txt"), "euros", "cents"),
    occurrences: async () => (await machine.waysign("show", fingerprint)).failure.occurrences,
  };
}

test("copilot: through a project's hooks for Claude Code, it is its own agent and is told all", async () => {
  const { machine, session, send, editPrices } = await setUp([CLAUDE_IN_PROJECT]);
  await send("Please rebase.");
  expect(await session.shell("waysign claim T-001")).toMatch(/you are agent copilot-shop.*Please rebase/s);
  expect(await machine.holderOf("T-001")).toBe(session.agent);
  expect(await session.shell("node app.js")).toContain(FIX);
  expect(await editPrices()).toContain("reserved by lead");

  await send("Please push.");
  await session.finish();
  expect(await machine.agent(session.agent)).toMatchObject({ state: "gone", unread: 1 });
});

test.each([
  ["the user's", [["--host", "copilot"]]],
  ["the project's", [["--project", "--host", "copilot"]]],
  ["both kinds of", [[], ["--project"]].map((scope) => [...scope, "--host", "copilot"])],
])("copilot: with %s hooks beside Claude Code's, each event is handled once", async (_, inits) => {
  const { machine, session, send, editPrices, occurrences } = await setUp([CLAUDE_IN_PROJECT, ...inits]);
  expect((await session.read()).match(/you are agent copilot-shop/g)).toHaveLength(1);
  await session.mcp("claim", { task: "T-001" });
  expect(await machine.holderOf("T-001")).toBe(session.agent);
  expect(await session.shell("node app.js")).toContain(FIX);
  expect(await occurrences()).toBe(2);
  expect(await editPrices()).toContain("reserved by lead");

  await send("Please push.");
  await session.endTurn();
  expect(await session.read()).toContain("Please push.");
  await session.finish();
  expect(await machine.agent(session.agent)).toMatchObject({ state: "gone", unread: 0 });
});

test("copilot: a project's servers in .github/mcp.json stay on beside waysign's", async () => {
  const servers = { mcpServers: { theirs: { command: "waysign", args: ["mcp"] } } };
  const files = { ".github/mcp.json": JSON.stringify(servers) };
  const { machine, session } = await setUp([["--project", "--host", "copilot"]], files);
  await session.mcp("claim", { task: "T-001" });
  expect(await machine.holderOf("T-001")).toBe(session.agent);
  await session.reply({ tool: "theirs-status", input: {} });
  expect(await session.read()).toContain("Take payments");
});

test("copilot: a failure after a long output gets its fix, and `replay` reads the session", async () => {
  const { machine, session } = await setUp([["--host", "copilot"]]);
  expect(await session.shell("seq 1 20000; node app.js")).toContain(FIX);
  await session.shell("node app.js");
  await session.edit(join(machine.repo, "app.js"), '"shop-sdk"', '"node:fs"');
  await session.shell("node app.js");
  await session.finish();
  const report = await machine.waysign("replay", join(machine.box.env.HOME, ".copilot/session-state"));
  expect(report).toMatchObject({ transcripts: { copilot: 1 }, fixes_observed: 1 });
});

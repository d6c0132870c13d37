import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DRIVERS } from "./drivers/all.ts";
import { Machine } from "./machine.ts";

async function setUp(driver) {
  const machine = new Machine();
  await machine.connect(driver);
  await machine.addTasks("Take payments", "Send receipts");
  const worktree = machine.worktree("payments");
  const agentsThere = async () => (await machine.agents()).filter((agent) => agent.worktree === worktree);
  return { machine, worktree, agentsThere, board: join(machine.repo, ".git/waysign") };
}

describe.each(DRIVERS)("$name", (driver) => {
  test("the agent is greeted, and is the same one to hooks, shell and MCP", async () => {
    const { machine, worktree, agentsThere, board } = await setUp(driver);
    const session = await machine.start(driver, worktree, { board });
    const onlyAgent = [{ name: session.agent, host: driver.name, state: "active" }];
    expect.soft(await session.read()).toContain(`waysign: you are agent ${session.agent}`);
    expect.soft(await agentsThere()).toMatchObject(onlyAgent);

    const byShell = await session.shell("waysign claim T-001");
    expect.soft(await machine.holderOf("T-001"), byShell).toBe(session.agent);
    const byMcp = await session.mcp("claim", { task: "T-002" });
    expect.soft(await machine.holderOf("T-002"), byMcp).toBe(session.agent);
    expect.soft(await agentsThere()).toMatchObject(onlyAgent);
    await session.finish();
  });
});

describe.each(DRIVERS.filter(({ hasSandbox }) => hasSandbox))("$name", (driver) => {
  test("hooks and MCP work where the sandbox keeps the shell from the board", async () => {
    const { machine, worktree, agentsThere } = await setUp(driver);
    const session = await machine.start(driver, worktree);
    expect.soft(await session.read()).toContain(`waysign: you are agent ${session.agent}`);

    const byShell = await session.shell("waysign claim T-001");
    expect.soft(await machine.holderOf("T-001"), byShell).toBeNull();
    expect.soft(byShell).toMatch(/sandbox/i);
    const byMcp = await session.mcp("claim", { task: "T-002" });
    expect.soft(await machine.holderOf("T-002"), byMcp).toBe(session.agent);
    expect.soft(await agentsThere()).toMatchObject([{ name: session.agent, host: driver.name }]);
    await session.finish();
  });
});

describe.each(DRIVERS.filter(({ delegate }) => delegate))("$name", (driver) => {
  test("a subagent is an agent of its own, to shell and MCP too", async () => {
    const { machine, worktree, agentsThere, board } = await setUp(driver);
    const session = await machine.start(driver, worktree, { board });
    const name = `${session.agent}/sub`;

    const subagent = await session.delegate();
    const byShell = await subagent.exchange(driver.shell("waysign claim T-001"));
    expect.soft(await machine.holderOf("T-001"), byShell).toBe(name);
    const byMcp = await subagent.exchange(driver.mcp("claim", { task: "T-002" }));
    expect.soft(await machine.holderOf("T-002"), byMcp).toBe(name);
    expect.soft((await agentsThere()).map((agent) => agent.name).sort()).toEqual([session.agent, name]);
  });
});

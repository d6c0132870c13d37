// An agent that is still at work keeps its claim, whatever its host does between two turns.
import { randomUUID } from "node:crypto";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { captured } from "../../support/fixtures.ts";
import { FakeHost } from "../../support/host.ts";
import { boardSandbox } from "../../support/sandbox.ts";

/** For a rival that would take a task at the slightest silence. */
const IMPATIENT = { WAYSIGN_STALE_AFTER: "1ms" };

async function setUp() {
  const { box, repo, add } = boardSandbox({ "src/pay.ts": "a\n" });
  const lead = (args, options = {}) => box.json(repo, args, { as: "lead", ...options });
  const id = await add("Refunds");
  return {
    box,
    repo,
    id,
    lead,
    holder: async () => (await lead(["task", "show", id])).task.holder,
    agent: async (name, env = {}) =>
      (await lead(["status"], { env })).agents.find((one) => one.name === name),
    expectDefended: () => lead(["claim", id], { exit: 6, env: IMPATIENT }),
  };
}

async function withClaude() {
  const scene = await setUp();
  return { ...scene, host: await FakeHost.started(scene.box, scene.box.worktree(scene.repo, "west")) };
}

describe("a subagent", () => {
  test("that is a teammate keeps its task between turns", async () => {
    const { host, id, holder, expectDefended } = await withClaude();
    const mate = await host.subagent(host.cwd, captured("claude", "SubagentStop.teammate-idle").agent_id);
    await mate.bash(`waysign claim ${id}`);
    await mate.fire("SubagentStop.teammate-idle");
    await expectDefended();
    expect(await holder()).toBe("claude-west/sub");
  });

  test("keeps its task while its own command runs in the background, and not for another's", async () => {
    const { host, id, holder, expectDefended } = await withClaude();
    const subagent = await host.subagent();
    await subagent.bash(`waysign claim ${id}`);
    await subagent.fire("PostToolUse.shell-success", { tool_response: { backgroundTaskId: "b0hcay650" } });
    await subagent.fire("SubagentStop.awaits-background");
    await expectDefended();
    expect(await holder()).toBe("claude-west/sub");

    await subagent.fire("SubagentStart");
    await subagent.fire("SubagentStop", { background_tasks: [{ id: "a dev server", type: "shell" }] });
    expect(await holder()).toBe("claude-west");
  });

  test("passes what it holds to its parent, which is notified, and gets its task back if it is resumed", async () => {
    const { host, id, lead, holder } = await withClaude();
    const subagent = await host.subagent();
    await subagent.bash(`waysign claim ${id} --files src; waysign reserve docs`);
    const reserved = async () =>
      (await lead(["status"])).reservations.map(({ path, agent }) => `${path} ${agent}`);
    await subagent.fire("SubagentStop.finished");
    expect([await holder(), await reserved()]).toEqual([
      "claude-west",
      ["src claude-west", "docs claude-west"],
    ]);
    expect(await host.bash("true")).toContain(`You now hold ${id}`);

    await subagent.fire("SubagentStart");
    expect(await reserved()).toEqual(["src claude-west/sub", "docs claude-west"]);
    await subagent.bash(`waysign done ${id} Finished`);
    expect((await lead(["task", "show", id])).task.status).toBe("done");
  });

  test("that was interrupted keeps its task, until its host lists it no more", async () => {
    const { host, id, lead, holder, expectDefended } = await withClaude();
    await (await host.subagent()).bash(`waysign claim ${id}`);
    await host.fire("Interrupt");
    await expectDefended();
    await lead(["send", id, "Keep the table."]);
    expect((await host.reply("Stop")).reason).toMatch(/Keep the table.*You now hold T-001/s);
    expect(await holder()).toBe("claude-west");
  });

  test("that outlives its parent's /clear is still that parent's", async () => {
    const { host, agent } = await withClaude();
    await host.fire("SessionStart.clear", { session_id: "new" });
    await host.subagent();
    await host.fire("UserPromptSubmit", { session_id: "new" });
    expect([await agent("claude-west/sub"), await agent("claude-west-2")]).toEqual([
      expect.anything(),
      undefined,
    ]);
  });
});

test.each([
  ["Esc", "Interrupt", {}],
  ["a usage limit", "Interrupt", { hook_event_name: "StopFailure", error: "rate_limit" }],
  ["/clear", "SessionStart.clear", { session_id: "new" }],
  ["resuming", "SessionStart", { source: "resume" }],
])("after %s an agent waits, keeps its task, and is not started by mail", async (_, fixture, fields) => {
  const { host, id, lead, agent, expectDefended } = await withClaude();
  await host.bash(`waysign claim ${id}`);
  await lead(["send", "claude-west", "rebase"]);
  expect((await host.reply(fixture, fields))?.decision).toBeUndefined();
  expect(await agent("claude-west")).toMatchObject({ state: "waiting", unread: 1 });
  await expectDefended();
});

test("neither a compaction between turns nor an interrupted call's late end makes a waiting agent active", async () => {
  const { host, agent } = await withClaude();
  await host.fire("PreToolUse.shell");
  await host.fire("Interrupt");
  await host.fire("PostToolUseFailure.shell-failure", { is_interrupt: true });
  await host.fire("SessionStart.compact");
  expect((await agent("claude-west")).state).toBe("waiting");
});

test("the report of a background command's end leaves the call in flight, and starts a waiting agent", async () => {
  const { host, agent } = await withClaude();
  await host.fire("PreToolUse.shell");
  await host.fire("UserPromptSubmit.background-failed");
  expect((await agent("claude-west")).command.text).toBe("sh check.sh");
  await host.fire("Stop");
  await host.fire("UserPromptSubmit.background-failed");
  expect((await agent("claude-west")).state).toBe("active");
});

describe("a worktree", () => {
  test("that git moves or repairs keeps its agent, which is shown in the new place", async () => {
    const { box, repo, host, id, agent, expectDefended } = await withClaude();
    await host.bash(`waysign claim ${id}`);
    await host.fire("Stop");
    const [moved, renamed] = ["moved", "renamed"].map((name) => join(box.root, name));
    box.git(repo, "worktree", "move", host.cwd, moved);
    expect(await agent("claude-west")).toMatchObject({ state: "waiting", worktree: moved });
    renameSync(moved, renamed);
    await expectDefended();
    box.git(repo, "worktree", "repair", renamed);
    expect(await agent("claude-west")).toMatchObject({ state: "waiting", worktree: renamed });
  });

  test("moves with its whole repository", async () => {
    const { box, repo, id } = await setUp();
    await box.json(repo, ["claim", id]);
    renameSync(repo, `${repo}-2`);
    await box.json(`${repo}-2`, ["claim", id], { as: "rival", exit: 6 });
  });

  test("that is removed and made anew is another", async () => {
    const { box, repo, host, agent } = await withClaude();
    box.git(repo, "worktree", "remove", host.cwd);
    box.git(repo, "worktree", "add", host.cwd, "west");
    expect((await agent("claude-west")).state).toBe("gone");
  });
});

describe("Codex, whose terminals share a process", () => {
  /** The test's own process stands in for Codex's. */
  async function withCodex(env = {}) {
    const scene = await setUp();
    async function terminal(cwd, source = "startup") {
      const session_id = randomUUID();
      const fire = async (hook_event_name, fields = {}) =>
        (await scene.box.hook(cwd, { session_id, hook_event_name, ...fields }, { host: "codex", env }))
          .stdout;
      const call = (args, exit = 0) =>
        scene.box.json(cwd, args, { exit, env: { ...env, CODEX_THREAD_ID: session_id } });
      const name = /you are agent (\S+),/.exec(await fire("SessionStart", { source }))[1];
      return { name, fire, call };
    }
    return { ...scene, terminal };
  }

  test("/clear continues the only agent of its worktree, even one that Codex has ended meanwhile", async () => {
    const { box, repo, terminal } = await withCodex();
    await terminal(box.worktree(repo, "other"));
    const first = await terminal(repo);
    const second = await terminal(repo, "clear");
    await second.fire("SessionEnd");
    expect([second.name, (await terminal(repo, "clear")).name]).toEqual([first.name, first.name]);
  });

  test.each([
    ["another worktree's", true],
    ["one of two", false],
  ])("/clear does not continue %s agent", async (_, isApart) => {
    const { box, repo, id, terminal } = await withCodex();
    const first = await terminal(repo);
    if (!isApart) await (await terminal(repo)).fire("SessionEnd");
    await first.call(["claim", id]);
    const cleared = await terminal(isApart ? box.worktree(repo, "other") : repo, "clear");
    await cleared.call(["claim", id], 6);
    await first.call(["done", id, "Finished"]);
  });

  test("a terminal that was cleared before its first prompt gives back the agent that it took", async () => {
    const { repo, id, terminal } = await withCodex();
    const first = await terminal(repo);
    await first.call(["claim", id]);
    const unseen = await terminal(repo, "clear");
    for (const one of [first, unseen, first]) await one.fire("UserPromptSubmit");
    await unseen.call(["claim", id], 6);
    await first.call(["done", id, "Finished"]);
  });

  test("WAYSIGN_AGENT names only the first live terminal, and the others stay who they are", async () => {
    const { box, repo, id, terminal } = await withCodex({ WAYSIGN_AGENT: "pay" });
    const [first, second] = [await terminal(repo), await terminal(box.worktree(repo, "east"))];
    await first.fire("SessionEnd");
    await second.fire("UserPromptSubmit");
    const { holder } = (await second.call(["claim", id])).task;
    const later = [await terminal(box.worktree(repo, "west")), await terminal(repo)].map(({ name }) => name);
    expect([first.name, holder, ...later]).toEqual(["pay", "codex-east", "codex-west", "pay"]);
  });

  test("a usage limit fires no hook, so a silent agent waits and keeps its task", async () => {
    const { repo, id, agent, terminal, expectDefended } = await withCodex();
    const { name, call } = await terminal(repo);
    await call(["claim", id]);
    await expectDefended();
    expect((await agent(name, IMPATIENT)).state).toBe("waiting");
  });
});

test("two hosts that inherit one WAYSIGN_AGENT are two agents, to their shells too", async () => {
  const { box, repo, id, holder } = await setUp();
  box.env.WAYSIGN_AGENT = "pay";
  const [first, second] = [await FakeHost.started(box, repo), await FakeHost.started(box, repo)];
  await second.bash(`waysign claim ${id}`);
  await first.bash(`waysign claim ${id}`);
  expect([await holder(), first.output]).toEqual(["claude-shop", expect.stringContaining("claude-shop")]);
});

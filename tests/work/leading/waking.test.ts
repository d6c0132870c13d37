// `assign` and mail, with the real waiter beside a stand-in for Claude Code.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { ledBoard, stop } from "../../support/leading.ts";

/** Plays the host: when the waiter asks for a turn, its prompt hook fires. Returns what the model reads. */
async function turnAfter(host, waiter) {
  const { code, stderr } = await waiter.ended;
  expect(code).toBe(2);
  return `${stderr}${await host.fire("UserPromptSubmit.rewake")}`;
}

describe("assign", () => {
  test("makes the agent the holder, wakes it, and says so", async () => {
    const { host, add, lead, startWaiter } = await ledBoard();
    const id = await add("Refunds");
    await stop(host);
    const turn = turnAfter(host, await startWaiter(host));
    expect(await lead(["assign", id, "claude-west"])).toMatchObject({
      task: { holder: "claude-west", status: "doing" },
      recipient: { woken: true, not_woken: null },
    });
    expect(await turn).toMatch(
      /new mail about T-001\..*From lead:\n> I have assigned T-001 to you.*"Refunds"/s,
    );
    expect((await lead(["assign", id, "claude-west"])).recipient).toBeNull();
    expect((await lead(["task", "show", id])).log.at(-1)).toMatchObject({
      agent: "claude-west",
      reason: "assigned by lead",
    });
  });

  test("by two agents that pass a task back and forth comes to rest", async () => {
    const { host, add, open, startWaiter } = await ledBoard();
    const [id, east] = [await add("Refunds"), await open("east")];
    const obstacles = [];
    for (let round = 0; round < 4; round++) {
      await stop(host, "Not mine.", "Stop.continued");
      const waiter = await startWaiter(host);
      const turn = round < 3 && turnAfter(host, waiter);
      obstacles.push((await east.json(["assign", id, "claude-west"])).recipient.not_woken);
      await turn;
      await host.json(["release", id, "Not mine"]);
    }
    expect(obstacles).toEqual([null, null, null, "budget"]);
  });

  test("is refused for another's task, an unknown name or an agent that is gone", async () => {
    const { host, add, lead, open } = await ledBoard();
    const id = await add("Refunds");
    await (await open("east")).json(["claim", id]);
    expect((await lead(["assign", id, "claude-west"], { exit: 6 })).error.holder).toBe("claude-east");
    expect((await lead(["assign", id, "claude-wets"], { exit: 3 })).error.next).toContain(
      "Did you mean claude-west?",
    );
    await host.fire("SessionEnd");
    expect((await lead(["assign", id, "claude-west", "--force"], { exit: 3 })).error.message).toContain(
      "is gone",
    );
  });

  test("lets a holder hand its task on, and a person move it by force", async () => {
    const { host, add, lead, open } = await ledBoard();
    const [id, east] = [await add("Refunds"), await open("east")];
    await host.json(["claim", id]);
    expect((await host.json(["assign", id, "claude-east"])).task).toMatchObject({
      holder: "claude-east",
      fence: 2,
    });
    expect((await host.json(["inbox"])).messages).toEqual([]);
    await east.edit("draft.js");
    const { handover } = await lead(["assign", id, "claude-west", "--force"]);
    expect(handover).toMatchObject({ agent: "claude-east", uncommitted: { paths: ["draft.js"] } });
    expect((await east.json(["inbox"])).messages.at(-1).text).toContain("Stop your work");
  });
});

describe("mail", () => {
  test.runIf(process.platform === "linux")(
    "from a person at a terminal is shown as theirs, and wakes even when it is for all",
    async () => {
      const { box, repo, host, startWaiter, agent } = await ledBoard();
      await stop(host, "Cents?");
      const turn = turnAfter(host, await startWaiter(host));
      expect((await box.jsonAtTerminal(repo, ["send", "all", "Yes, cents."])).recipients).toMatchObject([
        { woken: true },
      ]);
      expect(await turn).toContain("From your user (shop):\n> Yes, cents.");
      expect([(await agent()).needs, await agent("shop")]).toEqual([null, undefined]);

      await host.bash("waysign send shop Thanks");
      expect(host.output).toContain("shop is a person");
      expect((await box.cli(repo, ["status"])).stdout).toContain("shop, a person, has 1 unread message");
      expect((await box.jsonAtTerminal(repo, ["inbox"])).messages).toMatchObject([{ text: "Thanks" }]);
      expect(await agent("shop")).toBeUndefined();
    },
  );

  test.runIf(process.platform === "linux")(
    "from a script, or from an agent that has a terminal, is not shown as the person's",
    async () => {
      const { box, repo, host, open } = await ledBoard();
      await box.json(repo, ["send", "claude-west", "From a script"]);
      await box.jsonAtTerminal(repo, ["send", "claude-west", "From Gemini CLI"], {
        env: { GEMINI_CLI: "1" },
      });
      const line =
        "export -f waysign; SHELL=bash env -u CLAUDE_CODE_SESSION_ID script -qec 'waysign send claude-west Hi' /dev/null";
      await (await open("east")).bash(line);
      const { messages } = await host.json(["inbox"]);
      expect(messages.map(({ from_person }) => from_person)).toEqual([false, false, false]);
    },
  );

  test("says why it has woken nobody", async () => {
    const { host, lead, startWaiter } = await ledBoard();
    const obstacle = async (to = "claude-west") =>
      (await lead(["send", to, "Hello"])).recipients[0].not_woken;
    await host.fire("UserPromptSubmit");
    expect(await obstacle()).toBe("in_turn");
    await stop(host);
    await stop(host, "Done.", "Stop.continued");
    expect(await obstacle()).toBe("no_waiter");
    await host.json(["inbox"]);

    const waiter = await startWaiter(host);
    expect(await obstacle("all")).toBe("not_waking");
    await host.fire("Interrupt");
    expect(await obstacle()).toBe("interrupted");
    await sleep(500);
    expect(waiter.child.exitCode).toBeNull();
  });

  test("is not said to have woken an agent whose host began no turn, and stays unread", async () => {
    const { host, lead, agent, startWaiter } = await ledBoard();
    await stop(host);
    const waiter = await startWaiter(host);
    expect((await lead(["send", "claude-west", "Hello"])).recipients).toMatchObject([
      { woken: false, not_woken: "unconfirmed" },
    ]);
    expect([(await waiter.ended).stderr.includes("Hello"), (await agent()).unread]).toEqual([false, 1]);
  });
});

describe("a waiter", () => {
  test.each([
    ["the session ends", ({ host }) => host.fire("SessionEnd")],
    ["the host is killed", ({ host }) => host.kill()],
    ["the person types a prompt", ({ host }) => host.fire("UserPromptSubmit")],
    ["another takes its place", ({ host, startWaiter }) => startWaiter(host)],
    ["waking is turned off", ({ lead }) => lead(["config", "set", "notices.wake", "false"])],
    ["waysign is turned off", ({ lead }) => lead(["off"])],
  ])("ends without a word when %s", async (_when, act) => {
    const scene = await ledBoard();
    await stop(scene.host);
    const waiter = await scene.startWaiter(scene.host);
    await act(scene);
    expect(await waiter.ended).toMatchObject({ code: 0, stdout: "", stderr: "" });
  });

  test.each([
    ["in a headless run", {}, { env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } }],
    ["under Cursor, which runs Claude Code's hooks", {}, { fields: { cursor_version: "3" } }],
    ["where waking is turned off", { ".waysign.yaml": "notices:\n  wake: false\n" }, {}],
  ])("ends at once %s", async (_where, files, options) => {
    const { host, lead, spawnWaiter } = await ledBoard(files);
    await stop(host);
    await lead(["send", "claude-west", "Hello"]);
    expect(await spawnWaiter(host, options).ended).toMatchObject({ code: 0, stderr: "" });
  });

  test("wakes a session before its first prompt, but not a resumed one for old mail", async () => {
    const { host, lead, startWaiter } = await ledBoard();
    const fresh = await startWaiter(host, { fixture: "SessionStart" });
    const [turn] = await Promise.all([turnAfter(host, fresh), lead(["send", "claude-west", "First"])]);
    expect(turn).toContain("First");

    await host.fire("SessionEnd");
    await lead(["send", "claude-west", "Old"]);
    await host.fire("SessionStart", { source: "resume" });
    const resumed = await startWaiter(host, { fixture: "SessionStart" });
    await sleep(500);
    expect(resumed.child.exitCode).toBeNull();
  });
});

describe("tasks.offer_next", () => {
  async function finishing() {
    const scene = await ledBoard();
    await scene.lead(["config", "set", "tasks.offer_next", "true"]);
    const finish = (host, id) => host.bash(`waysign claim ${id} && waysign done ${id} Finished`);
    return { ...scene, finish };
  }

  test("is off at first, and reaches an agent that is idle when it is turned on", async () => {
    const { host, add, lead, startWaiter } = await ledBoard();
    const [first] = [await add("Refunds"), await add("Coupons")];
    await host.bash(`waysign claim ${first} && waysign done ${first} Finished`);
    expect(await stop(host)).toBeUndefined();
    const waiter = await startWaiter(host);
    await lead(["config", "set", "tasks.offer_next", "true"]);
    expect(await turnAfter(host, waiter)).toContain("T-002 is ready");
  });

  test("keeps an agent going from task to task, until it lets an offer pass", async () => {
    const { host, add, finish } = await finishing();
    const ids = [await add("Refunds"), await add("Coupons"), await add("Receipts"), await add("Stock")];
    expect(await stop(host)).toBeUndefined();
    await finish(host, ids[0]);
    expect(await stop(host)).toContain(`${ids[1]} is ready`);
    await finish(host, ids[1]);
    expect(await stop(host, "Done.", "Stop.continued")).toContain(`${ids[2]} is ready`);
    expect(await stop(host, "I cannot do that.", "Stop.continued")).toBeUndefined();
  });

  test("offers nothing once the person has asked for something else", async () => {
    const { host, add, finish } = await finishing();
    await finish(host, await add("Refunds"));
    await host.fire("UserPromptSubmit", { prompt: "Explain the diff" });
    await add("Coupons");
    expect(await stop(host)).toBeUndefined();
  });

  test("wakes one idle agent for each task that becomes ready", async () => {
    const { host, open, add, lead, finish, startWaiter } = await finishing();
    const hosts = [host, await open("east")];
    for (const one of hosts) {
      await finish(one, await add(`Shelf of ${one.session}`));
      await stop(one);
    }
    const waiters = await Promise.all(hosts.map((one) => startWaiter(one)));
    const id = await add("Receipts");
    expect((await Promise.race(waiters.map(({ ended }) => ended))).stderr).toContain(id);
    await sleep(1000);
    expect(waiters.filter(({ child }) => child.exitCode === null)).toHaveLength(1);
    expect((await lead(["task", "show", id])).task.holder).toBeNull();
  });
});

import { expect, test } from "vitest";
import { recordHeartbeat } from "../../coord/agents/heartbeat.ts";
import { agentState } from "../../coord/agents/liveness.ts";
import { MINUTE, testBoard } from "../support/board.ts";

const host = { process: { pid: 7, started: "noon", scope: "here" } };

function setUp(presence = {}, prepare = (_world) => {}) {
  const { board, world, join } = testBoard();
  prepare(world);
  const agent = join("east", presence);
  return { board, world, agent, state: (of = agent) => agentState(world, of, world.clock.now()) };
}

test("an agent is stale after 15 silent minutes, and active again with its next call", () => {
  const { board, world, agent, state } = setUp();
  world.pass(15 * MINUTE);
  expect(state()).toBe("active");
  world.pass(1);
  expect(state()).toBe("stale");
  expect(state(recordHeartbeat(board, agent, { worktree: null, branch: null }))).toBe("active");
});

test("neither sleep nor a jump of the clock makes an agent stale", () => {
  const { world, state } = setUp();
  world.pass(10 * MINUTE);
  world.sleep(600 * MINUTE);
  expect(state()).toBe("active");
  world.time.wallMs -= 6000 * MINUTE;
  world.pass(6 * MINUTE);
  expect(state()).toBe("stale");
});

test("where every clock runs on in sleep, silence counts from the waking", () => {
  const { world, state } = setUp({}, ({ time }) => Object.assign(time, { boot: null }));
  world.sleep(600 * MINUTE);
  world.pass(14 * MINUTE);
  expect(state()).toBe("active");
  world.pass(2 * MINUTE);
  expect(state()).toBe("stale");
});

test("after a reboot the wall clock decides", () => {
  const { world, state } = setUp();
  world.time = { wallMs: world.time.wallMs + 20 * MINUTE, awakeMs: 0, boot: "second boot" };
  expect(state()).toBe("stale");
});

test.each([
  ["command", "active"],
  ["waiting", "waiting"],
])("with a running host, %s keeps a silent agent live for a day", (activity, expected) => {
  const { world, state } = setUp({ ...host, activity });
  world.pass(24 * 60 * MINUTE);
  expect(state()).toBe(expected);
  world.pass(1);
  expect(state()).toBe("stale");
});

test("an agent is gone at once when its host dies, which only the same namespace can tell", () => {
  const { world, state } = setUp(host);
  world.deadPids.add(7);
  expect(state()).toBe("gone");
  world.scope = "a sandbox";
  expect(state()).toBe("active");
});

test("a call under the name of a gone agent brings it back", () => {
  const { board, world, agent, state } = setUp(host);
  world.deadPids.add(7);
  expect(state(recordHeartbeat(board, agent, { worktree: null, branch: null }))).toBe("active");
});

test("a removed worktree ends its agent, unless it lies in another container", () => {
  const { world, agent, state } = setUp();
  world.removedWorktrees.add(agent.worktreeId);
  expect(state()).toBe("gone");
  world.scope = "a container";
  expect(state()).toBe("active");
});

test("a folder that is only missing ends an agent without a host, and not one whose host lives", () => {
  const states = [{}, host].map((presence) => {
    const { world, agent, state } = setUp(presence);
    world.missingFolders.add(agent.worktree);
    return state();
  });
  expect(states).toEqual(["gone", "active"]);
});

test("silence counts as waiting only on a host that can stop without firing a hook", () => {
  const states = [true, false].map((hidesHalts) => {
    const { world, state } = setUp({ ...host, hidesHalts });
    world.pass(16 * MINUTE);
    return state();
  });
  expect(states).toEqual(["waiting", "stale"]);
});

test("an agent outlives the removal of its worktree during its own command", () => {
  const { world, agent, state } = setUp({ ...host, activity: "command" });
  world.removedWorktrees.add(agent.worktreeId);
  expect(state()).toBe("active");
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { agentById } from "../../coord/agents/agent.ts";
import { endAllCalls } from "../../coord/agents/calls.ts";
import { recordHookCall, setSessionValues } from "../../coord/agents/hook-state.ts";
import { clearNeed, saveNeed } from "../../coord/agents/needs.ts";
import { WAKES_BY_AGENTS_MAX } from "../../coord/limits.ts";
import { markRead, sendMessage, unreadMessages } from "../../coord/mail.ts";
import { claimTask } from "../../coord/tasks/claims.ts";
import { finishTask } from "../../coord/tasks/status-changes.ts";
import { isDueToWake, recordWake, registerWaiter, wakeObstacle } from "../../coord/waking.ts";
import { addNamedTask } from "../../src/work/tasks/add.ts";
import { testBoard } from "../support/board.ts";
import "../support/seed.ts";

/** An idle session with a waiter. `look` does what that waiter and the woken turn would. */
function idleSession({ board, world, join }, name) {
  const { id } = join(name);
  const agent = () => agentById(board, id);
  recordHookCall(board, agent(), { installedFor: "user", inheritedName: undefined, hasBegun: true });
  registerWaiter(board, agent(), { pid: 7, started: "1", scope: "here" });
  endAllCalls(board, agent(), "waiting");
  function look() {
    world.pass(1);
    if (!isDueToWake(board, agent())) return false;
    recordWake(board, agent());
    markRead(board, unreadMessages(board, agent(), 100));
    world.pass(1);
    return true;
  }
  const mail = (from, wakes) =>
    wakeObstacle(board, agent(), sendMessage(board, from, id, "Hello", { wakes }));
  return { agent, look, mail };
}

test("the sender is told what the waiter then does, and agents' mail never exceeds its budget", () => {
  const scene = testBoard();
  const { board, world } = scene;
  const step = fc.constantFrom("agent", "agent", "agent", "broadcast", "person", "prompt", "interrupt");
  let runs = 0;
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30, size: "max" }), (steps) => {
      const { agent, look, mail } = idleSession(scene, `agent-${++runs}`);
      let [spent, isInterrupted] = [0, false];
      for (const kind of steps) {
        world.pass(1);
        if (kind === "interrupt") saveNeed(board, agent(), { kind: "interrupted", text: "", atMs: 0 });
        if (kind === "prompt") {
          clearNeed(board, agent());
          markRead(board, unreadMessages(board, agent(), 100));
          setSessionValues(board, agent(), { prompted_at: world.time.wallMs });
          spent = 0;
        }
        if (kind === "interrupt" || kind === "prompt") {
          isInterrupted = kind === "interrupt";
          continue;
        }
        const obstacle = mail("east", { agent: "within_budget", person: "always" }[kind]);
        const shouldWake =
          !isInterrupted && (kind === "person" || (kind === "agent" && spent < WAKES_BY_AGENTS_MAX));
        expect([obstacle === undefined, look()]).toEqual([shouldWake, shouldWake]);
        if (shouldWake) spent = kind === "person" ? 0 : spent + 1;
      }
    }),
    { numRuns: 60 },
  );
});

test("a leading agent is woken for the result of each task, and not by a bystander after that", () => {
  const scene = testBoard();
  const { board, world, join } = scene;
  const [lead, worker] = [idleSession(scene, "lead"), join("worker")];
  for (let round = 0; round < 2 * WAKES_BY_AGENTS_MAX; round++) {
    const { task } = addNamedTask(board, worker, { title: `Shelf ${round}` });
    claimTask(board, worker, task.number);
    world.pass(10);
    finishTask(board, task.number, { agent: worker, reason: "Stocked" });
    expect([lead.mail("worker", "within_budget"), lead.look()]).toEqual([undefined, true]);
  }
  expect(lead.mail("bystander", "within_budget")).toBe("budget");
});

test("a waiter that has died wakes nobody, and the sender is told so", () => {
  const scene = testBoard();
  const { mail } = idleSession(scene, "west");
  scene.world.deadPids.add(7);
  expect(mail("east", "always")).toBe("no_waiter");
});

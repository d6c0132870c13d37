// Runs random calls by many agents against one real board, with a simulated clock and machine. After each
// call the board is compared with a simple model of the rules. A failure prints its seed and shortest
// history.
import fc from "fast-check";
import { expect, test } from "vitest";
import { agentById } from "../../coord/agents/agent.ts";
import { addAgent, recordHeartbeat } from "../../coord/agents/heartbeat.ts";
import { leaveBoard } from "../../coord/leave.ts";
import { markRead, sendMessage, unreadMessages } from "../../coord/mail.ts";
import { openBoard } from "../../coord/open.ts";
import { currentReservations } from "../../coord/reservations/reservations.ts";
import { claimNext, claimTask } from "../../coord/tasks/claims.ts";
import { addTask } from "../../coord/tasks/edit.ts";
import { logOf } from "../../coord/tasks/log.ts";
import { finishTask, releaseTask, updateTask } from "../../coord/tasks/status-changes.ts";
import { allTasks } from "../../coord/tasks/task.ts";
import { boardOptions, FakeWorld, MINUTE } from "../support/board.ts";
import { times } from "../support/scratch.ts";

const AGENTS = 8;
const TASKS = 10;
const HERE = { worktree: null, branch: null };

class Crash extends Error {}

class Simulation {
  world = new FakeWorld();
  board = openBoard(boardOptions(), this.world);
  nextPid = 1;
  agents = times(AGENTS, (n) => ({
    ...addAgent(this.board, `a${n}`, HERE),
    awakeMs: 0,
    isGone: false,
    sent: [],
    read: [],
    losses: 0,
    notices: 0,
  }));
  tasks = times(TASKS, (n) => ({
    number: n + 1,
    status: "todo",
    holder: undefined,
    fence: 0,
    lines: 1,
    after: n % 3 === 2 ? [n] : [],
  }));
  takeovers = 0;

  constructor() {
    for (const { number, after } of this.tasks)
      addTask(this.board, this.agents[0], { title: "work", after, fileName: () => `${number}` });
  }

  isLive = (agent) => !agent.isGone && this.world.time.awakeMs - agent.awakeMs <= this.world.staleAfterMs;
  isFree = (task) => !task.holder || !this.isLive(task.holder);
  isReady = (task) =>
    ["todo", "doing"].includes(task.status) &&
    this.isFree(task) &&
    task.after.every((number) => this.tasks[number - 1].status === "done");

  /** Records the heartbeat that every call makes. An agent whose host has died gets a new process first. */
  beat(agent) {
    if (agent.isGone || !agent.process)
      agent.process = { pid: this.nextPid++, started: "", scope: this.world.scope };
    recordHeartbeat(this.board, agentById(this.board, agent.id), { ...HERE, process: agent.process });
    Object.assign(agent, { awakeMs: this.world.time.awakeMs, isGone: false });
  }

  move(task, status, holder = undefined) {
    if (holder && task.holder) {
      task.holder.losses++;
      this.takeovers++;
    }
    Object.assign(task, { status, holder, fence: task.fence + (holder ? 1 : 0), lines: task.lines + 1 });
  }

  endClaim(agent, task, status, outcome) {
    if (task.holder === agent) this.move(task, status);
    else if (task.status !== "done") expect(outcome.kind).not.toBe("ok");
  }

  calls = {
    claim: (agent, task, force = false) => {
      const areas = [{ path: `${task.number}`, globs: [`${task.number}/**`] }];
      const mayHave = task.status !== "done" && (task.holder === agent || force || this.isFree(task));
      expect(claimTask(this.board, agent, task.number, { force, areas }).kind === "ok").toBe(mayHave);
      if (mayHave && task.holder !== agent) this.move(task, "doing", agent);
    },
    force: (agent, task) => this.calls.claim(agent, task, true),
    next: (agent) => {
      const ready = this.tasks.filter(this.isReady);
      const taken = ready.find(({ holder }) => holder) ?? ready[0];
      expect(claimNext(this.board, agent, []).task?.number).toBe(taken?.number);
      if (taken) this.move(taken, "doing", agent);
    },
    done: (agent, task) =>
      this.endClaim(agent, task, "done", finishTask(this.board, task.number, { agent, reason: "r" })),
    release: (agent, task) =>
      this.endClaim(agent, task, "todo", releaseTask(this.board, task.number, { agent, reason: "r" })),
    reopen: (agent, task) => {
      const isAllowed = !task.holder || task.holder === agent;
      expect(updateTask(this.board, task.number, { agent, to: "todo", reason: "r" }).kind === "ok").toBe(
        isAllowed,
      );
      if (isAllowed) this.move(task, "todo");
    },
    leave: (agent) => {
      leaveBoard(this.board, agent, "r");
      for (const task of this.tasks.filter(({ holder }) => holder === agent)) this.move(task, "todo");
      agent.isGone = true;
    },
    send: (agent, task) => {
      const recipient = this.agents[task.number % AGENTS];
      recipient.sent.push(sendMessage(this.board, agent.name, recipient.id, "hello").id);
    },
    read: (agent) => {
      const messages = unreadMessages(this.board, agent, 1000);
      agent.read.push(...messages.filter(({ from }) => from !== "waysign").map(({ id }) => id));
      agent.notices += messages.filter(({ from }) => from === "waysign").length;
      markRead(this.board, messages);
    },
    "die in a claim": (agent, task) => {
      const dying = () => {
        claimTask(this.board, agent, task.number, { force: true });
        markRead(this.board, unreadMessages(this.board, agent, 1000));
        throw new Crash();
      };
      expect(() => this.board.write(dying)).toThrow(Crash);
      this.calls.die(agent);
    },
    die: (agent) => {
      this.world.deadPids.add(agent.process.pid);
      agent.isGone = true;
    },
  };

  step({ call, who, which, minutes, sleeps }) {
    if (sleeps) this.world.sleep(minutes * 100 * MINUTE);
    else this.world.pass(minutes * MINUTE);
    this.beat(this.agents[who]);
    this.calls[call](this.agents[who], this.tasks[which]);

    const stateOf = ({ status, holder, fence }) => ({
      status,
      holder: holder?.name ?? holder ?? null,
      fence,
    });
    expect(allTasks(this.board).map(stateOf)).toEqual(this.tasks.map(stateOf));
    for (const { agent, taskNumber } of currentReservations(this.board))
      expect(agent).toBe(this.tasks[taskNumber - 1].holder?.name);
  }

  checkRecords() {
    for (const task of allTasks(this.board)) {
      const fences = logOf(this.board, task).map(({ fence }) => fence);
      expect([fences.length, fences]).toEqual([
        this.tasks[task.number - 1].lines,
        fences.toSorted((a, b) => a - b),
      ]);
    }
    for (const agent of this.agents) {
      this.calls.read(agent);
      expect([agent.read, agent.notices]).toEqual([agent.sent, agent.losses]);
    }
  }
}

test("never two holders, no lost log line or message, and fences only rise", () => {
  const calls = [
    "claim",
    "claim",
    "next",
    "next",
    "force",
    "done",
    "done",
    "release",
    "reopen",
    "leave",
    "send",
    "read",
    "die",
    "die in a claim",
  ];
  const step = fc.record({
    call: fc.constantFrom(...calls),
    who: fc.nat(AGENTS - 1),
    which: fc.nat(TASKS - 1),
    minutes: fc.nat(3),
    sleeps: fc.boolean(),
  });
  let takeovers = 0;
  const holds = (steps) => {
    const simulation = new Simulation();
    try {
      for (const one of steps) simulation.step(one);
      simulation.checkRecords();
      takeovers += simulation.takeovers;
    } finally {
      simulation.board.close();
    }
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 300, size: "max" }), holds), { numRuns: 30 });
  expect(takeovers).toBeGreaterThan(100);
});

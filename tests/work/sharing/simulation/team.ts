// A team's machines and agents, and the steps that a simulation can take.
import { agentById } from "../../../../coord/agents/agent.ts";
import { addPost } from "../../../../coord/agents/posts.ts";
import { endSubagent, resumeSubagent } from "../../../../coord/handover.ts";
import { endAgent, leaveBoard } from "../../../../coord/leave.ts";
import { markRead, sendMessage } from "../../../../coord/mail.ts";
import { isSharing, startSharing, stopSharing } from "../../../../coord/membership.ts";
import { beginExchange, finishExchange } from "../../../../coord/sharing/exchange.ts";
import { BY_FORCE } from "../../../../coord/tasks/claims.ts";
import { allTasks, openTasks, tasksHeldBy } from "../../../../coord/tasks/task.ts";
import { WaysignError } from "../../../../src/core/errors.ts";
import { MINUTE } from "../../../support/board.ts";
import { Machine } from "./machine.ts";
import { Network } from "./network.ts";

const HOUR = 60 * MINUTE;
const CLOCK_ERRORS = { north: 0, east: 5 * HOUR, west: -7 * HOUR };
const MACHINES_MAX = 4;

const pick = (items, n) => items[n % items.length];
export const plainId = (id) => id?.replace(/^\w+:/, "") ?? null;
const ignoreRefusal = (error) => {
  if (!(error instanceof WaysignError)) throw error;
};

export class Team {
  machines = [];
  /** `holds` has the tasks that the agent believes it holds, each with its last message before it learnt so. */
  agents = [];
  /** What callers were told. Each call has words of its own, by which its rows are found. */
  outcomes = [];
  posts = [];
  mail = [];
  /** The upsets that have happened, after which some guarantees are weaker. */
  upsets = new Set();
  backup = undefined;
  calls = 0;
  server;
  network;
  note;

  constructor(server, note) {
    Object.assign(this, { server, note, network: new Network(server, note) });
  }

  /** Each board has tasks of its own under the same numbers, and a claim, before it shares them. */
  async start() {
    for (const [name, errorMs] of Object.entries(CLOCK_ERRORS)) {
      const machine = new Machine(name);
      machine.world.time.wallMs += errorMs;
      this.machines.push(machine);
      for (const [id, parentId] of [[`${name}1`], [`${name}2`], [`${name}1sub`, `${name}1`]]) {
        machine.join(id, parentId);
        this.agents.push({ machine, id, parentId, holds: new Map(), isBusy: false });
      }
      for (const call of ["add", "add", "add", "next"]) {
        this.agentCalls[call](this.agents.at(-2), 1);
        await this.network.settle();
      }
      startSharing(machine.board, { isByVariable: false });
      this.sync(machine);
    }
    await this.network.drain();
  }

  close() {
    for (const { board } of this.machines) board.close();
  }

  async step({ action, who, which, deliveries }) {
    const idle = this.agents.filter(({ isBusy }) => !isBusy);
    if (action in this.events) await this.events[action](pick(this.machines, who), which);
    else if (idle.length > 0) this.agentCalls[action](pick(idle, who), which);
    await this.network.settle();
    for (const n of deliveries) {
      if (this.network.packets.length > 0) await this.network.deliver([pick(this.network.packets, n)]);
    }
  }

  sync(machine) {
    if (isSharing(machine.board))
      this.network.start(machine, (send) => machine.client(send).sync().catch(ignoreRefusal));
  }

  pass(ms) {
    this.server.nowMs += ms;
    for (const { world } of this.machines) world.pass(ms);
  }

  /** Starts a call. `then` runs if it succeeds. */
  act(agent, work, then = (_task, _since) => {}) {
    const { machine } = agent;
    const outcome = { agent, words: `(${++this.calls})`, told: "nothing" };
    const since = machine.mailOf(agent.id).at(-1)?.id ?? 0;
    this.outcomes.push(outcome);
    agent.isBusy = true;
    this.network.start(machine, async (send) => {
      try {
        const task = await work(machine.call(agent.id, send), outcome.words);
        outcome.told = "made";
        then(task, since);
      } catch (error) {
        ignoreRefusal(error);
        const isOpen = /may or may not|turned off/.test(error.message);
        Object.assign(outcome, { told: isOpen ? "unknown" : "refused", error: error.message });
        this.note(error.code);
      }
      agent.isBusy = false;
    });
    return outcome;
  }

  claim(agent, work) {
    this.act(agent, work, ({ uid }, since) => agent.holds.has(uid) || agent.holds.set(uid, since));
  }

  endClaim(agent, { number, holderId }, verb) {
    const work = (call, words) => call[verb](number, words);
    this.act(agent, work, ({ uid }) => agent.holds.delete(uid)).writesLine = holderId === agent.id;
  }

  /** Mostly a task that the agent holds. */
  taskToEnd = (agent, n, tasks = openTasks) =>
    (n % 4 > 0 && pick(tasksHeldBy(agent.machine.board, agent.id), n >> 2)) ||
    this.taskFor(agent, n >> 2, tasks);

  taskFor = ({ machine: { board } }, n, tasks = openTasks) => pick(tasks(board), n) ?? allTasks(board)[0];

  /** An agent of another board, as this one knows it. */
  remoteAgent({ machine: { board } }, n) {
    const rows = board.all(
      "SELECT id FROM agents WHERE remote ->> 'state' IN ('active', 'stale') ORDER BY name",
    );
    return rows.length > 0 ? agentById(board, pick(rows, n).id) : undefined;
  }

  /** A change that a hook makes, on the board alone. */
  handOver(from, to, change) {
    const { board } = from.machine;
    if (from.isBusy || to.isBusy) return;
    const [before, since] = [tasksHeldBy(board, from.id), from.machine.mailOf(to.id).at(-1)?.id ?? 0];
    // Unread mail would pass to the parent, where the checks do not look for it.
    markRead(board, from.machine.mailOf(from.id));
    change();
    const kept = tasksHeldBy(board, from.id).map(({ uid }) => uid);
    for (const { uid } of before.filter((task) => !kept.includes(task.uid))) {
      from.holds.delete(uid);
      to.holds.set(uid, since);
    }
  }

  familyOf(machine) {
    const sub = this.agents.find((agent) => agent.machine === machine && agent.parentId);
    return {
      sub,
      parent: this.agents.find((agent) => agent.machine === machine && agent.id === sub.parentId),
    };
  }

  agentCalls = {
    add: (agent, n) => {
      const after = n % 3 === 0 ? [this.taskFor(agent, n).number] : [];
      this.act(agent, (call, words) => call.add(words, after)).writesLine = true;
    },
    edit: (agent, n) => {
      const [task, other] = [this.taskFor(agent, n), this.taskFor(agent, n >> 3)];
      const work = (call, words) => call.edit(task.number, { description: words, after: [other.number] });
      this.act(agent, work).writesLine = true;
    },
    claim: (agent, n) =>
      this.claim(agent, (call, reason) => call.claim(this.taskFor(agent, n).number, { reason })),
    force: (agent, n) =>
      this.claim(agent, (call, words) =>
        call.claim(this.taskFor(agent, n).number, { force: true, reason: `${words} ${BY_FORCE}` }),
      ),
    next: (agent) => this.claim(agent, (call, reason) => call.next({ reason })),
    assign: (agent, n) => {
      const assignee = this.remoteAgent(agent, n >> 3);
      if (!assignee) return;
      const work = (call, reason) => call.assign(this.taskFor(agent, n).number, assignee, { reason });
      this.act(agent, work, ({ uid }) => {
        agent.holds.delete(uid);
        sendMessage(agent.machine.board, agent.id, assignee.id, "you hold it now", { taskUid: uid });
      });
    },
    done: (agent, n) => this.endClaim(agent, this.taskToEnd(agent, n), "done"),
    release: (agent, n) => this.endClaim(agent, this.taskToEnd(agent, n), "release"),
    cancel: (agent, n) => this.endClaim(agent, this.taskToEnd(agent, n), "cancel"),
    reopen: (agent, n) => this.endClaim(agent, this.taskToEnd(agent, n, allTasks), "reopen"),
    post: ({ machine, id }) => {
      if (!isSharing(machine.board)) return;
      this.posts.push(addPost(machine.board, machine.call(id).agent, `post ${++this.calls}`).text);
      this.sync(machine);
    },
    send: (agent, n) => {
      const [{ machine, id }, recipient] = [agent, this.remoteAgent(agent, n)];
      if (!recipient) return;
      const { text } = sendMessage(machine.board, id, recipient.id, `mail ${++this.calls}`);
      this.mail.push({ text, to: plainId(recipient.id) });
      this.sync(machine);
    },
    end: ({ machine, id }) => endAgent(machine.board, agentById(machine.board, id)),
    leave: ({ machine: { board }, id, holds }) => {
      for (const { uid } of leaveBoard(board, agentById(board, id), "left")) holds.delete(uid);
    },
  };

  /** Acts on one of the packets that are on their way, if there is any. */
  onPacket = (change) => (_machine, n) =>
    this.network.packets.length > 0 && change(pick(this.network.packets, n), n);

  events = {
    sync: (machine) => this.sync(machine),
    drain: (machine) => this.network.drain((packet) => packet.machine === machine),
    batch: () => this.network.deliver(this.network.packets),
    /** One agent of each machine asks for the next task at the same moment. */
    rush: async (_machine, n) => {
      for (const machine of this.machines) this.sync(machine);
      await this.network.drain();
      for (const machine of this.machines)
        this.agentCalls.next(
          pick(
            this.agents.filter((agent) => agent.machine === machine),
            n,
          ),
        );
    },
    /** A holder's machine is cut off until its lease has run out. Another agent claims as the holder reports. */
    absence: async (machine, n) => {
      const isIdleOn = (isOwn) => (agent) => !agent.isBusy && (agent.machine === machine) === isOwn;
      const heldBy = ({ id }) => tasksHeldBy(machine.board, id);
      const holder = this.agents.filter(isIdleOn(true)).find((agent) => heldBy(agent).length > 0);
      const rival = pick(this.agents.filter(isIdleOn(false)), n);
      if (!holder || !rival) return;
      const task = pick(heldBy(holder), n);
      this.network.cutOff.add(machine);
      this.network.cutOff.delete(rival.machine);
      this.pass(machine.world.staleAfterMs + 1);
      this.sync(rival.machine);
      await this.network.drain();
      this.claim(rival, (call, reason) => call.claim(task.number, { reason }));
      this.network.cutOff.delete(machine);
      if (n % 3 === 0) {
        machine.call(holder.id);
        this.sync(machine);
        await this.events.drain(machine);
      } else this.endClaim(holder, task, n % 3 === 1 ? "done" : "release");
    },
    lose: this.onPacket((packet, n) => this.network.lose(packet, { isLate: n % 2 === 0 })),
    "lose an answer": async () => {
      const packet = this.network.packets.find(({ request }) => request.proposal);
      if (packet && !packet.answer) await this.network.deliver([packet]);
      if (packet) this.network.lose(packet);
    },
    repeat: this.onPacket((packet) => this.network.repeat(packet)),
    /** While an agent claims on a copy that is out of date, another process of its board stores an answer. */
    interleave: async (machine, n) => {
      const { board, name } = machine;
      this.sync(machine);
      await this.network.drain();
      const [own, other] = [true, false].map((isOwn) =>
        pick(
          this.agents.filter((agent) => (agent.machine === machine) === isOwn),
          n,
        ),
      );
      this.agentCalls.next(other);
      await this.network.drain();
      const exchange = beginExchange(board, name);
      if (!exchange) return;
      const [answer] = await this.server.take([exchange.request]);
      machine.afterTransactions(1 + (n % 3), () => finishExchange(board, exchange, answer));
      this.agentCalls.next(own);
      await this.network.settle();
      machine.afterTransactions(0);
    },
    cut: (machine) => this.network.cutOff.add(machine),
    mend: () => this.network.cutOff.clear(),
    wait: (_machine, n) => this.pass((n % 12) * MINUTE),
    jump: ({ world }, n) => {
      world.time.wallMs += ((n % 9) - 4) * HOUR;
    },
    die: (machine) => {
      this.network.kill(machine);
      this.network.cutOff.add(machine);
      for (const agent of this.agents.filter((one) => one.machine === machine && one.isBusy)) {
        // The call may have ended one of the claims, and the process that knew of them is gone.
        agent.holds.clear();
        Object.assign(agent, { isBusy: false, hasDied: true });
      }
    },
    outage: (_machine, n) => {
      for (const packet of this.network.packets) this.network.lose(packet);
      this.server.restart((n % 40) * MINUTE);
      for (const { world } of this.machines) world.pass((n % 40) * MINUTE);
    },
    "end a subagent": (machine) => {
      const { sub, parent } = this.familyOf(machine);
      this.handOver(sub, parent, () => endSubagent(machine.board, agentById(machine.board, sub.id)));
    },
    "resume a subagent": (machine) => {
      const { sub, parent } = this.familyOf(machine);
      this.handOver(parent, sub, () => resumeSubagent(machine.board, machine.call(sub.id).agent));
    },

    "turn off": ({ board }) => {
      this.upsets.add("off");
      stopSharing(board);
    },
    "turn on": () => {
      for (const { board } of this.machines) startSharing(board, { isByVariable: false });
    },
    copy: (original) => {
      if (this.machines.length === MACHINES_MAX) return;
      this.upsets.add("copy");
      const machine = new Machine("copy", original);
      this.machines.push(machine);
      for (const { id, parentId } of this.agents.filter((agent) => agent.machine === original))
        this.agents.push({ machine, id, parentId, holds: new Map(), isBusy: false });
    },
    "back up": async () => {
      this.backup = await this.server.backUp();
    },
    restore: async () => {
      if (!this.backup) return;
      this.upsets.add("restore");
      this.events.outage(undefined, 0);
      await this.server.restore(this.backup);
    },
  };

  async heal() {
    this.events.mend();
    this.events["turn on"]();
    await this.network.drain();
    // After a restore, one round finds it out, one sends what was lost, and one fetches that.
    for (const machine of [1, 2, 3].flatMap(() => this.machines)) {
      this.sync(machine);
      await this.network.drain();
    }
    for (const upset of this.upsets) this.note(upset);
  }
}

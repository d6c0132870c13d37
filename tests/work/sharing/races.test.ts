// Single orders of events between boards and their list, each of which needs a guard of its own.
import { describe, expect, onTestFinished, test } from "vitest";
import { agentByName } from "../../../coord/agents/agent.ts";
import { endSubagent, resumeSubagent } from "../../../coord/handover.ts";
import { startSharing, stopSharing } from "../../../coord/membership.ts";
import { beginExchange, finishExchange } from "../../../coord/sharing/exchange.ts";
import { isRefused } from "../../../coord/tasks/log.ts";
import { allTasks, taskByNumber } from "../../../coord/tasks/task.ts";
import { MINUTE } from "../../support/board.ts";
import { embedded, hasServer, server as onServer, openForSuite } from "../../support/engines.ts";
import { Machine, unreachable } from "./simulation/machine.ts";
import { Server } from "./simulation/server.ts";

const { db } = openForSuite(hasServer ? onServer : embedded);

const offline = () => Promise.reject(unreachable());
const turnOn = ({ board }) => startSharing(board, { isByVariable: false });
const holderOn = ({ board }, number = 1) => taskByNumber(board, number).holder;
const textsFor = (machine, id) => machine.mailOf(id).map(({ text }) => text);

/** Two machines that share T-001. East has the agents ann and amy, and west has will and wes. */
async function scene() {
  const server = await Server.open(db);
  const send = async (request) => (await server.take([request]))[0];
  const machines = [];
  function machine(name, ids, original = undefined) {
    const made = new Machine(name, original);
    for (const id of ids) made.join(id);
    turnOn(made);
    machines.push(made);
    onTestFinished(() => made.board.close());
    return made;
  }
  async function sync(...some) {
    for (const one of some) await one.client(send).sync();
  }
  function pass(ms) {
    server.nowMs += ms;
    for (const { world } of machines) world.pass(ms);
  }
  /** A way to the list on which `meanwhile` runs between the first proposal and its answer, and may replace that. */
  function sendWith(meanwhile) {
    let isFirst = true;
    return async (request) => {
      const answer = await send(request);
      if (!request.proposal || !isFirst) return answer;
      isFirst = false;
      return (await meanwhile(request)) ?? answer;
    };
  }
  const [east, west] = [machine("east", ["ann", "amy"]), machine("west", ["will", "wes"])];
  await east.call("ann", send).add("first");
  await sync(west, east);
  return { server, send, sendWith, sync, pass, machine, east, west };
}

describe("a claim", () => {
  test.each([1, 2, 3])(
    "is refused if another process renews the copy after its transaction %i",
    async (count) => {
      const { server, send, east, west } = await scene();
      await west.call("will", send).claim(1);
      const exchange = beginExchange(east.board, east.name);
      const answer = await send(exchange.request);
      east.afterTransactions(count, () => finishExchange(east.board, exchange, answer));

      await expect(east.call("ann", send).claim(1)).rejects.toMatchObject({ code: "held" });
      expect(server.lines.map(({ kind }) => kind)).toEqual(["added", "claimed"]);
    },
  );

  test("that is repeated after its board has sent a newer roster takes no second task", async () => {
    const { send, sendWith, sync, east } = await scene();
    await east.call("ann", send).add("second");
    const repeating = sendWith(async (request) => {
      east.join("abe");
      await sync(east);
      return send(request);
    });
    expect(await east.call("ann", repeating).next()).toMatchObject({ number: 1 });
    expect(allTasks(east.board).map(({ holder }) => holder)).toEqual(["ann", null]);
  });

  test("that is taken away before its answer has come is reported as lost", async () => {
    const { send, sendWith, sync, east, west } = await scene();
    const slow = sendWith(async () => {
      await sync(west);
      await west.call("will", send).claim(1, { force: true });
      await sync(east);
    });
    await east.call("ann", slow).claim(1);
    expect(textsFor(east, "ann")).toEqual(["will@west took over T-001 by force. Stop your work on it."]);
  });

  test("that is accepted just before the list goes away is told to its agent", async () => {
    const { send, sync, east } = await scene();
    let isAway = false;
    async function failing(request) {
      if (isAway) return offline();
      const answer = await send(request);
      isAway = request.proposal !== undefined;
      // The rest of the changes would be on a second page.
      return isAway ? { ...answer, changes: { ...answer.changes, isLastPage: false } } : answer;
    }
    await expect(east.call("ann", failing).claim(1)).rejects.toThrow("may or may not");
    await sync(east);
    expect(textsFor(east, "ann")).toEqual([expect.stringContaining("You hold T-001")]);
  });

  test("for an agent of another board reaches that agent although its answer is lost", async () => {
    const { sendWith, sync, east, west } = await scene();
    const assigning = east.call("ann", sendWith(offline)).assign(1, agentByName(east.board, "will@west"));
    await expect(assigning).rejects.toThrow("may or may not");
    await sync(east, east, west);
    expect(textsFor(west, "will")).toEqual([expect.stringContaining("You hold T-001")]);
  });
});

test("handovers that wait cannot take a task from a third agent of their own board", async () => {
  const { send, sendWith, sync, east } = await scene();
  const sub = east.join("annsub", "ann");
  await east.call("annsub", send).claim(1);
  const slow = sendWith(() => {
    endSubagent(east.board, sub);
    resumeSubagent(east.board, east.call("annsub").agent);
  });
  await east.call("amy", slow).claim(1, { force: true });
  await sync(east);
  expect(holderOn(east)).toBe("amy");
});

describe("a board that has worked on its own", () => {
  async function claimedOnBothSides() {
    const made = await scene();
    const { send, pass, east, west } = made;
    stopSharing(east.board);
    await west.call("will", send).claim(1);
    pass(MINUTE);
    await east.call("amy").claim(1);
    await east.call("ann").claim(1, { force: true });
    turnOn(east);
    await made.sync(east);
    return made;
  }

  test("tells its holder who has the task in the list", async () => {
    const { east } = await claimedOnBothSides();
    expect(textsFor(east, "ann")).toEqual([expect.stringMatching(/^will@west took over T-001/)]);
  });

  test("leaves the fence of a live holder valid", async () => {
    const { server, sync, west } = await claimedOnBothSides();
    await west.call("will", offline).done(1, "finished");
    await sync(west);
    expect(server.lines.filter(isRefused)).toEqual([]);
    expect(taskByNumber(west.board, 1).status).toBe("done");
  });

  test("gives no new lease to a board that has long been silent", async () => {
    const { send, sync, pass, east, west } = await scene();
    await west.call("will", send).claim(1);
    pass(60 * MINUTE);
    await sync(east);
    stopSharing(east.board);
    await east.call("ann").edit(1, { title: "renamed" });
    turnOn(east);
    await sync(east);
    expect(await east.call("ann", send).claim(1)).toMatchObject({ holder: "ann" });
  });
});

describe("after the database has been put back", () => {
  test("a claim that had been released does not come back", async () => {
    const { server, send, sync, east, west } = await scene();
    await west.call("will", send).claim(1);
    const backup = await server.backUp();
    await west.call("will", send).release(1, "no time");
    await sync(east);
    await east.call("ann", send).claim(1);
    await server.restore(backup);
    await sync(east, west);
    expect([holderOn(east), holderOn(west)]).toEqual(["ann", "ann@east"]);
  });

  test("a claim that is made since outranks a lost one, even from a slow clock", async () => {
    const { server, send, sync, pass, east, west } = await scene();
    const backup = await server.backUp();
    pass(MINUTE);
    await east.call("ann", send).claim(1);
    await server.restore(backup);
    pass(MINUTE);
    west.world.time.wallMs -= 60 * MINUTE;
    await west.call("will", send).claim(1);
    await sync(east, west);
    expect([holderOn(east), holderOn(west)]).toEqual(["will@west", "will"]);
    expect(textsFor(east, "ann")).toEqual([expect.stringContaining("Stop your work")]);
  });

  test("a board that the list no longer knows sends its tasks again, however far the list has moved on", async () => {
    const { server, send, sync, machine, east } = await scene();
    const backup = await server.backUp();
    const north = machine("north", ["nia"]);
    await north.call("nia", send).add("lost");
    await server.restore(backup);
    for (const title of ["a", "b", "c"]) await east.call("ann", send).add(title);
    await sync(north, east);
    const titles = ({ board }) => allTasks(board).map(({ title }) => title);
    expect([titles(north), titles(east)]).toEqual(Array(2).fill(["first", "a", "b", "c", "lost"]));
  });
});

describe("a copy of a board's file", () => {
  test("does not share its claims with the original, even if both have the same agents", async () => {
    const { send, sync, machine, east } = await scene();
    const copy = machine("copy", [], east);
    await copy.call("ann", send).claim(1);
    await sync(east);
    await expect(east.call("ann", send).claim(1)).rejects.toMatchObject({ code: "held" });
  });

  test("may claim for an agent that the original does not have", async () => {
    const { send, sync, machine, east } = await scene();
    const copy = machine("copy", ["cy"], east);
    await copy.call("cy", send).claim(1);
    // With more changes to its roster than the copy has made, the original keeps the key.
    for (const id of ["abe", "ada"]) {
      east.join(id);
      beginExchange(east.board, east.name);
    }
    await sync(east);
    expect(holderOn(east)).toBe("cy@copy");
  });
});

// Agents on many boards drain one shared list of tasks through a real service. The boards are in this process.

import { cpSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { finishTask } from "../../coord/tasks/status-changes.ts";
import { allTasks, taskCount } from "../../coord/tasks/task.ts";
import { WaysignError } from "../../src/core/errors.ts";
import { SILENT } from "../../src/core/operations/context.ts";
import { SECOND } from "../../src/core/time/duration.ts";
import type { Workspace } from "../../src/core/workspace/workspace.ts";
import type { OpenConnection } from "../../src/knowledge/connect.ts";
import { CONNECTIONS_MAX } from "../../src/knowledge/limits.ts";
import { syncState } from "../../src/knowledge/sync-state.ts";
import { LocalContext } from "../../src/surfaces/local-context.ts";
import { RUNNERS_UP } from "../../src/work/sharing/limits.ts";
import { openTaskList } from "../../src/work/sharing/open-list.ts";
import { taskImport } from "../../src/work/tasks/import/operations.ts";
import { claim } from "../../src/work/tasks/operations/claim.ts";
import { taskOrThrow } from "../../src/work/tasks/operations/refusals.ts";
import { taskAdd } from "../../src/work/tasks/operations/write.ts";
import { elapsedMs, OWN_CPU, type Stopwatch } from "./support/clocks.ts";
import { Machine } from "./support/machine.ts";
import { count, goal, median, ms, type Options, ratio, report, spreadOf } from "./support/measure.ts";
import { type Site, withService } from "./support/service.ts";
import { ThinBoard } from "./support/thin-board.ts";

const AGENTS_PER_BOARD = 4;
const SHARING = { WAYSIGN_SHARED_TASKS: "true" };

interface Drained {
  perSecond: number;
  /** Of each claim. */
  times: number[];
  taken: number[];
  clientCpuMs: number;
  serverCpuMs: number;
}

/** Claims a task, and returns its number with a function that finishes it. Undefined once none is left. */
type Worker = () => Promise<{ number: number; finish(): Promise<unknown> } | undefined>;

export async function claims({ isSmall, engines }: Options): Promise<void> {
  if (!engines.includes("server")) return report("It needs a PostgreSQL server.");
  await withService(async (site) => {
    await compare(site, { boards: 1, agentsPerBoard: 1, tasks: isSmall ? 5 : 500 });
    await compare(site, {
      boards: isSmall ? 2 : 50,
      agentsPerBoard: AGENTS_PER_BOARD,
      tasks: isSmall ? 20 : 2000,
    });
    await timeSpreading(site, isSmall ? 1 : 20);
  });
}

interface Size {
  boards: number;
  agentsPerBoard: number;
  tasks: number;
}

async function compare(site: Site, size: Size): Promise<void> {
  report(`${size.boards * size.agentsPerBoard} on ${size.boards} boards, ${count(size.tasks)} tasks`);
  const bare = await drainBare(site, size);
  report("  bare UPDATE … SKIP LOCKED", ...figuresOf(bare));
  const contenders = { "real boards": drainShared, "boards that store nothing": drainThin };
  for (const [name, drainAll] of Object.entries(contenders)) {
    const drained = await drainAll(site, size);
    const [twice, share] = [
      drained.taken.length - new Set(drained.taken).size,
      drained.perSecond / bare.perSecond,
    ];
    report(`  ${name}`, ...figuresOf(drained));
    report(
      "    against the bare rate",
      ratio(share),
      goal("a third", share >= 1 / 3),
      `${twice} taken twice`,
    );
    if (twice > 0 || drained.taken.length !== size.tasks) throw new Error("Tasks were lost or taken twice.");
  }
}

function figuresOf({ perSecond, times, taken, clientCpuMs, serverCpuMs }: Drained): string[] {
  const { p50, p99 } = spreadOf(times);
  const cpu = `${ms(serverCpuMs / taken.length)} on the server's side and ${ms(clientCpuMs / taken.length)} on the agents'`;
  return [
    `${count(perSecond)} claims a second`,
    `a claim p50 ${ms(p50)}`,
    `p99 ${ms(p99)}`,
    `CPU for a task ${cpu}`,
  ];
}

async function drain(stopwatch: Stopwatch, workers: readonly Worker[]): Promise<Drained> {
  const [times, taken]: number[][] = [[], []];
  async function work(next: Worker): Promise<void> {
    for (;;) {
      const startMs = performance.now();
      const task = await next();
      if (!task) return;
      times.push(performance.now() - startMs);
      taken.push(task.number);
      await task.finish();
    }
  }
  let [tookMs, clientCpuMs] = [0, 0];
  const allCpuMs = await stopwatch.time(async () => {
    clientCpuMs = await OWN_CPU.time(async () => {
      tookMs = await elapsedMs(() => Promise.all(workers.map(work)));
    });
  });
  return {
    perSecond: (taken.length / tookMs) * SECOND,
    times,
    taken,
    clientCpuMs,
    serverCpuMs: allCpuMs - clientCpuMs,
  };
}

/** The same job as two statements for each task, through as many connections as the service has. */
async function drainBare(
  { databaseUrl, stopwatch }: Site,
  { boards, agentsPerBoard, tasks }: Size,
): Promise<Drained> {
  const pool = new pg.Pool({ connectionString: databaseUrl, max: CONNECTIONS_MAX.service });
  await pool.query(`DROP TABLE IF EXISTS jobs;
    CREATE TABLE jobs (number integer PRIMARY KEY, status text NOT NULL DEFAULT 'todo');
    CREATE INDEX ON jobs (number) WHERE status = 'todo';
    INSERT INTO jobs SELECT generate_series(1, ${tasks});
    ANALYZE jobs`);
  const next: Worker = async () => {
    const { rows } = await pool.query(`UPDATE jobs SET status = 'doing' WHERE number = (
      SELECT number FROM jobs WHERE status = 'todo' ORDER BY number LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING number`);
    const number = rows[0]?.number;
    return (
      number && {
        number,
        finish: () => pool.query("UPDATE jobs SET status = 'done' WHERE number = $1", [number]),
      }
    );
  };
  return drain(stopwatch, Array(boards * agentsPerBoard).fill(next)).finally(() => pool.end());
}

/** One call of an agent whose process lives on, and so keeps its board and its connection open. */
class OpenContext extends LocalContext {
  readonly #connection: OpenConnection;

  constructor(workspace: Workspace, connection: OpenConnection) {
    super(workspace, SILENT);
    this.#connection = connection;
  }

  override async connection(): Promise<OpenConnection> {
    return this.#connection;
  }
}

async function drainShared({ machine, variables, connect, stopwatch }: Site, size: Size): Promise<Drained> {
  const repository = machine.repository(`plan-${size.boards}`);
  const agents: (() => OpenContext)[] = [];
  const connections: OpenConnection[] = [];
  for (let index = 0; index < size.boards; index++) {
    const clone = `${repository}-${index}`;
    cpSync(repository, clone, { recursive: true });
    const connection = connect();
    connections.push(connection);
    for (let agent = 0; agent < size.agentsPerBoard; agent++) {
      const names = { WAYSIGN_MACHINE: `box-${index}`, WAYSIGN_AGENT: `agent-${agent}` };
      const workspace = await machine.workspace(clone, { ...variables, ...SHARING, ...names });
      agents.push(() => new OpenContext(workspace, connection));
    }
  }
  await importPlan(agents[0](), size);
  const syncAll = async (): Promise<void> => {
    for (const call of agents) {
      const context = call();
      if (context.agent) await (await openTaskList(context)).sync();
    }
  };
  await syncAll();

  const drained = await drain(stopwatch, agents.map(sharedWorker));
  await syncAll();
  await Promise.all(connections.map(({ knowledge }) => knowledge.close()));
  if (agents.some((call) => taskCount(call().board, "done") !== size.tasks))
    throw new Error("A board lacks a finished task.");
  return drained;
}

async function importPlan(context: OpenContext, { tasks }: Size): Promise<void> {
  const titles = Array.from({ length: tasks }, (_, index) => `Move table ${index} to the new schema`);
  await taskImport.run(context, { plan: titles.join("\n") });
}

async function drainThin({ machine, variables, connect, stopwatch }: Site, size: Size): Promise<Drained> {
  const lead = await machine.workspace(machine.repository(`thin-${size.boards}`), {
    ...variables,
    ...SHARING,
  });
  const connections = Array.from({ length: size.boards }, connect);
  await importPlan(new OpenContext(lead, connections[0]), size);
  const projectId = syncState.read(lead.board)?.projectId ?? "";
  const boards = connections.map(({ knowledge }) => new ThinBoard(knowledge, projectId, size.agentsPerBoard));
  for (const board of [...boards, ...boards]) await board.exchange();
  const runnersUp = (size.boards * size.agentsPerBoard + RUNNERS_UP.ownAgents) * RUNNERS_UP.factor;
  const workers = boards.flatMap((board) =>
    board.roster.agents.map((agent) => () => board.claimNext(agent, runnersUp)),
  );
  const drained = await drain(stopwatch, workers);
  await Promise.all(connections.map(({ knowledge }) => knowledge.close()));
  return drained;
}

/** It finishes as `done` does, but without asking git what the work was. */
function sharedWorker(call: () => OpenContext): Worker {
  return async () => {
    const claimed = await Promise.resolve(claim.run(call(), { next: true })).catch((error: unknown) => {
      if (!(error instanceof WaysignError && error.code === "none_ready")) throw error;
    });
    if (!claimed) return undefined;
    const number = Number(claimed.task.id.slice("T-".length));
    async function finish(): Promise<unknown> {
      const context = call();
      const { board, agent } = context;
      const rule = () => taskOrThrow(board, finishTask(board, number, { agent, reason: "Finished" }));
      return (await openTaskList(context)).changeAsHolder(agent, number, rule);
    }
    return { number, finish };
  };
}

/** From the start of `task add` on one machine until a real daemon has put the task on another's board. */
async function timeSpreading({ machine, variables, connect }: Site, samples: number): Promise<void> {
  const [other, connection] = [new Machine({ ...variables, ...SHARING }), connect()];
  try {
    const here = machine.repository("news");
    const there = other.folder("news");
    cpSync(here, there, { recursive: true });
    other.json(there, "register");
    const { board } = await other.workspace(there);
    const workspace = await machine.workspace(here, { ...variables, ...SHARING });
    const times: number[] = [];
    for (let sample = 1; sample <= samples; sample++) {
      // The pauses vary, so that changes come both just after another and out of the blue.
      await sleep((sample % 10) * 300);
      times.push(
        await elapsedMs(async () => {
          await taskAdd.run(new OpenContext(workspace, connection), { title: `News ${sample}` });
          while (allTasks(board).length < sample) await sleep(5);
        }),
      );
    }
    const longest = Math.max(...times);
    report(
      "A new task is on another machine after",
      `p50 ${ms(median(times))}`,
      `at most ${ms(longest)}`,
      goal("5 s", longest < 5 * SECOND),
    );
  } finally {
    await connection.knowledge.close();
    other.close();
  }
}

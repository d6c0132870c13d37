// The wall time that an agent waits for the hooks of a tool call when its MCP server answers them, against that
// of starting Node, and what that server takes over many calls.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { ServedSession } from "../support/served-session.ts";
import { fillBoard, knownFailure, madeUpTasks, PASSES } from "./data/board.ts";
import { elapsedMs } from "./support/clocks.ts";
import { drain, type Machine, withMachine } from "./support/machine.ts";
import {
  count,
  goal,
  median,
  megabytes,
  ms,
  type Options,
  percentile,
  ratio,
  report,
} from "./support/measure.ts";
import { cpuMsSoFar, residentBytes } from "./support/usage.ts";

const AGENTS = 16;
/** In a crowd, each agent makes a tool call this often, which is far more than a model manages. */
const CROWD_PAUSE_MS = 500;
const BYTES_MAX = 80e6;

const startNode = ({ env }: Machine) => once(spawn(process.execPath, ["-e", "0"], { env }), "close");

export function resident({ isSmall }: Options): Promise<void> {
  const [tasks, rounds, calls, idleMs] = isSmall ? [30, 2, 100, 0] : [1000, 100, 100_000, 20_000];
  return withMachine(undefined, async (machine) => {
    const repository = machine.repository("shop");
    machine.json(repository, "on");
    const workspace = await machine.workspace(repository);
    fillBoard(workspace, madeUpTasks(tasks), machine.run(repository, "git", "rev-parse", "HEAD"));
    await drain(workspace);
    const sessions: ServedSession[] = [];
    async function open(): Promise<ServedSession> {
      const session = await ServedSession.start(
        machine.worktree(repository, `agent-${sessions.length}`),
        machine.env,
      );
      sessions.push(session);
      await session.quietCall();
      return session;
    }
    try {
      const [calm, failing] = [await open(), await open()];
      const times = { node: [], quiet: [], failure: [], test: [] } as Record<string, number[]>;
      for (let round = 0; round < rounds; round++) {
        times.node.push(await elapsedMs(() => startNode(machine)));
        times.quiet.push(await elapsedMs(() => calm.quietCall("npm run build")));
        for (const [kind, command] of [
          ["failure", "node app.js"],
          ["test", "npm test"],
        ]) {
          const output = knownFailure(workspace, times.failure.length + times.test.length);
          await drain(workspace);
          await failing.before(command);
          let notice = "";
          times[kind].push(await elapsedMs(async () => (notice = await failing.failed(output))));
          if (!notice.includes("Await the cart")) throw new Error(`The hook has answered: ${notice}`);
          await failing.before(command);
          await failing.passed(PASSES);
        }
      }
      const nodeMs = median(times.node);
      const against = (timeMs: number, most: number) => [
        ms(timeMs),
        ratio(timeMs / nodeMs),
        goal(`${most}x`, timeMs <= most * nodeMs),
      ];
      report("node -e 0", ms(nodeMs));
      report("both hooks of a quiet tool call", ...against(median(times.quiet), 0.35));
      report("a failure with its fix", ...against(median(times.failure), 0.5));
      report("the same in a run of tests", ...against(median(times.test), 0.5));

      while (sessions.length < (isSmall ? 3 : AGENTS)) await open();
      const crowd = await Promise.all(sessions.map((session) => callAtIntervals(session, rounds)));
      report(`both hooks with ${sessions.length} agents, p99`, ...against(percentile(crowd.flat(), 0.99), 1));
      await reportFootprint(failing, calls, idleMs);
    } finally {
      await Promise.all(sessions.map(({ client }) => client.close()));
    }
  });
}

async function callAtIntervals(session: ServedSession, rounds: number): Promise<number[]> {
  const times = [];
  while (times.length < rounds) {
    await sleep(Math.random() * 2 * CROWD_PAUSE_MS);
    times.push(await elapsedMs(() => session.quietCall()));
  }
  return times;
}

async function reportFootprint(session: ServedSession, calls: number, idleMs: number): Promise<void> {
  const sizes = [];
  for (let made = 1; made <= calls / 2; made++) {
    await session.quietCall(`cat file-${made}.txt`);
    if (made % (calls / 10) === 0) sizes.push(residentBytes(session.pid));
  }
  report(
    `memory over ${count(calls)} calls`,
    sizes.map(megabytes).join(" "),
    goal("80 MB", Math.max(...sizes) < BYTES_MAX),
  );
  const beforeMs = cpuMsSoFar(session.pid);
  await sleep(idleMs);
  report(`CPU in ${idleMs / 1000} idle seconds`, ms(cpuMsSoFar(session.pid) - beforeMs));
}

// Many agents on one board, each calling the real CLI as fast as it can, while calls are killed at random.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { Board } from "../../coord/board.ts";
import { allTasks, taskLabel } from "../../coord/tasks/task.ts";
import { CLI_PATH } from "../../src/core/package.ts";
import { SECOND } from "../../src/core/time/duration.ts";
import { callingAgent } from "../../src/core/workspace/caller/identity.ts";
import { addNamedTask } from "../../src/work/tasks/add.ts";
import { madeUpTasks } from "./data/board.ts";
import { seeded, wordAt } from "./data/words.ts";
import { elapsedMs } from "./support/clocks.ts";
import { type Machine, withMachine } from "./support/machine.ts";
import { count, goal, ms, type Options, report, spreadOf } from "./support/measure.ts";

const CALLS_PER_KILL = 10;
/** More than any machine finishes. */
const TASKS_PER_SECOND = 200;

interface Shape {
  agents: number;
  worktrees: number;
  seconds: number;
}

interface Claimed {
  task: { id: string };
  also_holds: string[];
}

/** What the agents were told, to be held against what was stored. */
class Ledger {
  readonly times: number[] = [];
  readonly errors: string[] = [];
  readonly holders = new Map<string, Set<string>>();
  kills = 0;
  events = 0;
}

export async function crowd({ isSmall }: Options): Promise<void> {
  const shapes = [
    { agents: 1, worktrees: 1, seconds: isSmall ? 0.2 : 15 },
    isSmall ? { agents: 4, worktrees: 2, seconds: 0.5 } : { agents: 64, worktrees: 16, seconds: 60 },
  ];
  await withMachine(undefined, async (machine) => {
    for (const shape of shapes) await runShape(machine, shape);
  });
}

async function runShape(machine: Machine, { agents, worktrees, seconds }: Shape): Promise<void> {
  const repository = machine.repository(`shop-${agents}`);
  const workspace = await machine.workspace(repository);
  const { board } = workspace;
  const lead = callingAgent(workspace);
  board.write(() => {
    for (const { title } of madeUpTasks(seconds * TASKS_PER_SECOND)) addNamedTask(board, lead, { title });
  });
  const places = Array.from({ length: worktrees }, (_, index) =>
    machine.worktree(repository, `tree-${index}`),
  );
  machine.json(repository, "sync");

  const ledger = new Ledger();
  const endMs = performance.now() + seconds * SECOND;
  const team = Array.from(
    { length: agents },
    (_, index) => new Worker(machine, places[index % worktrees], index, ledger),
  );
  const tookMs = await elapsedMs(() => Promise.all(team.map((worker) => worker.workUntil(endMs))));

  const { p50, p99 } = spreadOf(ledger.times);
  const rate = `${count(ledger.times.length)} calls, ${count((ledger.times.length / tookMs) * SECOND)} a second`;
  report(
    `${agents} in ${worktrees} worktrees, ${seconds} s`,
    rate,
    `p50 ${ms(p50)}`,
    `p99 ${ms(p99)}`,
    `${ledger.kills} kills`,
  );
  const { occurrences } = machine.json<{ occurrences: number }>(repository, "stats");
  reportFaults(board, ledger, occurrences);
}

function reportFaults(board: Board, { errors, holders, events }: Ledger, occurrences: number): void {
  board.verify();
  const done = new Set(
    allTasks(board).flatMap(({ number, status }) => (status === "done" ? taskLabel(number) : [])),
  );
  const faults = {
    errors: errors.length,
    "double claims": [...holders.values()].filter(({ size }) => size > 1).length,
    "tasks lost": [...holders.keys()].filter((task) => !done.has(task)).length,
    "events lost or doubled": Math.abs(events - occurrences),
  };
  const isSound = Object.values(faults).every((number) => number === 0);
  const figures = Object.entries(faults).map(([name, number]) => `${number} ${name}`);
  report(`  of ${holders.size} tasks and ${events} events`, ...figures, goal("none", isSound));
  if (!isSound) throw new Error(`The board has failed its agents. ${errors[0] ?? ""}`);
}

class Worker {
  readonly #place: { cwd: string; env: Record<string, string> };
  readonly #name: string;
  readonly #dice: ReturnType<typeof seeded>;
  readonly #ledger: Ledger;
  #lastCallMs = 100;

  constructor({ env }: Machine, cwd: string, index: number, ledger: Ledger) {
    this.#name = `agent-${index}`;
    this.#place = { cwd, env: { ...env, WAYSIGN_AGENT: this.#name } };
    this.#dice = seeded(Math.imul(index + 1, 2_654_435_761));
    this.#ledger = ledger;
  }

  async workUntil(endMs: number): Promise<void> {
    const { holders } = this.#ledger;
    while (performance.now() < endMs) {
      const claimed = await this.#call<Claimed>(["claim", "--next"]);
      // A claim that was killed may still have been granted.
      for (const task of claimed ? [claimed.task.id, ...claimed.also_holds] : []) {
        holders.set(task, (holders.get(task) ?? new Set<string>()).add(this.#name));
        const output = `Error: Cannot find module '${wordAt(this.#dice.rank(1000))}'`;
        await this.#call(
          ["record", "--event", "-"],
          JSON.stringify({ event_id: `${this.#name} ${task}`, output }),
        );
        this.#ledger.events++;
        await this.#call(["done", task, "It works"]);
      }
    }
  }

  /** Calls again after a kill, as an agent would. */
  async #call<Answer>(args: string[], input = ""): Promise<Answer | undefined> {
    const startMs = performance.now();
    const child = spawn(process.execPath, [CLI_PATH, ...args, "--json"], this.#place);
    child.stdin.on("error", () => {}).end(input);
    // In the second half, since the first is Node starting.
    const killMs = this.#lastCallMs * (0.5 + this.#dice.random() / 2);
    const isDoomed = this.#dice.below(CALLS_PER_KILL) === 0;
    const timer = isDoomed ? setTimeout(() => child.kill("SIGKILL"), killMs) : undefined;
    const [stdout, stderr, [code, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    clearTimeout(timer);
    if (signal === "SIGKILL") {
      this.#ledger.kills++;
      return this.#call(args, input);
    }
    this.#lastCallMs = performance.now() - startMs;
    this.#ledger.times.push(this.#lastCallMs);
    if (code === 0) return JSON.parse(stdout) as Answer;
    this.#ledger.errors.push(`${args[0]}: ${stdout}${stderr}`);
    return undefined;
  }
}

// The CPU time of the calls that an agent makes all day, against that of starting Node.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { agentByName } from "../../coord/agents/agent.ts";
import { releaseTask } from "../../coord/tasks/status-changes.ts";
import { taskLabel, tasksHeldBy } from "../../coord/tasks/task.ts";
import { CLI_PATH } from "../../src/core/package.ts";
import type { Workspace } from "../../src/core/workspace/workspace.ts";
import { fillBoard, knownFailure, madeUpTasks, PASSES } from "./data/board.ts";
import { wordAt } from "./data/words.ts";
import { drain, type Machine, withMachine } from "./support/machine.ts";
import { count, goal, megabytes, middleMean, ms, type Options, ratio, report } from "./support/measure.ts";
import { installRivals, type Rival } from "./support/rivals.ts";
import { Session } from "./support/session.ts";
import { type Call, timedCall } from "./support/usage.ts";

/** Each with its goal, if it has one, as a multiple of `node -e 0`. */
const CALLS = {
  "hook before a command, quiet": 1.7,
  "hook after a command, quiet": 1.7,
  "hook after tests that pass": undefined,
  "hook that captures a failure and recalls": 2.75,
  "the next hook, which saves the worktree": undefined,
  "hook with a failure open, quiet": 1.7,
  "hook with a failure that has no fix": undefined,
  "hook after a rerun that fails otherwise": undefined,
  claim: 2.25,
  "claim --next": 2.25,
  status: 2.5,
  "status --json, with every open task": undefined,
};
const GROWTH_MAX = 1.1;
const HOOK_BYTES_MAX = 70e6;
const RIVAL_ROUNDS = 10;
const REPORT_PEAK = 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));';
type Measure = (name: keyof typeof CALLS, call: Call, expected: RegExp) => void;

interface Desk {
  workspace: Workspace;
  place: Pick<Call, "cwd" | "env">;
  /** One meets no failure, and the other a new one in each round. */
  sessions: [calm: Session, failing: Session];
  firstOpenTask: number;
}

export function calls({ isSmall, withRivals }: Options): Promise<void> {
  const [tasks, rounds, warmUps] = isSmall ? [30, 1, 0] : [1000, 40, 2];
  return withMachine(undefined, async (machine) => {
    const desks = [await setUp(machine, tasks), await setUp(machine, tasks * 10)];
    const rivals = withRivals ? installRivals(machine, madeUpTasks(tasks)) : [];
    const samples = new Map<string, number[]>();
    for (let round = 0; round < warmUps + rounds; round++) {
      if (round === warmUps) samples.clear();
      const measure = (name: string, call: Call, expected = /^/): void => {
        const { cpuMs, stdout } = timedCall(call);
        if (!expected.test(stdout)) throw new Error(`${name} has answered: ${stdout}`);
        samples.set(name, [...(samples.get(name) ?? []), cpuMs]);
      };
      for (const [index, desk] of desks.entries()) {
        playRound(desk, round, (name, call, expected) => {
          // As it mostly is in use: the call then also has to create the log, and to fold it in at the end.
          desk.workspace.close();
          measure("node", { ...desk.place, words: [process.execPath, "-e", "0"] });
          measure(`${name} ${index}`, call, expected);
        });
        await drain(desk.workspace);
      }
      for (const { name, claim, status } of round < warmUps + RIVAL_ROUNDS ? rivals : []) {
        measure(`${name} claim`, claim(desks[0].firstOpenTask + round));
        measure(`${name} status`, status);
      }
    }
    reportTimes((name) => middleMean(samples.get(name) ?? []), tasks, rivals);
    reportMemory(machine, desks[1], warmUps + rounds);
  });
}

async function setUp(machine: Machine, taskCount: number): Promise<Desk> {
  const repository = machine.repository(`shop-${taskCount}`);
  const tasks = madeUpTasks(taskCount);
  const workspace = await machine.workspace(repository);
  fillBoard(workspace, tasks, machine.run(repository, "git", "rev-parse", "HEAD"));
  await drain(workspace);
  const [place, otherPlace] = ["east", "west"].map((name) => ({
    cwd: machine.worktree(repository, name),
    env: machine.env,
  }));
  const sessions: Desk["sessions"] = [new Session(place), new Session(otherPlace)];
  for (const session of sessions) timedCall(session.start());
  return { workspace, place, sessions, firstOpenTask: tasks.findIndex(({ isDone }) => !isDone) + 1 };
}

function playRound(
  { workspace, place, sessions, firstOpenTask }: Desk,
  round: number,
  measure: Measure,
): void {
  const [calm, failing] = sessions;
  measure("hook before a command, quiet", calm.before("npm run build"), /^$/);
  measure("hook after a command, quiet", calm.passed(PASSES), /^$/);
  timedCall(calm.before("npm test"));
  measure("hook after tests that pass", calm.passed(PASSES), /^$/);

  const output = knownFailure(workspace, round);
  timedCall(failing.before("npm test"));
  measure("hook that captures a failure and recalls", failing.failed(output), /Await the cart/);
  measure("the next hook, which saves the worktree", failing.before("ls src"), /^$/);
  measure("hook with a failure open, quiet", failing.passed("cart.js"), /^$/);
  timedCall(failing.before("npm test"));
  const unknown = (name: string): string =>
    `${PASSES}\nRangeError: The ${wordAt(round)} ${name} is closed\n    at book (src/ledger.js:8:9)\n`;
  measure("hook after a rerun that fails otherwise", failing.failed(unknown("ledger")), /^/);
  timedCall(failing.before("npm test"));
  timedCall(failing.passed(PASSES));
  timedCall(failing.before("npm test"));
  measure("hook with a failure that has no fix", failing.failed(unknown("journal")), /^/);
  timedCall(failing.before("npm test"));
  timedCall(failing.passed(PASSES));

  const cli = (...args: string[]): Call => ({ ...place, words: [process.execPath, CLI_PATH, ...args] });
  measure("claim", cli("claim", taskLabel(firstOpenTask + round), "--as", "claimer"), /T-\d+/);
  releaseAll(workspace, "claimer");
  measure("claim --next", cli("claim", "--next", "--as", "claimer"), /T-\d+/);
  releaseAll(workspace, "claimer");
  measure("status", cli("status"), /\d+ todo/);
  measure("status --json, with every open task", cli("status", "--json"), /"tasks"/);
}

function releaseAll({ board }: Workspace, name: string): void {
  const agent = agentByName(board, name);
  if (!agent) throw new Error(`${name} has claimed nothing.`);
  for (const { number } of tasksHeldBy(board, agent.id))
    releaseTask(board, number, { agent, reason: "measured" });
}

function reportTimes(cpuMs: (name: string) => number, tasks: number, rivals: readonly Rival[]): void {
  const against = (name: string): string[] => [ms(cpuMs(name)), ratio(cpuMs(name) / cpuMs("node"))];
  report("node -e 0", ms(cpuMs("node")));
  for (const [name, most] of Object.entries(CALLS)) {
    const verdict = most ? [goal(`${most}x`, cpuMs(`${name} 0`) <= most * cpuMs("node"))] : [];
    report(name, ...against(`${name} 0`), ...verdict);
  }
  for (const { name } of rivals) {
    for (const call of ["claim", "status"]) report(`${call} in ${name}`, ...against(`${name} ${call}`));
  }
  report(`with ${count(tasks * 10)} tasks in place of ${count(tasks)}`);
  for (const [name, most] of Object.entries(CALLS)) {
    const growth = cpuMs(`${name} 1`) / cpuMs(`${name} 0`);
    const verdict = most ? [goal("within 10%", growth <= GROWTH_MAX)] : [];
    report(`  ${name}`, ms(cpuMs(`${name} 1`)), `${ratio(growth)} as much`, ...verdict);
  }
}

function reportMemory(machine: Machine, { workspace, place, sessions }: Desk, round: number): void {
  const preload = join(machine.root, "peak.cjs");
  writeFileSync(preload, REPORT_PEAK);
  const peakOf = (call: Call): number => {
    const { stderr } = timedCall({ ...call, env: { ...call.env, NODE_OPTIONS: `--require "${preload}"` } });
    return Number(/peak (\d+)/.exec(stderr)?.[1]) * 1024;
  };
  const node = peakOf({ ...place, words: [process.execPath, "-e", "0"] });
  const calm = peakOf(sessions[1].before("npm test"));
  const failing = peakOf(sessions[1].failed(knownFailure(workspace, round)));
  report(
    "a hook's peak memory",
    `${megabytes(calm)} when quiet`,
    `${megabytes(failing)} with a failure`,
    `node -e 0 ${megabytes(node)}`,
    goal("70 MB", Math.max(calm, failing) < HOOK_BYTES_MAX),
  );
}

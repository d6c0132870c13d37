// The embedded database's first start, which creates and migrates it, against a later start.

import { elapsedMs } from "./support/clocks.ts";
import { type Machine, withMachine } from "./support/machine.ts";
import { goal, median, megabytes, ms, type Options, ratio, report } from "./support/measure.ts";
import { cpuMsSoFar, peakResidentBytes, residentBytes } from "./support/usage.ts";

const BYTES_MAX = 400e6;

interface Start {
  cpuMs: number;
  wallMs: number;
  peakBytes: number;
}

export async function start({ isSmall }: Options): Promise<void> {
  const [first, later]: [Start[], Start[]] = [[], []];
  for (let round = 0; round < (isSmall ? 1 : 5); round++) {
    await withMachine(undefined, async (machine) => {
      const cwd = machine.repository("shop");
      first.push(await timeStart(machine, cwd));
      later.push(await timeStart(machine, cwd));
    });
  }
  const [ofFirst, ofLater] = [summary(first), summary(later)];
  for (const [name, { cpuMs, wallMs, peakBytes }] of Object.entries({ first: ofFirst, later: ofLater })) {
    const memory = [`peak ${megabytes(peakBytes)}`, goal(megabytes(BYTES_MAX), peakBytes < BYTES_MAX)];
    report(`a ${name} start`, `the daemon's CPU ${ms(cpuMs)}`, `wall ${ms(wallMs)}`, ...memory);
  }
  const [cpu, wall] = [ofFirst.cpuMs / ofLater.cpuMs, ofFirst.wallMs / ofLater.wallMs];
  report("first against later", `CPU ${ratio(cpu)}`, `wall ${ratio(wall)}`, goal("2x", cpu < 2 && wall < 2));
}

/** From no daemon until `sync` has answered. */
async function timeStart(machine: Machine, cwd: string): Promise<Start> {
  const wallMs = await elapsedMs(() => machine.json(cwd, "sync"));
  const { pid } = machine.json<{ pid: number }>(cwd, "daemon", "status");
  const used = { cpuMs: cpuMsSoFar(pid), wallMs, peakBytes: peakResidentBytes(pid) ?? residentBytes(pid) };
  machine.json(cwd, "daemon", "stop");
  return used;
}

const summary = (starts: readonly Start[]): Start => ({
  cpuMs: median(starts.map(({ cpuMs }) => cpuMs)),
  wallMs: median(starts.map(({ wallMs }) => wallMs)),
  peakBytes: Math.max(...starts.map(({ peakBytes }) => peakBytes)),
});

// What grows with a repository: hooks among very many files, and comparing many worktrees.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { knownFailure, PASSES } from "./data/board.ts";
import { addSources, sourcePath, sourceText } from "./data/repository.ts";
import { wordAt } from "./data/words.ts";
import { elapsedMs } from "./support/clocks.ts";
import { drain, type Machine, withMachine } from "./support/machine.ts";
import { count, goal, median, ms, type Options, ratio, report } from "./support/measure.ts";
import { Session } from "./support/session.ts";
import { type Call, timedCall } from "./support/usage.ts";

const FEW_FILES = 200;
/** Git reads a file again at each `status` while it is as new as the index, to the second. */
const SETTLE_MS = 1100;

export function repositories({ isSmall }: Options): Promise<void> {
  return withMachine(undefined, async (machine) => {
    await hooksAmongFiles(machine, isSmall ? 400 : 200_000, isSmall ? 1 : 11);
    for (const files of isSmall ? [400] : [2000, 20_000])
      await compareWorktrees(machine, files, isSmall ? 4 : 20, isSmall ? 1 : 5);
  });
}

async function settle(machine: Machine, worktrees: readonly string[]): Promise<void> {
  await sleep(SETTLE_MS);
  for (const worktree of worktrees) machine.run(worktree, "git", "status");
}

async function hooksAmongFiles(machine: Machine, files: number, rounds: number): Promise<void> {
  const [few, many] = [await hookTimes(machine, FEW_FILES, rounds), await hookTimes(machine, files, rounds)];
  report(`hooks among ${count(files)} files, and among ${FEW_FILES}`);
  for (const [name, times] of many) {
    const [large, small] = [median(times), median(few.get(name) ?? [])];
    report(`  ${name}`, ms(large), ms(small), ratio(large / small), goal("2x", large <= 2 * small));
  }
}

/** Wall times of the hook's program, over episodes in which tests fail until the second edit. */
async function hookTimes(machine: Machine, files: number, rounds: number): Promise<Map<string, number[]>> {
  const cwd = machine.repository(`files-${files}`);
  addSources(machine, cwd, files);
  await settle(machine, [cwd]);
  machine.json(cwd, "reserve", "packages/p0/part-1/**", "--as", "other");
  const workspace = await machine.workspace(cwd);
  const times = new Map<string, number[]>();
  async function measure(name: string, call: Call): Promise<void> {
    times.set(name, [...(times.get(name) ?? []), await elapsedMs(() => timedCall(call))]);
  }
  for (let round = 0; round < rounds; round++) {
    const session = new Session({ cwd, env: machine.env });
    const file = join(cwd, sourcePath(round));
    const unknown = `${PASSES}\nRangeError: The ${wordAt(round)} is closed\n    at book (${sourcePath(round)}:8:9)\n`;
    await measure("a session's start", session.start());
    await measure("before a command", session.before("npm test"));
    await measure("a new failure", session.failed(unknown));
    for (const text of ["open(false);", "open(true);"]) {
      await measure("before an edit", session.beforeEdit(file));
      writeFileSync(file, sourceText({ line: 7, text }));
      await measure("after an edit", session.edited());
      timedCall(session.before("npm test"));
      if (text === "open(false);") await measure("a rerun that fails", session.failed(unknown));
    }
    await measure("the pass that teaches a fix", session.passed(PASSES));
    timedCall(session.before(`sed -i s/true/1/ ${file}`));
    await measure("after an edit through the shell", session.passed(""));
    const known = knownFailure(workspace, round);
    timedCall(session.before("npm test"));
    await measure("a failure with its fix", session.failed(known));
    await measure("a turn's end", session.stop());
    await drain(workspace);
  }
  const { fixes_by_origin: fixes } = machine.json<{ fixes_by_origin: { observed: number } }>(cwd, "stats");
  if (fixes.observed !== rounds) throw new Error(`${fixes.observed} of ${rounds} fixes were learned.`);
  return times;
}

/** Each worktree has a commit and uncommitted edits. One pair in ten edits one file, and half of those conflict. */
async function compareWorktrees(
  machine: Machine,
  files: number,
  many: number,
  rounds: number,
): Promise<void> {
  const repository = machine.repository(`worktrees-${files}`);
  addSources(machine, repository, files);
  const worktrees = Array.from({ length: many }, (_, index) => machine.worktree(repository, `w${index}`));
  for (const [index, worktree] of worktrees.entries()) {
    const edit = (file: number, line: number): void =>
      writeFileSync(join(worktree, sourcePath(file)), sourceText({ line, text: `own(${index});` }));
    for (const own of [0, 1, 2]) edit(100 + index * 5 + own, 3);
    machine.run(worktree, "git", "commit", "--all", "--message", "Work");
    edit(100 + index * 5 + 3, 3);
    edit(Math.floor(index / 3), index % 3 === 0 ? 30 : 3);
    writeFileSync(join(worktree, `notes-${index}.md`), "Notes\n");
  }
  await settle(machine, worktrees);
  const times = { status: [], conflicts: [], worktrees: [] } as Record<string, number[]>;
  for (let round = 0; round < rounds; round++) {
    times.status.push(await elapsedMs(() => worktrees.map((one) => machine.run(one, "git", "status"))));
    for (const command of ["conflicts", "worktrees"])
      times[command].push(await elapsedMs(() => machine.json(repository, command)));
  }
  const statusMs = median(times.status);
  report(`${many} worktrees of ${count(files)} files`, `\`git status\` in each ${ms(statusMs)}`);
  for (const command of ["conflicts", "worktrees"]) {
    const timeMs = median(times[command]);
    report(`  ${command}`, ms(timeMs), ratio(timeMs / statusMs), goal("3x", timeMs <= 3 * statusMs));
  }
}

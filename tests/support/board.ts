// Opens a real board whose clock, processes and worktrees are simulated, so that a test can control them.
import { onTestFinished } from "vitest";
import { addAgent } from "../../coord/agents/heartbeat.ts";
import { openBoard } from "../../coord/open.ts";
import { shippedMigrations } from "../../src/core/package.ts";
import { scratchFolder } from "./scratch.ts";

export const MINUTE = 60_000;

/** A `BoardRuntime` for tests. `pass` lets time go by with the machine awake, and `sleep` with it asleep. */
export class FakeWorld {
  staleAfterMs = 15 * MINUTE;
  time = { wallMs: Date.UTC(2026, 0, 1), awakeMs: 0, boot: "first boot" };
  wokeAtMs = undefined;
  scope = "here";
  deadPids = new Set();
  removedWorktrees = new Set();
  missingFolders = new Set();

  clock = { now: () => ({ ...this.time }), wokeAtMs: () => this.wokeAtMs };
  machine = {
    scope: () => this.scope,
    hasDied: ({ pid, scope }) => scope === this.scope && this.deadPids.has(pid),
    locateWorktree: (id, path) =>
      this.removedWorktrees.has(id) ? undefined : { path, exists: !this.missingFolders.has(path) },
  };
  redact = (text) => text.replaceAll("hunter2", "<secret>");

  pass(ms) {
    this.time.wallMs += ms;
    this.time.awakeMs += ms;
  }

  sleep(ms) {
    this.time.wallMs += ms;
    this.wokeAtMs = this.time.wallMs;
  }
}

export function boardOptions(folder = scratchFolder(), migrations = shippedMigrations("board")) {
  return { folder, migrations, busyTimeoutMs: 200 };
}

export function testBoard(options = boardOptions(), world = new FakeWorld()) {
  const board = openBoard(options, world);
  onTestFinished(() => board.close());
  const join = (name, presence = {}) =>
    addAgent(board, name, { worktree: `/trees/${name}`, worktreeId: name, branch: name, ...presence });
  return { board, world, join, options };
}

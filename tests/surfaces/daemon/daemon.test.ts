import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { processTable } from "../../../src/core/system/processes.ts";
import { freePort } from "../../support/network.ts";
import { missingModule, Sandbox, SOON } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

const isAlive = (pid) => processTable(pid) !== undefined;

async function running() {
  const box = new Sandbox();
  const repo = box.repo();
  await box.json(repo, ["sync"]);
  return { box, repo, pid: (await box.json(repo, ["daemon", "status"])).pid };
}

test("the board's own commands start no daemon, and a new event does", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  await box.json(repo, ["task", "add", "Refunds"]);
  await box.json(repo, ["status"]);
  expect(await box.json(repo, ["daemon", "status"])).toMatchObject({ running: false, pid: null });
  await box.record(repo, missingModule("zod"));
  await expect.poll(async () => (await box.json(repo, ["status"])).outbox.pending, SOON).toBe(0);
});

test("stop returns once it has ended", async () => {
  const { box, repo, pid } = await running();
  expect(await box.json(repo, ["daemon", "stop"])).toEqual({
    running: false,
    pid: null,
    stopped_pids: [pid],
  });
  expect(isAlive(pid)).toBe(false);
  expect((await box.json(repo, ["daemon", "stop"])).stopped_pids).toEqual([]);
});

test("a daemon that hangs is reported as away", async () => {
  const { box, repo, pid } = await running();
  process.kill(pid, "SIGSTOP");
  const { error } = await box.json(repo, ["list"], { exit: 4 }).finally(() => process.kill(pid, "SIGCONT"));
  expect(error.message).toContain("does not answer");
});

test("it ends when it is idle", async () => {
  const box = new Sandbox();
  writeFiles(box.env.WAYSIGN_HOME, { "config.yaml": "daemon:\n  idle_after: 1s\n" });
  const repo = box.repo();
  await box.json(repo, ["sync"]);
  await expect.poll(async () => (await box.json(repo, ["daemon", "status"])).running, SOON).toBe(false);
});

test("it ends when its folder vanishes, and does not bring it back", async () => {
  const { box, pid } = await running();
  rmSync(box.env.WAYSIGN_HOME, { recursive: true });
  await expect.poll(() => isAlive(pid), SOON).toBe(false);
  expect(existsSync(box.env.WAYSIGN_HOME)).toBe(false);
});

test("it passes a fix on to the other boards that have called, also after the caller's worktree is gone", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const clone = box.clone(repo);
  const tree = box.worktree(clone, "short-lived");
  await box.record(tree, missingModule("yaml"));
  await expect.poll(async () => (await box.json(clone, ["status"])).outbox.pending, SOON).toBe(0);
  box.git(clone, "worktree", "remove", tree);
  await box.recordWithFix(repo, missingModule("zod"), "npm i zod");
  const { board } = await box.workspace(clone);
  await expect.poll(() => board.number("SELECT count(*) FROM fixes"), SOON).toBe(1);
});

test("its socket is the owner's alone, and works from a folder whose path is too long for one", async () => {
  const box = new Sandbox();
  const deep = join(box.root, "long-".repeat(25));
  mkdirSync(deep);
  const env = box.machine({ WAYSIGN_HOME: deep });
  await box.json(box.repo(), ["sync"], { env });
  const { socket } = JSON.parse(readFileSync(join(deep, "daemon/daemon.json"), "utf8"));
  expect(statSync(socket).mode & 0o077).toBe(0);
  await box.json(box.root, ["daemon", "stop"], { env });
  expect(existsSync(join(socket, ".."))).toBe(false);
});

test("none is started from a sandbox, and the events wait", async () => {
  const box = new Sandbox();
  const [repo, env] = [box.repo(), { CODEX_SANDBOX_NETWORK_DISABLED: "1" }];
  await box.record(repo, missingModule("zod"), { env });
  expect((await box.json(repo, ["list"], { env, exit: 4 })).error.message).toContain("sandbox");
  expect((await box.json(repo, ["daemon", "status"])).running).toBe(false);
  expect((await box.json(repo, ["stats"])).failures).toBe(1);
});

test("a connection that a sandbox denies is put down to the sandbox, and not to the daemon or the server", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  await box.json(repo, ["stats"]);
  // This is the error that Node gives when a sandbox's seccomp filter denies a connection.
  writeFiles(box.root, {
    "deny.cjs": `require("net").Socket.prototype.connect = function () {
      this.connecting = true;
      setImmediate(() => this.destroy(Object.assign(new Error("connect EPERM"), { code: "EPERM", syscall: "connect" })));
      return this;
    };`,
  });
  const env = { NODE_OPTIONS: `--require ${join(box.root, "deny.cjs")}` };
  const port = await freePort();
  const remotes = [
    { WAYSIGN_DATABASE_URL: `postgres://app@127.0.0.1:${port}/shop` },
    { WAYSIGN_SERVICE_URL: `http://127.0.0.1:${port}`, WAYSIGN_SERVICE_TOKEN: "none" },
  ];
  for (const remote of [{}, ...remotes]) {
    const { error } = await box.json(repo, ["db", "status"], { env: { ...env, ...remote }, exit: 4 });
    expect([error.message, error.next]).toEqual([
      expect.stringMatching(/not allowed/),
      expect.stringMatching(/sandbox/),
    ]);
  }
  const { stdout } = await box.cli(repo, ["doctor"], { env });
  expect(stdout).toMatch(/not allowed/);
  expect(stdout).not.toMatch(/daemon\s+stop/);
});

test("a database that does not open is reported with its cause, and works once that is mended", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const version = readFileSync(join(box.env.WAYSIGN_HOME, "database/PG_VERSION"));
  writeFiles(box.env.WAYSIGN_HOME, { "database/PG_VERSION": "12\n" });
  expect((await box.json(repo, ["list"], { exit: 4 })).error.message).toContain("PostgreSQL 12");
  writeFiles(box.env.WAYSIGN_HOME, { "database/PG_VERSION": version });
  await box.json(repo, ["list"]);
});

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { replaceFile } from "../../src/core/files/files.ts";
import { shippedMigrations } from "../../src/core/package.ts";
import { DAY } from "../../src/core/time/duration.ts";
import { missingModule, SOON, WAYSIGN_FUNCTION } from "../support/sandbox.ts";
import { times, writeFiles } from "../support/scratch.ts";
import { AT_ONCE, eventLines, isAlive, NO_DAEMON, scene } from "./support.ts";

const ROOT = join(import.meta.dirname, "../..");
const OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"];
const canMount = spawnSync(OWN_MOUNTS[0], [...OWN_MOUNTS.slice(1), "true"]).status === 0;

describe("kill -9", () => {
  test("of a command while it creates the board, and in the middle of a write", async () => {
    const { box, repo, record, expectEachOnce } = scene();
    async function killRecordOnce(hasBegun) {
      const { child, ended } = box.start(repo, ["record", "--event", "-"], {
        input: eventLines(3000, "cut"),
        env: NO_DAEMON,
      });
      await expect.poll(hasBegun, AT_ONCE).toBe(true);
      child.kill("SIGKILL");
      expect((await ended).signal).toBe("SIGKILL");
    }
    await killRecordOnce(() => existsSync(join(repo, ".git/waysign/board.db")));
    await record(5, "acknowledged", NO_DAEMON);
    const { board } = await box.workspace(repo);
    await killRecordOnce(() => board.number("SELECT count(*) FROM outbox") > 5);
    expect((await record(3000, "cut")).duplicates).toBeGreaterThan(0);
    await expectEachOnce(3005);
  });

  test("of the daemon in the embedded database's first start, in its migration, and between batches", async () => {
    const { box, repo, record, daemonPid, expectEachOnce } = scene({ firstStart: true });
    const [{ board }, database] = [await box.workspace(repo), join(box.env.WAYSIGN_HOME, "database")];
    const tables = () =>
      readdirSync(join(database, "base/5")).filter((name) => Number(name) >= FIRST_OWN_OID);
    const moments = [
      () => existsSync(`${database}.new`),
      () => existsSync(database) && tables().length > 0,
      () => board.number("SELECT count(sent_at) FROM outbox") > 0,
    ];
    await record(3000, "backlog", NO_DAEMON);
    for (const [index, hasCome] of moments.entries()) {
      await record(1, index);
      const pid = await daemonPid();
      await expect.poll(hasCome, AT_ONCE).toBe(true);
      process.kill(pid, "SIGKILL");
      await expect.poll(() => isAlive(pid), AT_ONCE).toBe(false);
    }
    await expectEachOnce(3000 + moments.length);
  });
});

/** PostgreSQL's own tables have lower numbers. */
const FIRST_OWN_OID = 16_384;

test("a hundred callers that start the daemon at once leave one", async () => {
  const { alive, record, daemonPid, expectEachOnce } = scene();
  await Promise.all(times(100, (caller) => record(1, caller)));
  await expect.poll(alive, SOON).toEqual([await daemonPid()]);
  await expectEachOnce(100);
});

test("a newer waysign replaces an older daemon, and the older one then uses the newer", async () => {
  const { box, repo, record, daemonPid, expectEachOnce } = scene();
  const [newer, shipped] = [box.folder("newer"), shippedMigrations("knowledge").length];
  for (const folder of ["dist", "migrations"])
    cpSync(join(ROOT, folder), join(newer, folder), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(newer, "node_modules"));
  writeFiles(newer, {
    "package.json": JSON.stringify({
      ...JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")),
      version: "999.0.0",
    }),
    [`migrations/knowledge/${String(shipped + 1).padStart(3, "0")}-later.sql`]:
      "CREATE TABLE later (id text);\n",
  });
  await record(600, "before");
  const older = await daemonPid();

  const command = [process.execPath, join(newer, "dist/cli/waysign.cjs"), "db", "migrate", "--json"];
  expect(JSON.parse((await box.spawn(repo, command).ended).stdout).knowledge.version).toBe(shipped + 1);
  const successor = await daemonPid();
  await record(1, "after");
  await box.json(repo, ["sync"]);
  expect([isAlive(older), await daemonPid()]).toEqual([false, successor]);
  await expectEachOnce(601);
});

test("a clock that jumps years ahead and back under a running daemon loses nothing", async () => {
  const { box, repo, record, expectEachOnce } = scene();
  box.env.FAULTS_CLOCK = join(box.root, "clock");
  const jumps = [0, 800, -800, 0];
  for (const [index, days] of jumps.entries()) {
    replaceFile(box.env.FAULTS_CLOCK, String(days * DAY));
    await record(1, index);
    await expect.poll(async () => (await box.json(repo, ["status"])).outbox.pending, SOON).toBe(0);
    // Each new daemon looks whether retention is due.
    if (days > 0) await box.json(repo, ["daemon", "stop"]).then(() => record(1, "restarted"));
  }
  await expectEachOnce(jumps.length + 1);
});

test.runIf(canMount)(
  "on a full disk a write is refused and `run` still runs, and afterwards all is there",
  async () => {
    const { box, repo, alive } = scene();
    const disk = box.folder("disk");
    writeFiles(box.root, {
      first: eventLines(5, "first"),
      second: eventLines(2000, "second"),
      log: missingModule("yaml"),
    });
    const script = `${WAYSIGN_FUNCTION}
    say() { "$@" --json 2>/dev/null; }
    mount -t tmpfs -o size=200m tmpfs "$DISK" && cp -r "$WAYSIGN_HOME" "$DISK/data" || exit
    export WAYSIGN_HOME=$DISK/data
    waysign record --event "$FAULTS_FOLDER/first" && waysign sync
    cat /dev/zero >"$DISK/filler" 2>/dev/null
    echo "=== the knowledge base is full"
    waysign record --event "$FAULTS_FOLDER/second" >/dev/null && say waysign sync
    echo "=== the board is full"
    WAYSIGN_BOARD=$DISK/board say waysign record --event "$FAULTS_FOLDER/first"
    echo "=== run"
    WAYSIGN_BOARD=$DISK/board waysign run -- sh -c 'echo ran; exit 7' 2>/dev/null; echo $?
    rm "$DISK/filler"
    echo "=== there is room again"
    say waysign stats
    waysign daemon stop >/dev/null`;
    const { stdout } = await box.spawn(repo, [...OWN_MOUNTS, "bash", "-c", script], { env: { DISK: disk } })
      .ended;
    const [, synced, recorded, ran, stats] = stdout.split(/^=== .*\n/m);
    expect(JSON.parse(synced).error).toMatchObject({
      code: "knowledge_unavailable",
      next: expect.stringContaining("free space"),
    });
    expect(JSON.parse(recorded).error.next).toContain("space");
    expect([ran, JSON.parse(stats).occurrences]).toEqual(["ran\n7\n", 2005]);
    await expect.poll(alive, SOON).toEqual([]);
  },
);

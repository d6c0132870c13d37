import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { processTable } from "../../src/core/system/processes.ts";
import { jsonLines, missingModule, Sandbox, SOON } from "../support/sandbox.ts";
import { times, writeFiles } from "../support/scratch.ts";

export const AT_ONCE = { ...SOON, interval: 2 };
export const NO_DAEMON = { SANDBOX_RUNTIME: "1" };

export const isAlive = (pid) => processTable(pid) !== undefined;

/** Kills a PostgreSQL server, and starts it again. */
export async function crashServer(server) {
  const pids = server.signalAll("SIGKILL");
  await expect.poll(() => pids.filter(isAlive), SOON).toEqual([]);
  // Where nothing reaps orphans, the dead postmaster would seem to hold these.
  for (const lock of ["data/postmaster.pid", ".s.PGSQL.5432.lock"]) rmSync(join(server.folder, lock));
  server.start();
}

/** With ids, so that a caller which got no answer can send them again. */
export const eventLines = (count, batch) =>
  jsonLines(times(count, (n) => ({ output: missingModule("zod"), event_id: `${batch}-${n}` })));

/** A repository in which every process that waysign starts is known. */
export function scene({ firstStart = false, env = {} } = {}) {
  const box = new Sandbox({ firstStart: firstStart || "WAYSIGN_DATABASE_URL" in env });
  const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, "preload.cjs"))}`;
  Object.assign(box.env, env, { NODE_OPTIONS, FAULTS_FOLDER: box.root });
  writeFiles(box.root, { pids: "" });
  const repo = box.repo();
  const alive = () =>
    readFileSync(join(box.root, "pids"), "utf8").split("\n").filter(Boolean).map(Number).filter(isAlive);
  return {
    box,
    repo,
    alive,
    record: (count, batch, more = {}) =>
      box.json(repo, ["record", "--event", "-"], { input: eventLines(count, batch), env: more }),
    daemonPid: async () => (await box.json(repo, ["daemon", "status"])).pid,
    /** What must hold after every fault. */
    async expectEachOnce(occurrences) {
      expect(await box.json(repo, ["stats"])).toMatchObject({ occurrences });
      expect((await box.json(repo, ["status"])).outbox).toMatchObject({ pending: 0, set_aside: 0 });
      await box.json(repo, ["daemon", "stop"]);
      await expect.poll(alive, SOON).toEqual([]);
    },
  };
}

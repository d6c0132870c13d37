import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NO_DAEMON } from "../../faults/support.ts";
import { missingModule, Sandbox } from "../../support/sandbox.ts";
import { filesIn, filesWith } from "../../support/scratch.ts";

async function usedSandbox() {
  const box = new Sandbox();
  const repo = box.repo();
  await box.json(repo, ["task", "add", "Refunds"]);
  await box.json(repo, ["task", "export"]);
  const fix = await box.recordWithFix(repo, missingModule("zod"), "npm i zod");
  await box.json(repo, ["feedback", fix.id, "--outcome", "success"], { as: "west" });
  await box.json(repo, ["sync"]);
  await box.json(repo, ["daemon", "stop"]);

  async function repairAsDoctorSays() {
    expect((await box.cli(repo, ["doctor"])).stdout).toMatch(/waysign\s+repair/);
    const repaired = await box.json(repo, ["repair"]);
    expect((await box.json(repo, ["task", "list"])).tasks).toMatchObject([{ id: "T-001", title: "Refunds" }]);
    const { matches } = await box.json(repo, ["search", "zod"]);
    expect(matches).toMatchObject([{ fixes: [{ id: fix.id, successes: 1 }] }]);
    return repaired;
  }
  return { box, repo, repairAsDoctorSays, boardFile: join(repo, ".git/waysign/board.db") };
}

async function damageTable(box, repo, table) {
  const workspace = await box.workspace(repo);
  const page = workspace.board.number("SELECT rootpage FROM sqlite_schema WHERE name = ?", table);
  const pageBytes = workspace.board.number("SELECT page_size FROM pragma_page_size");
  workspace.close();
  const file = join(repo, ".git/waysign/board.db");
  writeFileSync(file, readFileSync(file).fill(0xff, (page - 1) * pageBytes, page * pageBytes));
}

test.each([
  ["posts", "east", /Could not be read: posts\./],
  ["task_log", "east", /Could not be read: task log\./],
  ["agents", null, /Could not be read: agents.*must claim/s],
])(
  "with %s damaged, tasks without a file keep their state, and repair says what is lost",
  async (table, holder, said) => {
    const box = new Sandbox();
    const repo = box.repo();
    const call = (...args) => box.json(repo, args, { as: "east", env: NO_DAEMON });
    for (const title of ["Refunds", "Coupons"]) await call("task", "add", title);
    await call("claim", "T-001");
    await call("task", "update", "T-002", "done", "Finished");
    await call("post", "Halfway");
    await damageTable(box, repo, table);
    expect((await box.cli(repo, ["repair"])).stdout.replace(/\s+/g, " ")).toMatch(said);

    for (const id of ["T-001", "T-002"]) await call("task", "edit", id, "--priority", "high");
    expect((await call("task", "list")).tasks).toMatchObject([
      { status: "doing", holder },
      { status: "done" },
    ]);
  },
);

test("a board that was cut to nothing does not pass for a new one", async () => {
  const { box, repo, repairAsDoctorSays, boardFile } = await usedSandbox();
  for (const file of [boardFile, `${boardFile}-wal`]) writeFileSync(file, "");
  expect((await box.json(repo, ["task", "list"], { exit: 1 })).error.code).toBe("board_damaged");
  await repairAsDoctorSays();
});

test("a board that is garbage is moved aside, and refilled from the knowledge base and the task files", async () => {
  const { box, repo, repairAsDoctorSays, boardFile } = await usedSandbox();
  writeFileSync(boardFile, "garbage".repeat(1000));
  const { board, database } = await repairAsDoctorSays();
  expect([filesWith("garbagegarbage", board.moved_to).length, database]).toEqual([1, null]);
  expect(await box.json(repo, ["repair"])).toEqual({ board: null, database: null });
});

test("the unsent events of a board with one bad page are saved", async () => {
  const { box, repo, repairAsDoctorSays } = await usedSandbox();
  await box.record(repo, missingModule("yaml"), { env: NO_DAEMON });
  await damageTable(box, repo, "tasks");
  await repairAsDoctorSays();
  expect(await box.json(repo, ["stats"])).toMatchObject({ failures: 2, occurrences: 2 });
});

test.each([
  ["its log", (database) => filesIn(join(database, "pg_wal"))],
  ["a table", (database) => filesWith("npm i zod", join(database, "base"))],
])(
  "an embedded database with damage in %s is moved aside, and refilled from the board",
  async (_, filesOf) => {
    const { box, repairAsDoctorSays } = await usedSandbox();
    for (const file of filesOf(join(box.env.WAYSIGN_HOME, "database")))
      writeFileSync(file, readFileSync(file).fill(0xab));
    const { board, database } = await repairAsDoctorSays();
    expect([board, readdirSync(database.moved_to)]).toEqual([null, expect.arrayContaining(["PG_VERSION"])]);
  },
);

test("a new embedded database is told the retention, and what was forgotten, which a backup then leaves out", async () => {
  const { box, repo, repairAsDoctorSays } = await usedSandbox();
  const [fingerprint, backup] = [await box.record(repo, missingModule("quokka")), join(box.root, "backup")];
  await box.json(repo, ["db", "backup", backup]);
  await box.json(repo, ["retention", "--failures", "400d"]);
  await box.json(repo, ["forget", fingerprint, "--yes"]);
  await box.json(repo, ["daemon", "stop"]);
  writeFileSync(join(box.env.WAYSIGN_HOME, "database/global/pg_control"), "");
  await repairAsDoctorSays();
  expect((await box.json(repo, ["retention"])).days.failures).toBe(400);
  expect((await box.json(repo, ["db", "restore", backup])).added.failures).toBe(0);
});

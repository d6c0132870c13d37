import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openSqlite } from "../../../coord/sqlite/library.ts";
import { desktop, pictureOf } from "../../support/desktop.ts";
import { FakeHost } from "../../support/host.ts";
import { missingModule, Sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

const NO_ADDON = `process.dlopen = () => { throw Object.assign(new Error("wrong Node"), { code: "ERR_DLOPEN_FAILED" }) }`;

async function examine({ box, repo }, options = {}) {
  const { state, checks } = await box.json(repo, ["doctor"], options);
  for (const check of checks) expect(check.remedy === null, check.name).toBe(check.state === "ok");
  return { state, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

test("it is ready before init and after, tells when a hook fired, and changes nothing", async () => {
  const place = desktop();
  const { box, repo, init } = place;
  for (const prepare of [() => {}, () => init("--host", "claude"), () => FakeHost.started(box, repo)]) {
    await prepare();
    // A hook skips the WAL checkpoint. The next caller makes it, which changes bytes but no row.
    const board = join(repo, ".git/waysign/board.db");
    if (existsSync(board)) openSqlite(board, {}).exec("PRAGMA wal_checkpoint").close();
    const before = pictureOf(box.root);
    expect(await examine(place)).toMatchObject({ state: "ready", mcp: { state: "ok" } });
    expect(pictureOf(box.root)).toEqual(before);
  }
  expect((await examine(place)).claude).toMatchObject({
    state: "ok",
    message: expect.stringMatching(/last fired \d+s ago/),
  });
  await box.json(repo, ["off"]);
  expect((await examine(place)).claude.remedy).toContain("waysign on");
});

test("it reads the schema through a running daemon", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  await box.json(repo, ["sync"]);
  expect(await examine({ box, repo })).toMatchObject({
    daemon: { state: "ok", message: expect.stringContaining("Running") },
    database: { state: "ok", message: expect.stringContaining("schema version") },
  });
});

test.each([
  [
    "board",
    "failed",
    /damaged/,
    ({ repo }) => writeFiles(repo, { ".git/waysign/board.db": "junk ".repeat(500) }),
  ],
  ["settings", "failed", /\.waysign\.yaml:1/, ({ repo }) => writeFiles(repo, { ".waysign.yaml": "bord: 1" })],
  ["git", "failed", /Cannot run git/, ({ bin }) => rmSync(join(bin, "git"))],
  [
    "claude",
    "failed",
    /launcher/,
    ({ box }) => rmSync(join(box.env.WAYSIGN_HOME, "bin"), { recursive: true }),
  ],
  [
    "claude",
    "degraded",
    /hooks in .*settings\.json/,
    ({ home }) => {
      const settings = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
      writeFiles(home, {
        ".claude/settings.json": JSON.stringify({ hooks: { ...settings.hooks, Stop: [] } }),
      });
    },
  ],
  [
    "claude",
    "degraded",
    /turns all hooks off/,
    ({ home }) => {
      const settings = readFileSync(join(home, ".claude/settings.json"), "utf8");
      writeFiles(home, { ".claude/settings.json": settings.replace("{", '{"disableAllHooks": true,') });
    },
  ],
  [
    "database",
    "degraded",
    /^(?!.*hunter2)Cannot use the knowledge base/,
    ({ box }) => {
      box.env.WAYSIGN_DATABASE_URL = `postgres://me:hunter2@/db?host=${box.folder("no-server")}`;
    },
  ],
  [
    "outbox",
    "degraded",
    /1 event unsent, the oldest for 1h/,
    async ({ box, repo }) => {
      await box.record(repo, missingModule("dayjs"));
      openSqlite(join(repo, ".git/waysign/board.db"), {})
        .exec("UPDATE outbox SET queued_at = queued_at - 4e6")
        .close();
    },
  ],
])("%s is %s: %s", async (name, state, message, spoil) => {
  const place = desktop();
  await place.init("--host", "claude");
  await spoil(place);
  expect(await examine(place, { exit: state === "failed" ? 1 : 0 })).toMatchObject({
    state,
    [name]: { state, message: expect.stringMatching(message) },
  });
});

test("without the SQLite addon it still reports, and a project's hook turns to the launcher", async () => {
  const place = desktop();
  const { box, repo, init } = place;
  // Only the first process is affected, as one under another Node would be.
  writeFiles(box.root, { "other-node.cjs": `delete process.env.NODE_OPTIONS; ${NO_ADDON}` });
  const env = { NODE_OPTIONS: `--require ${join(box.root, "other-node.cjs")}` };
  const start = { hook_event_name: "SessionStart", session_id: "s" };
  expect((await box.hook(repo, start, { env })).stdout).toContain("addon does not load");
  expect(await examine(place, { env, exit: 1 })).toMatchObject({
    board: { state: "failed", remedy: expect.stringMatching(/`npm run install` in \S+better-sqlite3$/) },
    mcp: { state: "note" },
    git: { state: "ok" },
  });
  expect((await box.json(repo, ["demo"], { env, exit: 1 })).error.code).toBe("install_broken");
  await init("--project", "--host", "claude");
  expect((await box.hook(repo, start, { env })).stdout).toContain("you are agent claude-shop");
});

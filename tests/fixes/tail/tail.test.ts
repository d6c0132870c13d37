import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { boardSandbox, missingModule, SOON } from "../../support/sandbox.ts";

function setUp() {
  const { box, repo } = boardSandbox();
  const recorded = async () => (await box.json(repo, ["status"])).outbox.pending;
  return { box, repo, recorded, log: join(box.folder("logs"), "app.log") };
}

test("it follows a log through rotation, truncation and a kill, and records each error once", async () => {
  const { box, repo, recorded, log } = setUp();
  const start = () => box.start(repo, ["tail", "--file", log]);
  const first = start();
  writeFileSync(log, `listening\n${missingModule("one")}`);
  await expect.poll(recorded, SOON).toBe(1);
  renameSync(log, `${log}.1`);
  writeFileSync(log, `${missingModule("two")}10:00:00 INFO 0 errors so far\n`);
  await expect.poll(recorded, SOON).toBe(2);
  writeFileSync(log, missingModule("three"));
  await expect.poll(recorded, SOON).toBe(3);
  first.child.kill("SIGKILL");
  await first.ended;

  appendFileSync(log, missingModule("four"));
  renameSync(log, `${log}.2`);
  writeFileSync(log, missingModule("five"));
  const second = start();
  await expect.poll(() => second.output.stdout, SOON).toContain("five");
  second.child.kill("SIGINT");
  expect(await second.ended).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^\w{12} .*four'\n\w{12} .*five'\nRecorded 2 failures/),
  });
  expect(await recorded()).toBe(5);
});

test("an error in a log has the fingerprint of the bare output, and is shown with its fix", async () => {
  const { box, repo, log } = setUp();
  const { fingerprint } = await box.recordWithFix(repo, missingModule("zod"), "npm i zod");
  writeFileSync(
    log,
    `GET /errors 200\nall 12 checks passed, 0 failed\n${missingModule("zod")}GET /health 200\n`,
  );
  const { stdout } = await box.cli(repo, ["tail", "--file", log, "--once"]);
  expect(stdout).toMatch(new RegExp(`^${fingerprint} [\\s\\S]*> npm i zod[\\s\\S]*Recorded 1 failure\\.`));
  expect((await box.json(repo, ["tail", "--file", log, "--once"])).recorded).toBe(0);
});

test("two that follow one log record each error once between them, and --from-end leaves out the past", async () => {
  const { box, repo, recorded, log } = setUp();
  writeFileSync(log, missingModule("past"));
  await box.json(repo, ["tail", "--file", log, "--once", "--from-end"]);
  appendFileSync(log, `${missingModule("many")}${"GET /health 200\n".repeat(500)}`.repeat(400));
  await Promise.all([1, 2].map(() => box.json(repo, ["tail", "--file", log, "--once"])));
  expect(await recorded()).toBe(400);
});

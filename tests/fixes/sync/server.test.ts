import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DAY } from "../../../src/core/time/duration.ts";
import { hasServer, newServerDatabase, runSql } from "../../support/engines.ts";
import { silentPort } from "../../support/network.ts";
import { missingModule, Sandbox, SOON } from "../../support/sandbox.ts";
import { filesIn, times } from "../../support/scratch.ts";

test("with a server that never answers, known fixes work and the rest says so without the password", async () => {
  const box = new Sandbox({ firstStart: true });
  const env = box.machine({
    WAYSIGN_DATABASE_URL: `postgres://app:tr0ub4dor@127.0.0.1:${await silentPort()}/kb`,
  });
  const repo = box.repo();
  await box.recordWithFix(repo, missingModule("zod"), "npm i zod", { env });

  const answers = await Promise.all([
    box.json(repo, ["recall"], { env, input: missingModule("zod") }),
    box.json(repo, ["recall"], { env, input: missingModule("yaml"), exit: 4 }),
    box.json(repo, ["sync"], { env, exit: 4 }),
    box.json(repo, ["status"], { env }),
    box.json(repo, ["config"], { env }),
  ]);
  expect(answers).toMatchObject([
    { matches: [{ confidence: "high" }] },
    { mode: "degraded", capture: {}, sources: { knowledge: "unavailable" } },
    { error: { code: "knowledge_unavailable" } },
    { outbox: { pending: 2 } },
    { settings: { "database.url": { source: "WAYSIGN_DATABASE_URL" } } },
  ]);
  await box.json(repo, ["daemon", "stop"], { env });
  const written = filesIn(env.WAYSIGN_HOME).map((file) => readFileSync(file, "utf8"));
  expect(JSON.stringify([answers, written])).not.toContain("tr0ub4dor");
});

describe.runIf(hasServer)("on a real server", () => {
  test("machines migrate and flush at once, and a fix crosses from one to another", async () => {
    const box = new Sandbox({ firstStart: true });
    const [repo, url] = [box.repo(), await newServerDatabase()];
    const machines = times(3, () => ({
      cwd: box.clone(repo),
      env: box.machine({ WAYSIGN_DATABASE_URL: url }),
    }));
    const input = missingModule("zod");
    await Promise.all(machines.map(({ cwd, env }) => box.record(cwd, input, { env })));
    await Promise.all(machines.map(({ cwd, env }) => box.json(cwd, ["sync"], { env })));

    const [first, , last] = machines;
    await box.recordWithFix(first.cwd, input, "npm i zod", { env: first.env });
    const recalled = () => box.json(last.cwd, ["recall"], { env: last.env, input, exit: [0, 3] });
    await expect
      .poll(recalled, { timeout: 60_000 })
      .toMatchObject({ matches: [{ fixes: [{ text: "npm i zod" }] }] });
    expect(await runSql(url, "SELECT occurrences::int FROM waysign.failures")).toEqual([{ occurrences: 4 }]);
    expect(existsSync(join(first.env.WAYSIGN_HOME, "database"))).toBe(false);
  });

  test("the daemon applies retention unasked, once it is due", async () => {
    const box = new Sandbox({ firstStart: true });
    const [repo, url] = [box.repo(), await newServerDatabase()];
    const env = box.machine({ WAYSIGN_DATABASE_URL: url });
    await box.record(repo, missingModule("zod"), { env });
    await box.json(repo, ["sync"], { env });
    await box.json(repo, ["daemon", "stop"], { env });
    await runSql(url, "UPDATE waysign.failures SET last_seen = now() - interval '91 days'");
    await runSql(
      url,
      `UPDATE waysign.knowledge_base SET routine = '{"doneAtMs": ${Date.now() - 1.5 * DAY}}'`,
    );

    await box.record(repo, missingModule("yaml"), { env });
    await expect
      .poll(() => runSql(url, "SELECT headline FROM waysign.failures"), SOON)
      .toEqual([{ headline: expect.stringContaining("yaml") }]);
  });

  test("db status looks, db migrate applies, and a newer schema is refused", async () => {
    const box = new Sandbox({ firstStart: true });
    const [repo, url] = [box.repo(), await newServerDatabase()];
    const env = box.machine({ WAYSIGN_DATABASE_URL: url });
    const before = await box.json(repo, ["db", "status"], { env });
    expect(before).toMatchObject({ board: { version: 0 }, knowledge: { version: 0 } });
    expect(await box.json(repo, ["db", "migrate"], { env })).toMatchObject({
      board: { applied: before.board.pending, pending: [] },
      knowledge: { applied: before.knowledge.pending, pending: [] },
    });

    await runSql(url, "INSERT INTO waysign.schema_migrations VALUES (999, 'future', '')");
    for (const args of [["db", "status"], ["db", "migrate"], ["sync"]]) {
      expect((await box.json(repo, args, { env, exit: 5 })).error.code).toBe("schema_newer");
    }
  });

  test("a daemon whose login is refused makes way for one with the caller's", async () => {
    const box = new Sandbox({ firstStart: true });
    const url = (await newServerDatabase()).replace("admin@", "nobody@");
    const [repo, env] = [box.repo(), box.machine({ WAYSIGN_DATABASE_URL: url })];
    await box.record(repo, missingModule("zod"), { env });
    await expect
      .poll(async () => (await box.json(repo, ["daemon", "status"], { env })).running, SOON)
      .toBe(false);
    expect((await box.json(repo, ["status"], { env })).outbox).toMatchObject({
      pending: 1,
      error: { code: "knowledge_unavailable" },
    });
  });

  test("a database that is not in Unicode is refused", async () => {
    const box = new Sandbox({ firstStart: true });
    const env = box.machine({
      WAYSIGN_DATABASE_URL: await newServerDatabase("ENCODING 'LATIN1' TEMPLATE template0"),
    });
    expect((await box.json(box.repo(), ["sync"], { env, exit: 5 })).error.message).toContain("LATIN1");
  });

  test("a stray variable carries nothing to another server, and an explicit sync says that it does", async () => {
    const box = new Sandbox();
    const [repo, url] = [box.repo(), await newServerDatabase()];
    await box.json(repo, ["sync"]);
    const env = box.machine({ WAYSIGN_DATABASE_URL: url });
    await box.record(repo, missingModule("zod"), { env });
    expect((await box.json(repo, ["list"], { env, exit: 4 })).error.code).toBe("bound_elsewhere");
    expect(await runSql(url, "SELECT id FROM waysign.events")).toEqual([]);
    expect((await box.cli(repo, ["status"], { env })).stdout).toContain("another knowledge base");
    expect((await box.cli(repo, ["sync"], { env })).stdout).toMatch(/^Moved this board/);
    expect(await runSql(url, "SELECT id FROM waysign.events")).toHaveLength(1);
  });
});

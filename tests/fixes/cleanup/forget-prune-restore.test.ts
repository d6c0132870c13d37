import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { daysAgo } from "../../support/events.ts";
import { jsonLines, missingModule, Sandbox } from "../../support/sandbox.ts";
import { filesWith } from "../../support/scratch.ts";

test("forget previews, and then leaves the text in no file, and audit says who did what", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const fingerprint = await box.record(repo, missingModule("quokka"));
  const { fix } = await box.json(repo, ["fix", fingerprint, "feed the wombat"]);
  await box.json(repo, ["fix", fingerprint, "feed the numbat", "--revise", fix.id], { as: "west" });
  await box.json(repo, ["approve", fix.id, "--yes"], { as: "lead" });
  await box.json(repo, ["forget"], { exit: 2 });
  expect(await box.json(repo, ["forget", fingerprint])).toMatchObject({
    forgotten: false,
    failures: 1,
    fixes: 1,
  });
  expect((await box.json(repo, ["list"])).failures).toHaveLength(1);

  await box.json(repo, ["forget", fingerprint, "--yes"], { as: "lead" });
  expect((await box.json(repo, ["audit"])).entries).toMatchObject([
    { agent: "lead", action: "forgot", subject: `failure ${fingerprint}` },
    { agent: "lead", action: "approved" },
    { agent: "west", action: "revised" },
  ]);
  await box.json(repo, ["daemon", "stop"]);
  expect(["quokka", "wombat", "numbat"].flatMap((word) => filesWith(word, box.root))).toEqual([]);
});

test("prune follows the periods that were set, and a dry run only counts", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const events = [10, 40].map((days) => ({
    output: missingModule(`pkg-${days}d`),
    observed_at: daysAgo(days),
  }));
  await box.json(repo, ["record", "--event", "-"], { input: jsonLines(events) });
  expect(await box.json(repo, ["prune", "--dry-run"])).toMatchObject({ samples: 2, failures: 0 });
  await box.json(repo, ["retention", "--failures", "0"], { exit: 2 });
  await box.json(repo, ["retention", "--failures", "30d"]);
  expect(await box.json(repo, ["prune"])).toMatchObject({ samples: 1, failures: 1 });
  expect((await box.json(repo, ["list"])).failures).toMatchObject([
    { headline: expect.stringContaining("pkg-10d") },
  ]);
});

test("a backup restores on another machine, and a cut one changes nothing there", async () => {
  const box = new Sandbox();
  const [repo, file] = [box.repo(), join(box.root, "all.jsonl")];
  await box.recordWithFix(repo, missingModule("zod"), "npm i zod");
  expect(await box.json(repo, ["db", "backup", file])).toMatchObject({ format: 2, failures: 1, fixes: 1 });

  const [clone, env] = [box.clone(repo), box.machine()];
  writeFileSync(`${file}.cut`, readFileSync(file).subarray(0, -30));
  expect((await box.json(clone, ["db", "restore", `${file}.cut`], { env, exit: 2 })).error.code).toBe(
    "bad_backup",
  );
  expect((await box.json(clone, ["db", "restore", file], { env })).added).toEqual({
    failures: 1,
    occurrences: 1,
    fixes: 1,
  });
  const { matches } = await box.json(clone, ["recall"], { env, input: missingModule("zod") });
  expect(matches).toMatchObject([{ confidence: "high", fixes: [{ text: "npm i zod" }] }]);
  expect((await box.json(clone, ["audit"], { env })).entries).toMatchObject([{ action: "restored" }]);
});

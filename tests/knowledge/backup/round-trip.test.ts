import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { BACKUP } from "../../../src/knowledge/backup/dump.ts";
import { checkBackup, restoreBackup } from "../../../src/knowledge/backup-file/restore.ts";
import { writeBackup } from "../../../src/knowledge/backup-file/write.ts";
import { RESTORE_BATCH } from "../../../src/knowledge/limits.ts";
import { sqlKnowledge } from "../../../src/knowledge/sql-knowledge.ts";
import { embedded, hasServer, server } from "../../support/engines.ts";
import {
  actor,
  event,
  failureEvent,
  fingerprintOf,
  fixEvent,
  joinProject,
  outcomeEvent,
  revisionEvent,
} from "../../support/events.ts";
import { scratchFolder, times } from "../../support/scratch.ts";

const progress = () => {};
const SHOP = { name: "git.example/shop", origin: "git.example/shop", roots: ["a".repeat(40)] };

async function open(engine) {
  const knowledge = sqlKnowledge(await engine.open());
  onTestFinished(() => knowledge.close());
  return knowledge;
}

async function backUp(knowledge, name = "backup.jsonl") {
  const path = join(scratchFolder(), name);
  await writeBackup(knowledge, path, progress);
  return path;
}

const restore = (knowledge, path) =>
  restoreBackup(path, { knowledge, actor, progress, place: knowledge.placeProject });

/** Leaves out the audit entries that a restore adds about itself. */
async function contentOf(knowledge) {
  const lines = [];
  await knowledge.dump({}, async (page) => {
    lines.push(...page.filter(({ action }) => action !== "restored").map((record) => JSON.stringify(record)));
  });
  return lines.sort();
}

async function fillWithAllKinds(knowledge) {
  const project = await joinProject(knowledge, SHOP);
  const fix = fixEvent("找不到模块", "npm i '😀'\nthen \\ \"retry\"", { host: "codex", machine: "desk" });
  const { fixId, versionId } = fix.payload;
  const { refusals } = await project.push(
    ...times(BACKUP.occurrencesPerRecord + 1, () => failureEvent("找不到模块")),
    failureEvent("boom", { host: "claude", machine: "desk", lookup: { wasHit: true, ms: 3 } }),
    failureEvent("private"),
    fix,
    outcomeEvent(fix, "west", "success"),
    event("review", { fixId, versionId, verdict: "approved" }),
    revisionEvent(fix, "npm ci"),
    fixEvent("boom", "for all", { global: true }),
  );
  expect(refusals).toEqual([]);
  const link = ["boom", "找不到模块"].map(fingerprintOf);
  await knowledge.setLink({ projectId: project.projectId, link, linked: true, actor });
  await project.forget({ fingerprints: [fingerprintOf("private")] });
}

test.runIf(hasServer)(
  "everything goes from embedded to a server and back, and a second time adds nothing",
  async () => {
    const [first, second, third] = [await open(embedded), await open(server), await open(embedded)];
    await fillWithAllKinds(first);
    const path = await backUp(first, "backup.jsonl.gz");
    expect(await restore(second, path)).toMatchObject({ projects: 1, failures: 2, fixes: 2 });
    expect(await restore(second, path)).toMatchObject({ failures: 0, occurrences: 0, fixes: 0 });
    await restore(third, await backUp(second));
    expect(await contentOf(third)).toEqual(await contentOf(first));

    const { projectId } = await joinProject(third, SHOP);
    const query = { kind: "words", text: "模块" };
    expect(await third.similar({ projectId, query, onlyFixed: true, limit: 3 })).toHaveLength(1);
  },
);

describe.runIf(hasServer)("a restore", () => {
  test("adds to a project of the same name, and keeps its newer version of a fix", async () => {
    const [source, target] = [await open(server), await open(server)];
    const [theirs, ours] = [await joinProject(source, SHOP), await joinProject(target, SHOP)];
    const [shared, fix] = [failureEvent("boom"), fixEvent("boom", "npm i")];
    await theirs.push(shared, failureEvent("boom"), fix);
    await ours.push(shared, failureEvent("boom"), fix, revisionEvent(fix, "npm ci"));
    await restore(target, await backUp(source));
    expect((await ours.failure("boom")).failure.occurrences).toBe(3);
    expect((await ours.pull()).changes).toMatchObject([{ fix: { text: "npm ci", version: 2 } }]);
  });

  test("does not bring back what was forgotten after the backup", async () => {
    const [knowledge, rebuilt] = [await open(server), await open(server)];
    const project = await joinProject(knowledge, SHOP);
    await project.push(failureEvent("boom"), fixEvent("boom", "npm ci"));
    const before = await backUp(knowledge);
    await project.forget({});
    await restore(rebuilt, await backUp(knowledge));
    for (const target of [knowledge, rebuilt])
      expect(await restore(target, before)).toMatchObject({ failures: 0, fixes: 0 });
  });

  test("that was cut short goes on where it stopped", async () => {
    const [source, target] = [await open(server), await open(server)];
    const project = await joinProject(source, SHOP);
    await project.push(...times(RESTORE_BATCH.records * 2, (n) => failureEvent(`failure ${n}`)));
    const path = await backUp(source);
    let batches = 0;
    const absorb = (request) => (++batches === 3 ? Promise.reject(new Error("cut")) : target.absorb(request));
    await expect(restore({ ...target, absorb }, path)).rejects.toThrow("cut");
    expect(await restore(target, path)).toMatchObject({ failures: RESTORE_BATCH.records });
    expect(await contentOf(target)).toEqual(await contentOf(source));
  });
});

test.runIf(hasServer)("a backup shows one moment, whatever is written meanwhile", async () => {
  const knowledge = await open(server);
  const project = await joinProject(knowledge, SHOP);
  await project.push(failureEvent("before"));
  const kinds = [];
  await knowledge.dump({}, async (page) => {
    kinds.push(...page.map(({ kind }) => kind));
    await project.push(failureEvent("during"), fixEvent("during", `fix ${kinds.length}`));
  });
  expect(kinds).toEqual(["retention", "project", "failure"]);
});

test.runIf(hasServer)("a backup, its check and its restore each say how far they are", async () => {
  const [source, target] = [await open(server), await open(server)];
  await fillWithAllKinds(source);
  const path = join(scratchFolder(), "backup.jsonl");
  const heard = [];
  const progress = (message) => heard.push(message);
  await writeBackup(source, path, progress);
  expect(heard.at(-1)).toMatch(/^Copying: .* occurrences, 2 fixes$/);
  await checkBackup(path, progress);
  expect(heard.at(-1)).toMatch(/^Checking .* 100%$/);
  await restoreBackup(path, { knowledge: target, actor, progress, place: target.placeProject });
  expect(heard.at(-1)).toMatch(/^Merging .* 100%$/);
});

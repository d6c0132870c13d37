import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { enqueue, outboxCounts } from "../../../coord/outbox.ts";
import { WaysignError } from "../../../src/core/errors.ts";
import { projectName } from "../../../src/core/workspace/project.ts";
import { EVENT_FORMAT, OUTCOMES } from "../../../src/knowledge/model/events.ts";
import { sqlKnowledge } from "../../../src/knowledge/sql-knowledge.ts";
import { embedded, openForSuite } from "../../support/engines.ts";
import { fingerprintOf } from "../../support/events.ts";
import { times } from "../../support/scratch.ts";
import { boardsOf, newProject } from "./support.ts";

const { knowledge } = openForSuite(embedded);
const { member, pair } = boardsOf(knowledge);

async function otherBase() {
  const other = sqlKnowledge(await embedded.open());
  onTestFinished(() => other.close());
  return other;
}

const occurrences = async ({ project }, base = knowledge) =>
  (await base.stats({ projectId: project.id })).occurrences;

test("more events and fixes than one batch holds all arrive", async () => {
  const [east, west] = await pair();
  times(520, (n) => east.fix(`fix ${n}`, `boom ${n}`));
  times(600, () => east.fail());
  const synced = await east.sync();
  expect([synced.pushed, east.pending(), await occurrences(synced)]).toEqual([1120, 0, 600]);
  expect([(await west.sync()).pulled, (await west.sync()).pulled]).toEqual([520, 0]);
});

test("a push whose answer is lost is sent again and counts once", async () => {
  const [east] = await pair();
  east.fail();
  const push = (request) => knowledge.push(request).then(() => Promise.reject(new Error("connection lost")));
  await expect(east.sync({ push })).rejects.toThrow("connection lost");
  expect(east.pending()).toBe(1);
  expect(await occurrences(await east.sync())).toBe(1);
});

test("a refused push keeps its events, and the pull shows others' votes together with its own", async () => {
  const [east, west] = await pair();
  east.fix("npm ci");
  await east.sync();
  await west.sync();
  east.vote("success");
  await east.sync();
  west.vote("failure");
  const push = () =>
    Promise.reject(new WaysignError("knowledge_unavailable", { message: "read-only", next: "" }));
  await expect(west.sync({ push })).rejects.toThrow("read-only");
  expect(west.pending()).toBe(1);
  expect(west.fixes()).toMatchObject([{ successes: 1, failures: 1, trust: 0.5 }]);
});

test("a slow pull does not undo a later one", async () => {
  const [east] = await pair();
  east.fix("npm ci");
  const pull = async (request) => {
    const stale = await knowledge.pull(request);
    if (stale.changes.length > 0) east.vote("success");
    await east.sync();
    return stale;
  };
  await east.sync({ pull });
  expect(east.fixes()).toMatchObject([{ successes: 1 }]);
});

test("a bad event is set aside and reported, and one of a newer format waits", async () => {
  const [east] = await pair();
  const { board } = east.workspace;
  enqueue(board, { id: "bad", kind: "failure", format: EVENT_FORMAT, payload: {} });
  east.fail();
  enqueue(board, { id: "newer", kind: "novelty", format: EVENT_FORMAT + 1, payload: {} });
  const { pushed, warnings } = await east.sync();
  expect([pushed, warnings]).toEqual([
    1,
    [expect.stringMatching(/bad was set aside/), expect.stringMatching(/newer waysign/)],
  ]);
  expect(outboxCounts(board)).toMatchObject({ pending: 1, setAside: 1 });
});

test("a board stays with its knowledge base until an explicit sync moves it", async () => {
  const [east] = await pair();
  const other = await otherBase();
  east.fail();
  await east.sync();
  await east.sync({}, { address: "ours, by another name" });
  await expect(east.sync(other, { address: "theirs" })).rejects.toMatchObject({ code: "bound_elsewhere" });
  expect(await other.findProject({ name: projectName(east.workspace) })).toBeNull();

  const moved = await east.sync(other, { address: "theirs", mayMove: true });
  expect([moved.movedFrom, await occurrences(moved, other)]).toEqual(["ours, by another name", 1]);
});

test("a move takes along the project's fixes that the outbox has forgotten, and no other project's", async () => {
  const [[east], [stranger]] = [await pair(), await pair()];
  stranger.fix("theirs", "shared trouble", true);
  await stranger.sync();
  east.fix("npm ci");
  await east.sync();
  east.workspace.board.run("DELETE FROM outbox");
  east.vote("success");

  const other = await otherBase();
  const { project, warnings } = await east.sync(other, { address: "theirs", mayMove: true });
  expect(await other.fixes({ projectId: project.id, limit: 10 })).toMatchObject([
    { text: "npm ci", successes: 1 },
  ]);
  expect([warnings, (await east.sync(other)).pushed]).toEqual([[], 0]);
});

test.each([
  ["still holds", () => {}],
  ["has forgotten", (board) => board.run("DELETE FROM outbox")],
])("a move keeps an approved fix before its revision, which the outbox %s", async (_, age) => {
  const [east, west] = await pair();
  east.judge(east.fix("npm ci"), "approved");
  await east.sync();
  await west.sync();
  west.revise(west.fixes()[0], "npm i");
  await west.sync();
  age(west.workspace.board);

  await west.sync(await otherBase(), { address: "theirs", mayMove: true });
  expect(west.fixes()).toMatchObject([{ text: "npm ci", approved: true, revision: { text: "npm i" } }]);
});

test("a knowledge base that has lost its rows is sent them again", async () => {
  const [east] = await pair();
  east.fail();
  east.fix("npm ci");
  await east.sync();
  const restored = { ...(await otherBase()), identify: knowledge.identify };
  const synced = await east.sync(restored);
  expect(await restored.stats({ projectId: synced.project.id })).toMatchObject({
    occurrences: 1,
    fixes: { recorded: 1 },
  });
});

test("a board restored from a backup loses and doubles nothing", async () => {
  const { box, repo } = newProject();
  const east = await member(box, repo);
  const [folder, backup] = [east.workspace.boardFolder, join(box.root, "backup")];
  east.fail();
  east.fix("npm ci");
  await east.sync();
  east.workspace.close();
  cpSync(folder, backup, { recursive: true });
  east.fail();
  east.fail();
  await east.sync();

  east.workspace.close();
  rmSync(folder, { recursive: true });
  cpSync(backup, folder, { recursive: true });
  east.vote("success");
  expect(await occurrences(await east.sync())).toBe(3);
  expect(east.fixes()).toMatchObject([{ successes: 1 }]);
});

test("after any history of fixes, verdicts, votes and broken syncs, every board agrees with the knowledge base", async () => {
  const members = await pair();
  const action = fc.constantFrom(
    "fail",
    "fix",
    "global",
    "revise",
    "judge",
    "vote",
    "vote",
    "sync",
    "lost answer",
  );
  const step = fc.record({ who: fc.nat(1), action, n: fc.nat(2) });
  const lostAnswer = {
    push: (request) => knowledge.push(request).then(() => Promise.reject(new Error("lost"))),
  };
  let round = 0;

  const converges = async (steps) => {
    const headline = `round ${round++}`;
    for (const { who, action: kind, n } of steps) {
      const one = members[who];
      const fix = one.fixes(headline).at(-1);
      if (kind === "fail") one.fail(headline);
      if (kind === "fix" || kind === "global") one.fix(`text ${n}`, headline, kind === "global");
      if (kind === "revise" && fix) one.revise(fix, `revision ${n}`);
      if (kind === "judge" && fix) one.judge(fix, n === 0 ? "rejected" : "approved", fix.revision);
      if (kind === "vote" && fix) one.vote(OUTCOMES[n], fix);
      if (kind === "sync") await one.sync();
      if (kind === "lost answer") await one.sync(lostAnswer).catch(() => {});
    }
    await members[0].sync();
    await members[1].sync();
    const { project, warnings } = await members[0].sync();
    const stored = await knowledge.failure({ projectId: project.id, fingerprint: fingerprintOf(headline) });
    const byId = (fixes) => Object.fromEntries(fixes.map((fix) => [fix.id, fix]));
    expect(warnings).toEqual([]);
    for (const one of members)
      expect(byId(one.fixes(headline))).toEqual(byId(stored?.fixes.map(({ fix }) => fix) ?? []));
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 25, size: "max" }), converges), {
    numRuns: 30,
  });
});

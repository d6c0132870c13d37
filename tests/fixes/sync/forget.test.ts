import { expect, test } from "vitest";
import { embedded, openForSuite, tablesWith } from "../../support/engines.ts";
import { actor, fingerprintOf } from "../../support/events.ts";
import { filesWith } from "../../support/scratch.ts";
import { boardsOf, newProject } from "./support.ts";

const { db, knowledge } = openForSuite(embedded);
const { member, pair } = boardsOf(knowledge);

const forget = ({ project }, selection) =>
  knowledge.forget({ projectId: project.id, selection, id: crypto.randomUUID(), actor });
const only = (headline) => ({ fingerprints: [fingerprintOf(headline)] });
const traces = (text, ...members) =>
  filesWith(text, ...members.map(({ workspace }) => workspace.boardFolder));

test("every board erases its copy and its outbox, also what it had not yet sent", async () => {
  const [desk, laptop] = await pair();
  desk.fail("quokka");
  desk.fix("feed the wombat", "quokka");
  desk.fix("npm ci", "another");
  const synced = await desk.sync();
  await laptop.sync();
  laptop.fail("quokka");
  laptop.revise(laptop.fixes("quokka")[0], "feed the numbat");
  expect(traces("wombat", laptop)).not.toEqual([]);

  await forget(synced, only("quokka"));
  for (const board of [laptop, desk]) expect((await board.sync()).warnings).toEqual([]);
  for (const word of ["quokka", "wombat", "numbat"])
    expect([traces(word, desk, laptop), await tablesWith(db, word)]).toEqual([[], []]);
  expect([laptop.fixes("another").length, laptop.pending()]).toEqual([1, 0]);
});

test("what a board writes after the deletion is kept, though the tombstone arrives later", async () => {
  const [desk, laptop] = await pair();
  desk.fix("wrong");
  const synced = await desk.sync();
  await laptop.sync();
  await forget(synced, only("boom"));
  await expect
    .poll(async () => (await db.query("SELECT FROM tombstones WHERE at > now() - interval '0.3s'")).length)
    .toBe(0);
  laptop.fix("right");
  await laptop.sync();
  await desk.sync();
  for (const board of [desk, laptop]) expect(board.fixes().map(({ text }) => text)).toEqual(["right"]);
});

test("a deletion between a board's first call and its push still stops the push", async () => {
  const [desk] = await pair();
  const synced = await desk.sync();
  desk.fail("dingo");
  let isForgotten = false;
  await desk.sync({
    async push(request) {
      if (!isForgotten) await forget(synced, {});
      isForgotten = true;
      return knowledge.push(request);
    },
  });
  expect([await tablesWith(db, "dingo"), traces("dingo", desk)]).toEqual([[], []]);
});

test("a machine's name selects what came from it, and the others' work stays", async () => {
  const [desk, laptop] = await pair();
  desk.fix("from the desk");
  laptop.fix("from the laptop");
  await laptop.sync();
  await forget(await desk.sync(), { host: "laptop" });
  for (const board of [desk, laptop]) {
    await board.sync();
    expect(board.fixes().map(({ text }) => text)).toEqual(["from the desk"]);
  }
});

test("a global fix leaves the boards of other projects", async () => {
  const [ours, theirs] = await Promise.all(
    [newProject(), newProject()].map(({ box, repo }) => member(box, repo)),
  );
  ours.fix("ask the platypus", "everywhere", true);
  const synced = await ours.sync();
  await theirs.sync();
  expect(theirs.fixes("everywhere")).toHaveLength(1);
  await forget(synced, only("everywhere"));
  await theirs.sync();
  expect(traces("platypus", theirs)).toEqual([]);
});

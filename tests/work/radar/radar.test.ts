import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { storedConflicts } from "../../../src/work/radar/conflict.ts";
import { RADAR_DEBOUNCE } from "../../../src/work/radar/limits.ts";
import { RadarWatcher } from "../../../src/work/radar/watcher.ts";
import { boardSandbox, Sandbox, SOON } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";

const mailOf = async (box, tree, ...flags) =>
  (await box.json(tree, ["inbox", ...flags])).messages.map(({ text }) => text);

test("the daemon notifies both agents of a new conflict once, without opening the database", async () => {
  const box = new Sandbox({ firstStart: true });
  const repo = box.repo();
  const trees = [box.worktree(repo, "east"), box.worktree(repo, "west")];
  for (const tree of trees) await box.json(tree, ["register"]);
  const mail = () => Promise.all(trees.map((tree) => mailOf(box, tree, "--history")));

  for (const tree of trees) writeFiles(tree, { "yarn.lock": tree, "a.txt": tree });
  const first = [
    expect.stringMatching(/of west in "a.txt"\./),
    expect.stringMatching(/of east in "a.txt"\./),
  ];
  await expect.poll(mail, SOON).toEqual(first.map((message) => [message]));
  for (const tree of trees) writeFiles(tree, { "a.txt": `${tree} again`, "b.txt": tree });
  await expect
    .poll(mail, SOON)
    .toEqual(first.map((message) => [message, expect.stringMatching(/ in "b.txt"\./)]));

  expect((await box.cli(repo, ["status"])).stdout).toMatch(/conflict +a\.txt between east and west/);
  expect(existsSync(join(box.env.WAYSIGN_HOME, "database"))).toBe(false);
});

test("a conflict waits for both worktrees to have an agent, and is announced again only long after it was resolved", async () => {
  const { box, repo } = boardSandbox();
  const [east, west] = [box.worktree(repo, "east"), box.worktree(repo, "west")];
  const pass = async () => [
    (await box.json(repo, ["conflicts"])).conflicts.map(({ quiet }) => quiet),
    (await mailOf(box, east)).length,
  ];
  await box.json(east, ["register"]);
  for (const tree of [east, west]) writeFiles(tree, { "a.txt": tree });
  expect(await pass()).toEqual([["no_agent"], 0]);
  await box.json(west, ["register"]);
  expect([await pass(), await pass()]).toEqual([
    [[null], 1],
    [[null], 0],
  ]);
  writeFiles(west, { "a.txt": east });
  expect(await pass()).toEqual([[], 0]);
  writeFiles(west, { "a.txt": west });
  expect(await pass()).toEqual([[null], 0]);

  writeFiles(west, { "a.txt": east });
  await pass();
  (await box.workspace(repo)).board.run("UPDATE announced_conflicts SET seen_at = 0");
  writeFiles(west, { "a.txt": west });
  expect(await pass()).toEqual([[null], 1]);
});

test("many worktrees on one line bring one message each, and a latecomer only its own", async () => {
  const { box, repo } = boardSandbox();
  const trees = times(8, (n) => box.worktree(repo, `tree-${n}`));
  for (const tree of trees) await box.json(tree, ["register"]);
  for (const some of [trees.slice(1), trees]) {
    for (const tree of some) writeFiles(tree, { "a.txt": tree });
    await box.json(repo, ["conflicts"]);
  }
  const mail = await Promise.all(trees.map((tree) => mailOf(box, tree)));
  expect(mail.map(({ length }) => length)).toEqual(trees.map(() => 1));
  expect(mail[0][0]).toMatch(/of (tree-\d,? ){5}and 2 more in "a.txt"/);
});

test("a constantly edited worktree delays no other's conflict, and ends none that it has no part in", async () => {
  const { box, repo } = boardSandbox();
  const [east, west, busy] = ["east", "west", "busy"].map((name) => box.worktree(repo, name));
  const [workspace, watcher] = [await box.workspace(repo), new RadarWatcher()];
  const rest = () => sleep(RADAR_DEBOUNCE.restMs);
  const conflictsAfterPoll = async () => {
    await watcher.poll(workspace);
    return storedConflicts(workspace.board).map(({ path }) => path);
  };
  await conflictsAfterPoll();
  for (const tree of [east, west]) writeFiles(tree, { "a.txt": tree });
  await rest();
  writeFiles(busy, { "draft.txt": "1" });
  expect(await conflictsAfterPoll()).toEqual(["a.txt"]);

  writeFiles(busy, { "draft.txt": "2" });
  await rest();
  expect([await conflictsAfterPoll(), watcher.isUpToDate]).toEqual([["a.txt"], true]);
  box.git(repo, "worktree", "remove", "--force", west);
  expect(await conflictsAfterPoll()).toEqual([]);
});

test("an agent that comes to a worktree is notified of the conflict that is already there", async () => {
  const { box, repo } = boardSandbox();
  const [east, west] = [box.worktree(repo, "east"), box.worktree(repo, "west")];
  for (const tree of [east, west]) {
    await box.json(tree, ["register"]);
    writeFiles(tree, { "a.txt": tree });
  }
  await box.json(repo, ["conflicts"]);
  await box.json(east, ["register"], { as: "next" });
  await box.json(repo, ["conflicts"]);
  expect(
    [await mailOf(box, east), await mailOf(box, east, "--as", "next")].map(({ length }) => length),
  ).toEqual([1, 1]);
});

test("a conflict that only another process saw is gone at the watcher's next look", async () => {
  const { box, repo } = boardSandbox();
  const [east, west] = ["east", "west"].map((name) => box.worktree(repo, name));
  const [workspace, watcher] = [await box.workspace(repo), new RadarWatcher()];
  await watcher.poll(workspace);
  for (const tree of [east, west]) writeFiles(tree, { "a.txt": tree });
  expect((await box.json(repo, ["conflicts"])).conflicts).toHaveLength(1);
  for (const tree of [east, west]) rmSync(join(tree, "a.txt"));
  await watcher.poll(workspace);
  expect(storedConflicts(workspace.board)).toEqual([]);
});

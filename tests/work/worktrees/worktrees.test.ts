import { chmodSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { findOnPath } from "../../../src/core/system/program.ts";
import { connect } from "../../support/mcp.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { filesIn, writeFiles } from "../../support/scratch.ts";

function setUp() {
  const { box, repo, add } = boardSandbox({ "cart.js": "1\n", "test.js": "\n" });
  const overview = async (cwd = repo, options = {}) => {
    const result = await box.json(cwd, ["worktrees"], options);
    return { ...result, ...Object.fromEntries(result.worktrees.map((one) => [basename(one.path), one])) };
  };
  /** The text, with its folded sentences on one line each. */
  const text = async () => {
    const { stdout } = await box.cli(repo, ["worktrees"]);
    expect(stdout.split("\n").filter((line) => line.length > 80)).toEqual([]);
    return stdout.replace(/\s+/g, " ");
  };
  const finish = async (tree, id, files = { [`${id}.js`]: "work\n" }) => {
    await box.json(tree, ["claim", id]);
    box.commit(tree, files);
    await box.json(tree, ["done", id, "Works"]);
  };
  const trees = (...names) => names.map((name) => box.worktree(repo, name));
  return { box, repo, add, overview, text, finish, trees };
}

test("each worktree has its facts and what holds it back, and the repository is left as it was", async () => {
  const { box, repo, add, overview, text, finish, trees } = setUp();
  const [busy, ready] = trees("a-branch-with-a-name-that-is-far-too-long-for-the-table", "ready");
  await finish(ready, await add("Refunds"));
  await box.cli(ready, ["run", "--", "node", "test.js"]);
  await box.json(busy, ["claim", await add("Coupons")]);
  box.commit(busy, { "cart.js": "busy\n" });
  writeFiles(busy, { "test.js": "process.exit(1)", "new/a.js": "", "new/b.js": "" });
  await box.cli(busy, ["run", "--", "node", "test.js"]);
  box.commit(repo, { "cart.js": "main\n" });

  const gitFiles = () =>
    filesIn(join(repo, ".git"))
      .filter((path) => !path.includes("waysign/"))
      .map((path) => [path, readFileSync(path, "latin1")]);
  const before = gitFiles();
  const found = await overview();
  expect(gitFiles()).toEqual(before);
  expect(found.shop).toMatchObject({ state: "base", base: "main", ahead: 0, last_check: null });
  expect(found.ready).toMatchObject({
    path: ready,
    branch: "ready",
    base: "main",
    ahead: 1,
    behind: 1,
    dirty: 0,
    tasks: [{ id: "T-001", status: "done" }],
    last_check: { passed: true, current: true },
    conflicts: [],
    obstacles: [],
  });
  expect(found[basename(busy)]).toMatchObject({
    dirty: 3,
    conflicts: [{ path: "cart.js", default_branch: true }],
    obstacles: ["unfinished_task", "failed_tests", "uncommitted_work", "base_conflict"],
  });
  expect(found.merge_order).toEqual(["ready", basename(busy)]);
  expect(await text()).toMatch(
    /1\. ready: ready .* 2\. .*: not ready Not finished: T-002 .* main in "cart.js".* failed/,
  );

  const { call } = await connect(box, repo, { flags: ["--tools", "board"] });
  expect(await call("worktrees")).toContain("Order of merging");
  expect(await call("timeline", { since: "1h", kind: ["finish"] })).toMatch(
    /finish +T-001 Refunds\n +> Works/,
  );
});

test("prerequisites order worktrees, also through other tasks, until their work is merged", async () => {
  const { box, repo, add, overview, text, finish, trees } = setUp();
  const [page, schema] = trees("page", "schema");
  const first = await add("Schema");
  const between = await add("Review", "--after", first);
  await finish(schema, first);
  await finish(page, await add("Page", "--after", between));
  expect(await overview()).toMatchObject({
    merge_order: ["schema", "page"],
    page: { obstacles: ["prerequisite"] },
  });
  expect(await text()).toContain("It waits for T-002, which no worktree has. It needs T-001 from schema.");

  await box.json(repo, ["task", "cancel", between]);
  expect((await overview()).page).toMatchObject({
    needs: [{ task: first, worktree: schema }],
    obstacles: [],
  });
  writeFiles(schema, { "draft.js": "" });
  expect((await overview()).page.obstacles).toEqual(["prerequisite"]);

  // The worktree goes on with other work, which the page does not need.
  box.git(repo, "merge", "schema");
  box.commit(schema);
  expect(await overview()).toMatchObject({ merge_order: ["page", "schema"], page: { needs: [] } });
});

test("a cycle between worktrees is named, and a branch follows the one that it builds on", async () => {
  const { box, add, overview, text, finish, trees } = setUp();
  const [above, east, west] = trees("above", "east", "west");
  await finish(east, await add("One"));
  await finish(west, await add("Two", "--after", "T-001"));
  await finish(east, await add("Three", "--after", "T-002"));
  box.git(above, "merge", "west");
  box.commit(above, { "above.js": "" });
  expect((await overview()).merge_order).toEqual(["east", "west", "above"]);
  expect(await text()).toMatch(/needs T-002 from west, which needs it in turn.* builds on west/);
});

test("the worktree that conflicts with the most others comes last", async () => {
  const { box, overview, text, trees } = setUp();
  const [both, one, two] = trees("both", "one", "two");
  box.commit(both, { "1.js": "both", "2.js": "both" });
  box.commit(one, { "1.js": "one" });
  box.commit(two, { "2.js": "two" });
  expect((await overview()).merge_order).toEqual(["one", "two", "both"]);
  expect(await text()).toContain('After one, two, it will conflict in "1.js", "2.js".');
});

test("merged, squashed, empty, detached, unborn and missing worktrees are told apart", async () => {
  const { box, repo, overview, text, trees } = setUp();
  const names = ["merged", "squashed", "fresh", "pulled", "undone", "detached", "unborn", "missing"];
  const [merged, squashed, , pulled, undone, detached, unborn, missing] = trees(...names);
  for (const tree of [merged, squashed, undone, detached]) box.commit(tree, { [basename(tree)]: "work\n" });
  box.git(repo, "merge", "merged");
  box.git(repo, "merge", "--squash", "squashed");
  box.commit(repo);
  box.git(pulled, "merge", "main");
  box.git(undone, "revert", "--no-edit", "HEAD");
  box.git(detached, "checkout", "--detach");
  box.git(unborn, "checkout", "--orphan", "new");
  rmSync(missing, { recursive: true });

  const found = await overview();
  expect(names.map((name) => found[name].state).join(" ")).toBe(
    "merged merged empty empty empty unmerged unborn missing",
  );
  expect(found.merge_order).toEqual([box.git(detached, "rev-parse", "HEAD")]);
  expect(await text()).toContain("Already merged: merged, squashed.");
});

test("a bare repository lists only its worktrees", async () => {
  const { box, repo, overview } = setUp();
  const bare = box.clone(repo, "--bare");
  expect((await overview(bare)).worktrees).toEqual([]);
  box.commit(box.worktree(bare, "east"), { "east.js": "" });
  expect(await overview(bare)).toMatchObject({
    worktrees: [{ base: "main", ahead: 1 }],
    merge_order: ["east"],
  });
});

test("a git without trial merges shows all but conflicts, and says so", async () => {
  const { box, overview, trees } = setUp();
  for (const tree of trees("east", "west")) box.commit(tree, { "cart.js": tree });
  const bin = box.folder("bin");
  const refusal = `[ "$1" = merge-tree ] && echo "usage: git merge-tree <base-tree>" >&2 && exit 129`;
  writeFiles(bin, { git: `#!/bin/sh\n${refusal}\nexec "${findOnPath("git", box.env)}" "$@"\n` });
  chmodSync(join(bin, "git"), 0o755);
  expect(await overview(undefined, { env: { PATH: `${bin}:${box.env.PATH}` } })).toMatchObject({
    east: { ahead: 1, conflicts: [] },
    merge_order: ["east", "west"],
    warnings: [expect.stringContaining("2.38")],
  });
});

test("finished work on a branch without a worktree is named, and holds up what needs it", async () => {
  const { box, repo, add, overview, text, finish, trees } = setUp();
  const [schema, page, stacked] = trees("schema", "page", "stacked");
  const first = await add("Schema");
  await finish(schema, first);
  await finish(page, await add("Page", "--after", first));
  box.git(stacked, "merge", "schema");
  await finish(stacked, await add("Report", "--after", first));
  box.git(repo, "worktree", "remove", schema);
  expect(await overview()).toMatchObject({
    other_branches: [{ branch: "schema", tasks: [first] }],
    page: { needs: [{ task: first, worktree: null }], obstacles: ["prerequisite"] },
    stacked: { obstacles: [] },
  });
  expect(await text()).toContain("Not merged, and in no worktree: schema (T-001).");

  box.git(repo, "merge", "--squash", "schema");
  box.commit(repo);
  expect(await overview()).toMatchObject({ other_branches: [], page: { obstacles: [] } });
});

test("commits for a task that was taken over are not ready, unless its new holder builds on them", async () => {
  const { box, add, overview, text, finish, trees } = setUp();
  const [east, idle, west] = trees("east", "idle", "west");
  await finish(idle, await add("Docs"));
  const id = await add("Coupons");
  await box.json(idle, ["claim", id]);
  await box.json(east, ["claim", id, "--force"]);
  box.commit(east, { "half.js": "" });
  await box.json(west, ["claim", id, "--force"]);
  expect(await overview()).toMatchObject({
    east: { lost_tasks: [id], obstacles: ["lost_task"] },
    idle: { obstacles: [] },
  });
  expect(await text()).toContain("Its last commit was for T-002, which was taken over unfinished.");

  box.git(west, "merge", "east");
  await finish(west, id);
  expect(await overview()).toMatchObject({ east: { obstacles: [] }, west: { obstacles: [] } });
});

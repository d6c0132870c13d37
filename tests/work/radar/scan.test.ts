import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { ScratchGit } from "../../../src/core/git/scratch.ts";
import { scan } from "../../../src/work/radar/scan.ts";
import { surveyWorktrees } from "../../../src/work/radar/survey.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { filesIn, times, writeFiles } from "../../support/scratch.ts";

const text = (changes = {}) => times(40, (n) => `${changes[n] ?? `line ${n}`}\n`).join("");

function setUp(files = {}) {
  const { box, repo } = boardSandbox({ "a.txt": text(), ".gitignore": "ignored\n", ...files });
  const [east, west] = [box.worktree(repo, "east"), box.worktree(repo, "west")];
  const runScan = async (cwd = repo) => {
    const workspace = await box.workspace(cwd);
    return ScratchGit.use(workspace.repository, async (git) =>
      scan(await surveyWorktrees(workspace, git, () => {}), () => {}),
    );
  };
  const found = async (cwd = repo) => {
    const { conflicts, warnings } = await runScan(cwd);
    expect(warnings).toEqual([]);
    const names = (sides) =>
      sides.map(({ worktree, branch }) => (worktree ? basename(worktree) : branch)).join("+");
    return conflicts
      .map(({ path, sides, quiet }) => [path, names(sides), quiet].filter(Boolean).join(" "))
      .sort();
  };
  return { box, repo, east, west, runScan, found };
}

test("committed, staged, uncommitted and untracked work conflicts, and nothing else does", async () => {
  const { box, east, west, found } = setUp({ "apart.txt": text(), "same.txt": text(), "staged.txt": text() });
  box.commit(east, { "a.txt": text({ 5: "east" }) });
  for (const [tree, line] of [
    [east, 2],
    [west, 35],
  ]) {
    const name = basename(tree);
    writeFiles(tree, {
      "staged.txt": name,
      "新 file\n.txt": name,
      ignored: name,
      "apart.txt": text({ [line]: name }),
      "same.txt": "alike",
    });
    box.git(tree, "add", "staged.txt");
  }
  writeFiles(west, { "a.txt": text({ 5: "west" }) });
  expect(await found()).toEqual(["a.txt east+west", "staged.txt east+west", "新 file\n.txt east+west"]);
});

test("an edit in the second of the checkout, of the same size, is seen", async () => {
  const { box, repo, east, west, found } = setUp();
  box.git(repo, "config", "core.trustctime", "false");
  for (const tree of [east, west]) {
    const path = join(tree, "a.txt");
    const { mtime } = statSync(path);
    writeFiles(tree, { "a.txt": text({ 5: `${basename(tree)} 5` }) });
    for (const file of [path, join(repo, ".git/worktrees", basename(tree), "index")])
      utimesSync(file, mtime, mtime);
  }
  expect(await found()).toEqual(["a.txt east+west"]);
});

test("deletions, renames, binary files and a file in a folder's way conflict too", async () => {
  const { east, west, found } = setUp({ "gone.txt": "old\n", "image.bin": "\0old" });
  rmSync(join(east, "gone.txt"));
  renameSync(join(east, "a.txt"), join(east, "b.txt"));
  writeFiles(east, { "b.txt": text({ 5: "east" }), "image.bin": "\0east", spot: "a file" });
  writeFiles(west, {
    "a.txt": text({ 5: "west" }),
    "image.bin": "\0west",
    "spot/inside": "a folder",
    "gone.txt": "new\n",
  });
  expect(await found()).toEqual(
    ["b.txt", "gone.txt", "image.bin", "spot"].map((path) => `${path} east+west`),
  );
});

test("a conflict with the default branch is listed once, whether or not that is checked out", async () => {
  const { box, repo, east, found } = setUp();
  box.commit(repo, { "a.txt": text({ 5: "main" }) });
  writeFiles(east, { "a.txt": text({ 5: "east" }) });
  expect(await found()).toEqual(["a.txt east+shop"]);
  box.git(repo, "checkout", "--detach", "HEAD~");
  expect(await found()).toEqual(["a.txt east+main"]);
});

test("the fetched default branch counts where the local one is behind it", async () => {
  const { box, repo, east, found } = setUp();
  box.commit(repo, { "a.txt": text({ 5: "upstream" }) });
  box.git(repo, "update-ref", "refs/remotes/origin/main", "HEAD");
  box.git(repo, "reset", "--hard", "HEAD~");
  writeFiles(east, { "a.txt": text({ 5: "east" }) });
  expect(await found()).toEqual(["a.txt east+origin/main"]);
});

describe("a worktree's base", () => {
  /** `name` and main have each changed line 1 of a.txt. */
  function withBranch(name) {
    const scene = setUp();
    const { box, repo } = scene;
    box.git(repo, "checkout", "-b", name);
    box.commit(repo, { "a.txt": text({ 1: name }) });
    box.git(repo, "checkout", "main");
    box.commit(repo, { "a.txt": text({ 1: "main" }) });
    const advance = () => {
      const tree = box.folder("checkout");
      box.git(repo, "worktree", "add", "--force", tree, name);
      box.commit(tree, { "b.txt": name });
      box.git(repo, "worktree", "remove", tree);
    };
    const cut = (...start) => {
      const tree = box.folder("refunds");
      box.git(repo, "worktree", "add", tree, ...start);
      writeFiles(tree, { "b.txt": "refunds" });
      return tree;
    };
    const loud = async () => (await scene.found()).filter((line) => !line.endsWith(" merged"));
    return { ...scene, advance, cut, loud };
  }

  test.each([
    ["develop", ["-b", "refunds", "develop"]],
    ["develop", ["--detach", "develop"]],
    ["release/2", ["-b", "refunds", "release/2"]],
  ])("is %s after `worktree add %j`, and not main", async (name, start) => {
    const { cut, advance, loud } = withBranch(name);
    cut(...start);
    advance();
    expect(await loud()).toEqual([`b.txt refunds+${name}`]);
  });

  test("is the main worktree's branch where it was cut from there", async () => {
    const { box, repo, cut, loud } = withBranch("v2");
    box.git(repo, "checkout", "v2");
    cut();
    box.commit(repo, { "b.txt": "v2" });
    expect(await loud()).toEqual(["a.txt shop+main", "b.txt refunds+shop"]);
  });

  test("is the branch that it was cut from, even if main has all of that", async () => {
    const { box, repo, cut, loud } = withBranch("develop");
    box.git(repo, "branch", "release/1");
    box.commit(repo, { "b.txt": "main" });
    cut("-b", "backport", "release/1");
    expect(await loud()).toEqual([]);
  });

  test("is not a branch that the main worktree has checked out since, to review it", async () => {
    const { box, repo, east, west, found } = setUp();
    box.commit(east, { "a.txt": text({ 5: "east" }) });
    writeFiles(west, { "a.txt": text({ 5: "west" }) });
    box.git(repo, "switch", "--create", "review", "east");
    expect(await found()).toContain("a.txt east+west");
  });

  test("that cannot be found does not make inherited changes its own, and can be set", async () => {
    const { box, repo, cut, advance, loud } = withBranch("v2");
    const tree = cut("-b", "refunds", box.git(repo, "rev-parse", "v2"));
    advance();
    expect(await loud()).toEqual([]);
    writeFiles(tree, { ".waysign.yaml": "conflicts:\n  base: v2\n" });
    expect(await loud()).toEqual(["b.txt refunds+v2"]);
  });

  test("of develop's own checkout is not main", async () => {
    const { cut, loud } = withBranch("develop");
    cut("develop");
    expect(await loud()).toEqual([]);
  });
});

test("a branch that was squashed into the default branch is marked as merged", async () => {
  const { box, repo, east, west, found } = setUp();
  box.commit(east, { "a.txt": text({ 5: "east" }) });
  box.commit(east, { "b.txt": "more" });
  box.git(repo, "merge", "--squash", "east");
  box.commit(repo);
  box.commit(repo, { "a.txt": text({ 5: "main" }) });
  writeFiles(west, { "a.txt": text({ 5: "west" }) });
  expect(await found()).toEqual(["a.txt east+shop merged", "a.txt east+west merged", "a.txt west+shop"]);
});

test("lock files and generated files are marked, and a union merge is no conflict", async () => {
  const { east, west, found } = setUp({
    ".gitattributes": "api.ts linguist-generated\nlog.md merge=union\n",
  });
  for (const tree of [east, west]) {
    const names = ["package-lock.json", "api.ts", "log.md", "unlock.ts"];
    writeFiles(tree, {
      ...Object.fromEntries(names.map((name) => [name, tree])),
      "z.go": `// Code generated by x. DO NOT EDIT.\n${tree}`,
    });
  }
  expect(await found()).toEqual([
    "api.ts east+west generated",
    "package-lock.json east+west lock_file",
    "unlock.ts east+west",
    "z.go east+west generated",
  ]);
});

test("no filter, hook or merge driver runs, no file of the repository changes, and the scratch is gone", async () => {
  const { box, repo } = boardSandbox();
  const mark = join(box.root, "ran");
  const filter = `touch '${mark}'; tr a-z n-za-m`;
  const settings = {
    "filter.big.clean": filter,
    "filter.big.smudge": filter,
    "filter.big.required": "true",
    "merge.own.driver": filter,
    "core.splitIndex": "true",
  };
  for (const [key, value] of Object.entries(settings)) box.git(repo, "config", key, value);
  box.commit(repo, {
    ".gitattributes": "*.big filter=big\n*.txt merge=own\n",
    "edited.big": "one\n",
    "untouched.big": "one\n",
    "a.txt": text(),
  });
  const [east, west] = [box.worktree(repo, "east"), box.worktree(repo, "west")];
  box.commit(east, { "untouched.big": "east\n" });
  for (const tree of [east, west]) writeFiles(tree, { "edited.big": tree, "a.txt": text({ 5: tree }) });
  await box.shell(
    repo,
    `printf '#!/bin/sh\\ntouch "${mark}"' > .git/hooks/post-index-change && chmod +x .git/hooks/post-index-change`,
  );
  rmSync(mark);

  const contents = () =>
    [repo, east, west]
      .flatMap(filesIn)
      .filter((path) => !path.includes(".git/waysign"))
      .map((path) => [path, readFileSync(path, "hex")]);
  const [before, TMPDIR] = [contents(), box.folder("tmp")];
  const { conflicts } = await box.json(repo, ["conflicts"], { env: { TMPDIR } });
  expect(conflicts).toMatchObject([
    { path: "a.txt", worktrees: [east, west] },
    { path: "edited.big", quiet: "filtered" },
  ]);
  expect([existsSync(mark), readdirSync(TMPDIR)]).toEqual([false, []]);
  expect(contents()).toEqual(before);
});

test("nested, removed, unrelated and half-merged worktrees do not stop it", async () => {
  const { box, repo, east, west, found } = setUp();
  box.git(repo, "worktree", "add", ".trees/inner");
  rmSync(box.worktree(repo, "removed"), { recursive: true });
  const orphan = box.worktree(repo, "orphan");
  box.git(orphan, "checkout", "--orphan", "pages");
  box.commit(orphan, { "a.txt": "unrelated" });
  box.commit(east, { "a.txt": text({ 5: "east" }) });
  box.commit(west, { "a.txt": text({ 5: "west" }) });
  expect(await found()).toEqual(["a.txt east+west"]);
  expect(() => box.git(east, "merge", "west")).toThrow();
  writeFiles(east, { "a.txt": text({ 5: "both" }) });
  expect(await found()).toEqual([]);
});

test("it works among the worktrees of a bare repository", async () => {
  const { box, repo, found } = setUp();
  const bare = box.clone(repo, "--bare");
  for (const name of ["one", "two"]) writeFiles(box.worktree(bare, name), { "a.txt": name });
  expect(await found(bare)).toEqual(["a.txt one+two"]);
});

test("a worktree that cannot be read, or a huge file, is left out with a warning", async () => {
  const { repo, east, west, runScan } = setUp();
  writeFiles(repo, { ".git/worktrees/east/index": "damaged" });
  writeFiles(west, { "dump.sql": Buffer.alloc(21 * 2 ** 20) });
  expect(await runScan()).toMatchObject({
    skipped: [east],
    warnings: [expect.stringContaining("left out"), expect.stringContaining("20 MiB")],
  });
});

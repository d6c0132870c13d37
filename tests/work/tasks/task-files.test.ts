import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { boardSandbox } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";

const FOLDER = "docs/progress/tasks";
const summaries = async (box, cwd) =>
  (await box.json(cwd, ["task", "list"])).tasks.map(({ id, title, status }) => `${id} ${title} ${status}`);

async function finish(box, cwd, id) {
  await box.json(cwd, ["claim", id]);
  return box.json(cwd, ["done", id, `Summary of ${id}`]);
}

test("done writes a file only once the folder exists, wherever the settings put it, and add never does", async () => {
  const { box, repo, add } = boardSandbox({ ".waysign.yaml": "tasks:\n  folder: plan\n" });
  expect((await finish(box, repo, await add("One"))).file).toBeNull();
  await box.json(repo, ["task", "export"]);
  box.commit(repo);
  const id = await add("Two");
  expect(box.git(repo, "status", "--porcelain")).toBe("");
  const { file } = await finish(box, repo, id);
  expect(file).toMatch(/\/plan\/T-002-two-\w+\.md$/);
  expect(readFileSync(file, "utf8")).toContain("Summary of T-002");
  expect(readFileSync(file, "utf8")).not.toContain(box.root);
  expect((await box.json(repo, ["task", "export"])).written).toEqual([]);
});

test("exports made at different moments in several worktrees merge, and a fresh clone has it all", async () => {
  const { box, repo, add } = boardSandbox();
  const [east, west] = [box.worktree(repo, "east"), box.worktree(repo, "west")];
  await add("API", "--after", await add("Schema"), "--description", "Old words");
  await add("Docs");
  await box.json(west, ["claim", "T-003"]);
  await box.json(east, ["task", "export"]);
  await finish(box, east, "T-001");
  await box.json(west, ["task", "edit", "T-002", "--title", "Public API", "--priority", "high"]);
  await box.json(west, ["release", "T-003", "Later"]);
  await box.json(west, ["claim", "T-003"]);
  await box.json(west, ["task", "export"]);
  for (const tree of [east, west]) box.commit(tree);
  for (const branch of ["east", "west"]) box.git(repo, "merge", "--no-edit", branch);

  const clone = box.clone(repo);
  expect(await summaries(box, clone)).toEqual([
    "T-001 Schema done",
    "T-002 Public API todo",
    "T-003 Docs doing",
  ]);
  const [ours, theirs] = [
    await box.json(repo, ["task", "show", "T-002"]),
    await box.json(clone, ["task", "show", "T-002"]),
  ];
  expect([theirs.task, theirs.log.length]).toEqual([ours.task, ours.log.length]);
  expect((await box.json(clone, ["task", "add", "Next"])).task.id).toBe("T-004");
  const next = async () => (await box.json(clone, ["claim", "--next"])).task.id;
  expect([await next(), await next(), await next()]).toEqual(["T-002", "T-004", "T-003"]);
});

test("edits merge field by field in whatever order their files do, and export tidies the head", async () => {
  const { box, repo, add } = boardSandbox();
  await add("API", "--after", await add("Schema"));
  await box.json(repo, ["task", "export"]);
  box.commit(repo);
  const clone = box.clone(repo);
  const edits = [
    [clone, "--title", "Middle", "--priority", "low", "--description", "Theirs"],
    [repo, "--title", "Final", "--priority", "high", "--not-after", "T-001"],
  ];
  for (const [cwd, ...flags] of edits) {
    await box.json(cwd, ["task", "edit", "T-002", ...flags]);
    await box.json(cwd, ["task", "export"]);
    box.commit(cwd);
  }
  box.git(repo, "pull", "--no-rebase", "--no-edit", clone, "main");
  for (const cwd of [repo, box.clone(repo)]) {
    const { task } = await box.json(cwd, ["task", "show", "T-002"]);
    expect(task).toMatchObject({ title: "Final", priority: "high", description: "Theirs", after: [] });
  }
  const [path] = (await box.json(repo, ["task", "export"])).written;
  expect(readFileSync(path, "utf8").match(/^# .*/gm)).toEqual(["# T-002 Final"]);
});

test("of sixteen that claim one task on a board that does not exist yet, one wins", async () => {
  const { box, repo, add } = boardSandbox();
  await add("Refunds");
  await box.json(repo, ["task", "export"]);
  box.commit(repo);
  const clone = box.clone(repo);
  const answers = await Promise.all(
    times(16, (n) => box.json(clone, ["claim", "T-001"], { as: `r${n}`, exit: [0, 6] })),
  );
  expect(answers.filter(({ task }) => task)).toHaveLength(1);
  expect(new Set(answers.map(({ task, error }) => (task ?? error).holder)).size).toBe(1);
});

test("an old branch, a stash and a rebase never reopen a finished task", async () => {
  const { box, repo, add } = boardSandbox();
  const id = await add("Refunds");
  await box.json(repo, ["task", "export"]);
  box.commit(repo);
  box.git(repo, "branch", "old");
  await finish(box, repo, id);
  const steps = [
    "stash",
    "stash pop",
    "commit --all --message done",
    "checkout old",
    "commit --allow-empty --message other",
    "rebase old main",
  ];
  for (const step of steps) {
    box.git(repo, ...step.split(" "));
    expect(await summaries(box, repo)).toEqual(["T-001 Refunds done"]);
  }
});

test("when two clones used one number, both tasks survive and the user is told", async () => {
  const { box, repo, add } = boardSandbox();
  const clone = box.clone(repo);
  await add("Ours");
  for (const args of [["Theirs"], ["After theirs", "--after", "T-001"]])
    await box.json(clone, ["task", "add", ...args]);
  for (const cwd of [repo, clone]) {
    await box.json(cwd, ["task", "export"]);
    box.commit(cwd);
  }
  box.git(repo, "pull", "--no-rebase", "--no-edit", clone, "main");

  const { tasks, warnings } = await box.json(repo, ["task", "list"]);
  expect(tasks).toMatchObject([
    { title: "Ours" },
    { title: "After theirs", after: ["T-003"] },
    { title: "Theirs", filed_as: "T-001" },
  ]);
  expect(warnings).toEqual([expect.stringMatching(/Two clones used T-001.*T-003 here/)]);
  expect((await box.cli(repo, ["status"])).stdout).toMatch(/renumbered +T-003/);
  expect(await summaries(box, box.clone(repo))).toEqual(await summaries(box, repo));

  await box.json(clone, ["claim", "T-001"]);
  await finish(box, repo, "T-003");
  box.commit(repo);
  box.git(clone, "pull", "--no-rebase", repo, "main");
  expect(await summaries(box, clone)).toEqual([
    "T-001 Theirs done",
    "T-002 After theirs todo",
    "T-003 Ours todo",
  ]);
  expect((await box.json(clone, ["inbox"])).messages[0].text).toContain("another clone");
});

test("what a person added to a file is kept, and a file that is not ours is left alone", async () => {
  const { box, repo, add } = boardSandbox();
  await add("Refunds");
  const [path] = (await box.json(repo, ["task", "export"])).written;
  appendFileSync(path, "\n## Notes\n\nAsk finance.\n");
  writeFiles(repo, { [`${FOLDER}/T-009-by-hand.md`]: "# Mine\n" });
  expect((await box.json(repo, ["task", "edit", "T-001", "--title", "Returns"])).warnings).toEqual([
    expect.stringContaining("T-009-by-hand.md"),
  ]);
  await finish(box, repo, "T-001");
  expect(readFileSync(path, "utf8")).toMatch(
    /^# T-001 Returns\n[\s\S]*Summary of T-001.*\n\n## Notes\n\nAsk finance\.\n$/,
  );
});

test("a folder that is a link out of the worktree is never written to", async () => {
  const { box, repo, add } = boardSandbox({ "docs/progress/notes.md": "" });
  const outside = box.folder("outside");
  symlinkSync(outside, join(repo, FOLDER));
  await finish(box, repo, await add("Refunds"));
  await box.json(repo, ["task", "export"], { exit: 5 });
  expect(readdirSync(outside)).toEqual([]);
});

test("the report is by status, is ignored by git, and spares a roadmap of the project's own", async () => {
  const { box, repo, add } = boardSandbox();
  await finish(box, repo, await add("Schema"));
  await add("<img src=x> API");
  const { path } = await box.json(repo, ["task", "report"]);
  expect(readFileSync(path, "utf8")).toMatch(
    /## To do \(1\)\n\n- \*\*T-002\*\* \\<img src=x> API\n\n## Done \(1\)\n\n- \*\*T-001\*\* Schema/,
  );
  expect([path, box.git(repo, "status", "--porcelain")]).toEqual([join(repo, "ROADMAP.md"), ""]);

  const other = box.repo({ "ROADMAP.md": "Our own\n" });
  expect((await box.json(other, ["task", "report"])).path).toBe(join(other, "docs/progress/ROADMAP.md"));
  expect([box.git(other, "status", "--porcelain"), existsSync(join(other, FOLDER))]).toEqual(["", false]);
});

import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { processTable } from "../../../src/core/system/processes.ts";
import { desktop, pictureOf } from "../../support/desktop.ts";
import { FakeHost } from "../../support/host.ts";
import { missingModule } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

const ofWaysign = (repo) => readdirSync(join(repo, ".git")).filter((name) => name.startsWith("waysign"));

test("it previews, then disconnects every repository and keeps the data", async () => {
  const { box, repo, home, init } = desktop();
  writeFiles(home, { ".claude/settings.json": '{ "model": "mine" }\n' });
  const before = pictureOf(home);
  await init("--git-hooks");
  await box.json(repo, ["task", "add", "Stays"]);
  const [other, muted] = [box.repo(), box.repo()];
  const worktree = box.worktree(other, "gone-by-then");
  await box.json(worktree, ["init", "--git-hooks"]);
  box.git(other, "worktree", "remove", worktree);
  await box.json(muted, ["off"]);
  writeFiles(box.env.WAYSIGN_HOME, { "config.yaml": "broken: [" });

  const connected = pictureOf(box.root);
  const preview = await box.json(home, ["uninstall"]);
  expect(pictureOf(box.root)).toEqual(connected);
  expect(preview.repositories.toSorted()).toEqual([repo, other, muted].toSorted());

  expect(await box.json(home, ["uninstall", "--yes"])).toEqual({ ...preview, uninstalled: true });
  expect(pictureOf(home)).toEqual(before);
  expect([repo, other, muted].map(ofWaysign)).toEqual([["waysign"], ["waysign"], ["waysign-switch.json"]]);
  expect([repo, other].filter((path) => existsSync(join(path, ".git/hooks/pre-commit")))).toEqual([]);
  expect((await box.json(home, ["uninstall", "--yes"])).changes).toEqual([]);
  rmSync(join(box.env.WAYSIGN_HOME, "config.yaml"));
  expect((await box.json(repo, ["task", "list"])).tasks).toMatchObject([{ title: "Stays" }]);
});

test("with --delete-data, nothing is left of a day's work, and no daemon", async () => {
  const { box, repo, home, init } = desktop({ "notes.md": "# Retries\n\nWe retry three times.\n" });
  box.env = { ...box.env, ...box.machine(), SANDBOX_RUNTIME: "" };
  await init("--host", "claude");
  await FakeHost.started(box, repo);
  await box.recordWithFix(repo, missingModule("zod"), "Install it");
  await box.json(repo, ["library", "add", "notes.md"]);
  await box.json(repo, ["pitfall", "draft", "Seeding hangs", "--global"]);
  await box.json(home, ["task", "add", "Personal"]);
  const neverConnected = box.repo();
  await box.json(neverConnected, ["task", "add", "Elsewhere"]);
  const { pid } = await box.json(repo, ["daemon", "status"]);
  expect(processTable(pid)).toBeDefined();

  const result = await box.json(repo, ["uninstall", neverConnected, "--delete-data", "--yes"]);
  expect([result.untouched, existsSync(box.env.WAYSIGN_HOME), processTable(pid)]).toEqual([
    [],
    false,
    undefined,
  ]);
  expect([repo, neverConnected].flatMap(ofWaysign)).toEqual([]);
  expect(box.git(repo, "status", "--porcelain")).toBe("");
});

test("it deletes nothing of the user's or the team's, and warns of unsent events", async () => {
  const { box, repo, init } = desktop();
  const [data, notes] = [box.env.WAYSIGN_HOME, box.folder("notes")];
  await init("--project", "--host", "claude");
  box.commit(repo);
  await box.record(repo, missingModule("zod"));
  writeFiles(data, { "backup.jsonl": "mine", "bin/tool": "mine", "secrets.env": "" });
  writeFiles(notes, { "page.md": "mine" });
  symlinkSync(notes, join(data, "library"));

  const { stdout, stderr } = await box.cli(repo, ["uninstall", "--delete-data"]);
  expect(stdout).toMatch(/Would delete for good:[\s\S]*secrets\.env[\s\S]*Left alone:.*\n.*backup\.jsonl/);
  expect(stderr).toMatch(/1\s+unsent\s+event/);

  const { steps } = await box.json(repo, ["uninstall", "--delete-data", "--yes"]);
  expect(Object.keys(pictureOf(data)).toSorted()).toEqual(["backup.jsonl", "bin", "bin/tool"]);
  expect(readFileSync(join(notes, "page.md"), "utf8")).toBe("mine");
  expect(box.git(repo, "status", "--porcelain")).toBe("");
  expect(steps[0].lines).toEqual([`cd ${repo} && waysign init --undo --project`]);
});

test("it refuses, before any change, a data folder that is the home or a checkout, and a wrong path", async () => {
  const { box, repo, home, init } = desktop({ "config.yaml": "the project's own" });
  await init("--host", "claude");
  const before = pictureOf(box.root);
  for (const WAYSIGN_HOME of [home, box.root, repo])
    await box.json(repo, ["uninstall", "--delete-data", "--yes"], { env: { WAYSIGN_HOME }, exit: 5 });
  await box.json(repo, ["uninstall", "mistyped", "--delete-data", "--yes"], { exit: 2 });
  expect(pictureOf(box.root)).toEqual(before);
});

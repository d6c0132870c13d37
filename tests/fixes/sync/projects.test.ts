import { renameSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { projectTitle } from "../../../src/core/workspace/project.ts";
import { missingModule, Sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

const failuresIn = async (box, cwd, ...flags) => (await box.json(cwd, ["stats", ...flags])).failures;

async function withFailure(box, repo) {
  await box.record(repo, missingModule("zod"));
  await box.json(repo, ["sync"]);
  return repo;
}

test("clones are one project, and a repository in a folder of the same name is another", async () => {
  const box = new Sandbox();
  const [named, unnamed] = [await withFailure(box, box.repo()), await withFailure(box, box.repo({}, null))];
  const clones = [box.clone(named), box.clone(named, "--depth=1"), box.clone(unnamed)];
  for (const clone of clones) expect(await failuresIn(box, clone)).toBe(1);
  expect(await failuresIn(box, box.repo({}, null))).toBe(0);
});

test("a project keeps its failures from its first empty day through every new name", async () => {
  const box = new Sandbox();
  const repo = box.folder("new");
  box.git(repo, "init");
  await withFailure(box, repo);
  const steps = [
    [() => box.commit(repo), /^root:/],
    [
      () => box.git(repo, "remote", "add", "origin", "git@git.example:team/new.git"),
      /^git\.example\/team\/new$/,
    ],
    [() => writeFiles(repo, { ".waysign.yaml": "project: checkout\n" }), /^checkout$/],
  ];
  for (const [change, name] of steps) {
    change();
    const { project } = await box.json(repo, ["status"]);
    expect([project, await failuresIn(box, repo)]).toEqual([expect.stringMatching(name), 1]);
    expect(await failuresIn(box, box.folder("outside"), "--project", project)).toBe(1);
  }
  await box.json(repo, ["list", "--project", "unheard-of"], { exit: 5 });
});

test("a stranger that takes a project's name gets nothing until a person links it", async () => {
  const box = new Sandbox();
  const settings = { ".waysign.yaml": "project: shop\n" };
  await withFailure(box, box.repo(settings));
  const stranger = box.repo(settings);
  expect((await box.json(stranger, ["sync"])).warnings).toEqual([expect.stringContaining("project link")]);
  await box.json(stranger, ["project", "link", "shop"], { exit: 2 });
  expect(await failuresIn(box, stranger)).toBe(0);
  await box.json(stranger, ["project", "link", "shop", "--yes"]);
  expect([await failuresIn(box, stranger), (await box.json(stranger, ["sync"])).warnings]).toEqual([1, []]);
});

test("a shallow clone joins a named project by its origin, and not by the name alone", async () => {
  const box = new Sandbox();
  const settings = { ".waysign.yaml": "project: shop\n" };
  const [ours, stranger] = [await withFailure(box, box.repo(settings)), box.repo(settings)];
  expect(await failuresIn(box, box.clone(ours, "--depth=1"))).toBe(1);
  expect(await failuresIn(box, box.clone(stranger, "--depth=1"))).toBe(0);
});

test("a clone made from a folder has the name of the repository there", async () => {
  const box = new Sandbox({ firstStart: true });
  const [repo, copy] = [box.repo({}, "git@git.example:team/shop.git"), box.folder("copy")];
  box.git(repo, "clone", repo, copy);
  expect((await box.json(copy, ["status"])).project).toBe("git.example/team/shop");
});

test("a project without a remote goes by its folder's name, which joins it to no other", async () => {
  const box = new Sandbox();
  const [repo, outside] = [box.repo({}, null), box.folder("outside")];
  const folder = basename(repo);
  const bare = join(box.folder("bare"), "till.git");
  box.git(repo, "clone", "--bare", repo, bare);
  const places = [repo, box.worktree(repo, "feature"), bare, box.repo()];
  const titles = await Promise.all(places.map(async (cwd) => projectTitle(await box.workspace(cwd))));
  expect(titles).toEqual([folder, folder, "till", expect.stringMatching(/^git\.example/)]);

  const fix = await box.recordWithFix(repo, missingModule("zod"), "Install it");
  await box.json(repo, ["approve", fix.id, "--yes"]);
  const { entries } = await box.json(repo, ["audit", "--all-projects"]);
  expect(entries).toMatchObject([{ project: expect.stringMatching(/^root:/), project_title: folder }]);
  expect(await failuresIn(box, outside, "--project", folder)).toBe(1);

  const namesake = join(box.folder("elsewhere"), folder);
  renameSync(box.repo({ "other.txt": "" }, null), namesake);
  expect(await failuresIn(box, namesake)).toBe(0);
  const { error } = await box.json(outside, ["stats", "--project", folder], { exit: 5 });
  expect(error.message).toContain(entries[0].project);
});

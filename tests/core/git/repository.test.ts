import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { normaliseOrigin } from "../../../src/core/git/origin.ts";
import { currentBranch, findRepository } from "../../../src/core/git/repository.ts";
import { Sandbox } from "../../support/sandbox.ts";

const layouts = {
  "the main worktree": (_, repo) => repo,
  "a folder deep inside": (_, repo) => mkdirSync(join(repo, "a/b"), { recursive: true }),
  "the .git folder": (_, repo) => join(repo, ".git/refs"),
  "a linked worktree": (box, repo) => box.worktree(repo, "linked"),
  "a worktree inside the main one": (box, repo) => {
    box.git(repo, "worktree", "add", ".trees/inner");
    return join(repo, ".trees/inner");
  },
  "a symbolic link to a worktree": (box, repo) => {
    symlinkSync(box.worktree(repo, "linked"), join(box.root, "link"));
    return join(box.root, "link");
  },
  "a bare repository": (box, repo) => box.clone(repo, "--bare"),
  "a worktree of a bare repository": (box, repo) => box.worktree(box.clone(repo, "--bare"), "linked"),
  "a separate git directory": (box, repo) => box.clone(repo, "--separate-git-dir", join(box.root, "apart")),
  "a submodule": (box, repo) => {
    box.git(repo, "-c", "protocol.file.allow=always", "submodule", "add", box.repo(), "part");
    return join(repo, "part");
  },
  "a folder with an empty .git": (_, repo) => mkdirSync(join(repo, "stray/.git"), { recursive: true }),
};

test.each(Object.entries(layouts))("from %s, the common directory is the one git names", (_, lay) => {
  const box = new Sandbox({ firstStart: true });
  const cwd = lay(box, box.repo());
  const expected = box.git(cwd, "rev-parse", "--path-format=absolute", "--git-common-dir");
  expect(findRepository(cwd, box.env).commonDir).toBe(expected);
});

test("GIT_DIR and GIT_CEILING_DIRECTORIES count as they do for git", () => {
  const box = new Sandbox({ firstStart: true });
  const [repo, outside] = [box.repo({ "a/file": "" }), box.folder("outside")];
  expect(findRepository(outside, { GIT_CEILING_DIRECTORIES: box.root })).toBeUndefined();
  expect(findRepository(outside, { GIT_DIR: join(repo, ".git") }).commonDir).toBe(join(repo, ".git"));
  expect(findRepository(join(repo, "a"), { GIT_CEILING_DIRECTORIES: repo })).toBeUndefined();
});

test("the branch is the worktree's own, and null when detached", () => {
  const box = new Sandbox({ firstStart: true });
  const tree = box.worktree(box.repo(), "支付");
  expect(currentBranch(findRepository(tree, box.env))).toBe("支付");
  box.git(tree, "checkout", "--detach");
  expect(currentBranch(findRepository(tree, box.env))).toBeNull();
});

test.each([
  "https://git.example/team/shop.git",
  "https://ci:pass@word@git.example:8443/Team/Shop/",
  "git@git.example:team/shop.git",
  "git.example:/team/shop",
  "ssh://git@git.example:2222/team/shop.git\n",
  "git+https://git.example/team/shop.git?token=1",
])("%j names git.example/team/shop", (address) => {
  expect(normaliseOrigin(address)).toBe("git.example/team/shop");
});

test.each(["/srv/shop.git", "../shop", "file:///srv/shop", "C:\\code\\shop", "C:/code/shop", "origin", ""])(
  "%j names no project",
  (address) => expect(normaliseOrigin(address)).toBeUndefined(),
);

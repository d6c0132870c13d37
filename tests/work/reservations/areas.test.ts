import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compileGlob, globsOverlap } from "../../../coord/reservations/overlap.ts";
import { areaOf } from "../../../src/work/reservations/areas.ts";
import { boardSandbox } from "../../support/sandbox.ts";

const overlap = (first, second) => globsOverlap(compileGlob(first), compileGlob(second));

const FILES = { "src/api/a.ts": "", "src/v1.2/b.ts": "", "app/[id]/page.tsx": "", Makefile: "" };

test("every spelling of a path is the same area", async () => {
  const { box, repo } = boardSandbox(FILES);
  const far = box.worktree(repo, "far");
  symlinkSync("src/api", join(repo, "link"));
  const workspace = await box.workspace(join(repo, "src"));
  const spellings = [
    "api/a.ts",
    "./api//a.ts",
    "../src/api/a.ts",
    "../link/a.ts",
    join(repo, "src/api/a.ts"),
    join(far, "src/api/a.ts"),
  ];
  expect(new Set(spellings.map((typed) => areaOf(workspace, typed).path))).toEqual(new Set(["src/api/a.ts"]));
});

test.each([
  [".", "anything/at/all.md", true],
  ["src", "**/*.md", true],
  ["src/v1.2", "src/v1.2/new.ts", true],
  ["planned", "planned/new.ts", true],
  ["src/{api,ui}/**", "src/ui/new.ts", true],
  ["src/*/", "src/api/deep/new.ts", true],
  ["app/[id]/**", "app/[id]/page.tsx", true],
  ["app/[slug]/**", "app/[slug]/page.tsx", true],
  ["caf\u00e9.md", "cafe\u0301.md", true],
  ["packages/*/src", "packages/a/src/x.ts", true],
  ["src/**.ts", "src/api/a.ts", true],
  ["src\\api", "src/api/a.ts", true],
  ["Dockerfile", "**/*.md", false],
  ["app/[slug]/page.tsx", "app/[lang]/page.tsx", false],
  ["notes.md", "**/*.ts", false],
  ["Makefile", "**/*.ts", false],
  ["src/api", "src/api-docs.md", false],
  ["app/[id]", "app/i/page.tsx", false],
  ["*.{js,ts}", "src/api/a.ts", false],
])("%s and %s overlap: %s", async (first, second, expected) => {
  const { box, repo } = boardSandbox(FILES);
  const workspace = await box.workspace(repo);
  const [ours, theirs] = [first, second].map((typed) => areaOf(workspace, typed).globs);
  expect(ours.some((one) => theirs.some((other) => overlap(one, other)))).toBe(expected);
});

test("braces that would multiply without end are refused", async () => {
  const { box, repo } = boardSandbox();
  const workspace = await box.workspace(repo);
  expect(() => areaOf(workspace, "{a,b}".repeat(90))).toThrow(/alternatives/);
});

import { expect, test } from "vitest";
import { expectWorkingInstall, readmeLine, STORY, setUp } from "./readme.ts";

test("npm start needs no step before it", () => {
  const { clone, shell } = setUp();
  expect(shell(clone, readmeLine("npm start"))).toMatch(STORY);
  expect(shell(clone, "git status --porcelain")).toBe("");
});

test("a packed clone gives both programs, which run without the clone", () => {
  expectWorkingInstall("npm pack", "clone");
});

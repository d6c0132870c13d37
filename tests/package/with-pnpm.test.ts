import { expect, test } from "vitest";
import { readmeLine, STORY, setUp } from "./readme.ts";

const PNPM = "npm install --global pnpm@10 && npm pack && export PNPM_HOME=~/prefix/bin";

test("pnpm builds the addon when it is allowed to", () => {
  const { clone, project, shell } = setUp();
  shell(clone, `${PNPM} && ${readmeLine("pnpm add")}`);
  expect(shell(project, "waysign demo")).toMatch(STORY);
});

test("where pnpm has skipped the addon's script, the remedy that waysign names works", () => {
  const { clone, project, shell } = setUp();
  shell(clone, `${PNPM} && pnpm add --global "$PWD"/waysign-*.tgz`);
  const { error } = JSON.parse(shell(project, "waysign status --json || true"));
  const [, command, folder] = /`(.+)` in (.+)$/.exec(error.next);
  shell(folder, command);
  expect(shell(project, "waysign task add Works")).toContain("T-001");
});

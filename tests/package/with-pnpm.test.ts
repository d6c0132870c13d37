import { expect, test } from "vitest";
import { needsBuiltAddon, readmeLine, STORY, setUp } from "./readme.ts";

const PNPM = "npm install --global pnpm@10 && npm pack && export PNPM_HOME=~/prefix/bin";

test("pnpm installs it, and needs a flag only on an older Node", () => {
  const { clone, project, shell } = setUp();
  const flag = needsBuiltAddon ? "--allow-build=better-sqlite3" : "";
  shell(clone, `${PNPM} && ${readmeLine("pnpm add")} ${flag}`);
  expect(shell(project, "waysign demo")).toMatch(STORY);
});

test.runIf(needsBuiltAddon)("after a skipped script, the remedy that waysign names works", () => {
  const { clone, project, shell } = setUp();
  shell(clone, `${PNPM} && pnpm add --global "$PWD"/waysign-*.tgz`);
  const { error } = JSON.parse(shell(project, "waysign status --json || true"));
  const [, command, folder] = /`(.+)` in (.+)$/.exec(error.next);
  shell(folder, command);
  expect(shell(project, "waysign task add Works")).toContain("T-001");
});

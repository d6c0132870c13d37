// A plugin for DeepSeek Harness that stands in for its web page, since a headless run has nobody to ask. The
// person answers a question or allows a call by creating the file `answer` in the worktree.
import { existsSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export const inject = ["userQuestions"];

export function apply(harness) {
  harness.userQuestions.registerProvider({
    ask: ({ questions }) => answer({ answers: questions.map(({ id }) => ({ id, selected: ["Euro"] })) }),
  });
  harness.on("approval/request", () => answer("allowed-once"));
}

async function answer(value) {
  while (!existsSync("answer")) await sleep(100);
  rmSync("answer");
  return value;
}

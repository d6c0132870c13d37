import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOOK_PATH } from "../../../src/core/package.ts";
import { desktop, writeProgram } from "../../support/desktop.ts";
import { boardSandbox } from "../../support/sandbox.ts";

const GREETED = { code: 0, stdout: expect.stringContaining("claude-shop"), stderr: "" };

function startSession(box, cwd, program, env = {}) {
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: crypto.randomUUID(), cwd });
  return box.spawn(cwd, [...program, "claude"], { input, env }).ended;
}

/** Puts a `node` that only fails first on PATH. */
function withBrokenNode(box) {
  const folder = box.folder("other node");
  writeProgram(folder, "node", "#!/bin/sh\nexit 1\n");
  return { PATH: `${folder}:${box.env.PATH}` };
}

test("the program runs by itself", async () => {
  const { box, repo } = boardSandbox();
  expect(await startSession(box, repo, [HOOK_PATH])).toMatchObject(GREETED);
});

test("the launcher has it use the Node of the install, whichever is on PATH", async () => {
  const { box, repo, init } = desktop();
  await init("--host", "claude");
  const launcher = join(box.env.WAYSIGN_HOME, "bin/waysign-hook");
  expect(await startSession(box, repo, [launcher], withBrokenNode(box))).toMatchObject(GREETED);
});

test.each([[["sh"]], [["bash"]], [["zsh", "--emulate", "sh"]]])(
  "a launcher of 0.1.0, which sources the program, starts it under %j",
  async (shell) => {
    const { box, repo } = boardSandbox();
    const launcher = join(box.root, "launcher");
    const variables = `waysign_node='${process.execPath}'\nwaysign_script='${HOOK_PATH}'`;
    writeFileSync(launcher, `${variables}\n. "$waysign_script"\nexit 127\n`);
    expect(await startSession(box, repo, [...shell, launcher], withBrokenNode(box))).toMatchObject(GREETED);
  },
);

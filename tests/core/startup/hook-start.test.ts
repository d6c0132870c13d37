// The lines of shell with which the hook's program begins.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOOK_PATH } from "../../../src/core/package.ts";
import { bytecodeInodes, dropBytecode } from "../../support/bytecode.ts";
import { desktop, writeProgram } from "../../support/desktop.ts";
import { boardSandbox } from "../../support/sandbox.ts";

const NODE = `"${process.execPath}"`;
const GREETED = { code: 0, stdout: expect.stringContaining("claude-shop") };

function startSession(box, cwd, program, env = {}) {
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: crypto.randomUUID(), cwd });
  return box.spawn(cwd, [...program, "claude"], { input, env }).ended;
}

/** Puts a `node` of these lines first on PATH. */
function withNode(box, lines) {
  const folder = box.folder("other node");
  writeProgram(folder, "node", `#!/bin/sh\n${lines}\n`);
  return { PATH: `${folder}:${box.env.PATH}` };
}

test.each([[[]], [["bash"]], [["zsh", "--emulate", "sh"]]])("it runs Node once, under %j", async (shell) => {
  const { box, repo } = boardSandbox();
  const log = join(box.root, "starts");
  const env = withNode(box, `echo "$1" >>"${log}"; exec ${NODE} "$@"`);
  expect(await startSession(box, repo, [...shell, HOOK_PATH], env)).toMatchObject({ ...GREETED, stderr: "" });
  expect(readFileSync(log, "utf8")).toBe("--no-rehash-snapshot\n");
});

test("a Node that has dropped one of the flags is started again without them, and gets the payload", async () => {
  const { box, repo } = boardSandbox();
  const env = withNode(box, `case $1 in --*) set -- --no-longer-a-flag "$@" ;; esac; exec ${NODE} "$@"`);
  expect(await startSession(box, repo, [HOOK_PATH], env)).toMatchObject({
    ...GREETED,
    stderr: expect.stringContaining("bad option"),
  });
});

test("a Node that fails otherwise is not started again, and its exit code is passed on", async () => {
  const { box, repo } = boardSandbox();
  const env = withNode(box, "echo started; exit 127");
  expect(await startSession(box, repo, [HOOK_PATH], env)).toMatchObject({ code: 127, stdout: "started\n" });
});

test("the launcher has it use the Node of the install, whichever is on PATH", async () => {
  const { box, repo, init } = desktop();
  await init("--host", "claude");
  const launcher = join(box.env.WAYSIGN_HOME, "bin/waysign-hook");
  expect(await startSession(box, repo, [launcher], withNode(box, "exit 1"))).toMatchObject(GREETED);
});

test("the same bytecode serves with the flags and without", async () => {
  const { box, repo } = boardSandbox();
  dropBytecode(box.env.WAYSIGN_HOME);
  const inodes = () => bytecodeInodes(box.env.WAYSIGN_HOME);
  await startSession(box, repo, [HOOK_PATH]);
  const made = inodes();
  expect(await startSession(box, repo, [process.execPath, HOOK_PATH])).toMatchObject(GREETED);
  expect([made.length > 1, inodes()]).toEqual([true, made]);
});

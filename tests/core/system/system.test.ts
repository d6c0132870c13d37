import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { waysignFolders } from "../../../src/core/files/paths.ts";
import { identityOf, isRunning } from "../../../src/core/system/machine.ts";
import { ancestryOf, processTable, psTable } from "../../../src/core/system/processes.ts";
import { findOnPath } from "../../../src/core/system/program.ts";
import { machineOf } from "../../../src/core/workspace/machine.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

test("ps, which is all that macOS has, finds the same ancestors", () => {
  const pids = (table) => ancestryOf(process.ppid, table).map(({ pid }) => pid);
  expect(pids(psTable)).toEqual(pids(processTable));
  expect(pids(psTable)[0]).toBe(process.ppid);
  expect(psTable(process.pid).started).toBe(psTable(process.pid).started);
});

test("a process is known by its pid and its start", async () => {
  const child = spawn("sleep", ["60"]);
  const identity = identityOf(processTable(child.pid));
  expect(isRunning(identity)).toBe(true);
  expect(isRunning({ ...identity, started: "another time" })).toBe(false);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(isRunning(identity)).toBe(false);
});

test.runIf(process.platform === "linux")(
  "a process of this computer's last boot has died, and another computer's may live",
  () => {
    const own = identityOf(processTable(process.pid));
    const others = [own.computer, "another"].map((computer) => ({ ...own, scope: "another boot", computer }));
    expect([own, ...others].map(machineOf("").hasDied)).toEqual([false, true, false]);
  },
);

test("folders follow the platform, unless WAYSIGN_HOME names one for all", () => {
  const env = { HOME: "/nowhere/dev", XDG_DATA_HOME: "/nowhere/data", XDG_STATE_HOME: "relative" };
  expect(waysignFolders(env, "/", "linux")).toEqual({
    config: "/nowhere/dev/.config/waysign",
    data: "/nowhere/data/waysign",
    state: "/nowhere/dev/.local/state/waysign",
  });
  expect(waysignFolders(env, "/", "darwin").data).toBe("/nowhere/dev/Library/Application Support/waysign");
  expect(waysignFolders({ ...env, WAYSIGN_HOME: "~/ws" }, "/").state).toBe("/nowhere/dev/ws");
  expect(waysignFolders({ ...env, WAYSIGN_HOME: "ws" }, "/nowhere/shop").config).toBe("/nowhere/shop/ws");
});

test("on Windows the folders are under LOCALAPPDATA, and a program is found by its ending", () => {
  expect(waysignFolders({ LOCALAPPDATA: "/nowhere/local" }, "/", "win32").state).toBe(
    "/nowhere/local/waysign",
  );
  expect(waysignFolders({ USERPROFILE: "/nowhere/dev" }, "/", "win32").data).toBe(
    "/nowhere/dev/AppData/Local/waysign",
  );
  const PATH = scratchFolder();
  writeFiles(PATH, { "tool.CMD": "" });
  expect(findOnPath("tool", { PATH, PATHEXT: ".EXE;.CMD" })).toBe(join(PATH, "tool.CMD"));
  expect(findOnPath("tool", { PATH })).toBeUndefined();
});

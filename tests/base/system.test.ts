import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { waysignFolders } from "../../src/base/paths.ts";
import { identityOf, thisMachine } from "../../src/base/system/machine.ts";
import { ancestors, processTable, psTable } from "../../src/base/system/processes.ts";

test("ps, which is all that macOS has, finds the same ancestors", () => {
  const pids = (table) => ancestors(table).map(({ pid }) => pid);
  expect(pids(psTable())).toEqual(pids(processTable));
  expect(pids(psTable())[0]).toBe(process.ppid);
  expect(psTable()(process.pid).started).toBe(psTable()(process.pid).started);
});

test("a process is known by its pid and its start", async () => {
  const child = spawn("sleep", ["60"]);
  const identity = identityOf(processTable(child.pid));
  expect(thisMachine.isRunning(identity)).toBe(true);
  expect(thisMachine.isRunning({ ...identity, started: "another time" })).toBe(false);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(thisMachine.isRunning(identity)).toBe(false);
});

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

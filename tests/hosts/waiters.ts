import { execFileSync } from "node:child_process";
import { readlinkSync } from "node:fs";

/** The PIDs of the waiters that run in a folder. It needs /proc. */
export function waitersIn(folder) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
  const pids = rows
    .filter((row) => /waysign-hook\.cjs wait /.test(row))
    .map((row) => Number.parseInt(row, 10));
  return pids.filter((pid) => folderOf(pid) === folder);
}

function folderOf(pid) {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}

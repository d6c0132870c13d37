import { execFileSync } from "node:child_process";
import { readlinkSync } from "node:fs";

/** The PIDs of the processes that run in a folder, and whose command line matches. It needs /proc. */
export function processesIn(folder, pattern = /./) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
  const pids = rows.filter((row) => pattern.test(row)).map((row) => Number.parseInt(row, 10));
  return pids.filter((pid) => folderOf(pid) === folder);
}

export const waitersIn = (folder) => processesIn(folder, /waysign-hook\.cjs wait /);

function folderOf(pid) {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}

import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { runProgram } from "./program.ts";

export interface ProcessEntry {
  pid: number;
  parentPid: number;
  program: string;
  /** Opaque. With the pid it names one process for good. */
  started: string;
}

/** Finds a living process. A zombie counts as dead. */
export type ProcessTable = (pid: number) => ProcessEntry | undefined;

const ANCESTORS_MAX = 64;
const PS_WAIT_MS = 1000;
const PS_SNAPSHOT_FRESH_MS = 500;
/** pid, parent, state, the five words of the start time, program. */
const PS_LINE = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+((?:\S+\s+){4}\d{4})\s+(.*)$/;

/** Only a shortcut: it spares Linux the cost of starting `ps`. */
const procTable: ProcessTable = (pid) => {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The program's name may hold spaces and brackets.
    const nameEnd = stat.lastIndexOf(")");
    const fields = stat.slice(nameEnd + 2).split(" ");
    if (fields[0] === "Z") return undefined;
    const program = stat.slice(stat.indexOf("(") + 1, nameEnd);
    return { pid, parentPid: Number(fields[1]), program, started: fields[19] ?? "" };
  } catch {
    return undefined;
  }
};

/** One call of `ps` serves all the questions of a command. */
export function psTable(): ProcessTable {
  let snapshot = { atMs: 0, entries: new Map<number, ProcessEntry>() };
  return (pid) => {
    if (Date.now() - snapshot.atMs > PS_SNAPSHOT_FRESH_MS) snapshot = { entries: readPs(), atMs: Date.now() };
    return snapshot.entries.get(pid);
  };
}

function readPs(): Map<number, ProcessEntry> {
  const columns = ["pid=", "ppid=", "stat=", "lstart=", "comm="].flatMap((column) => ["-o", column]);
  const { stdout } = runProgram("ps", ["-A", ...columns], {
    env: { PATH: "/bin:/usr/bin", LC_ALL: "C", TZ: "UTC" },
    timeout: PS_WAIT_MS,
  });
  const entries = new Map<number, ProcessEntry>();
  for (const line of (stdout ?? "").split("\n")) {
    const [, pid, parentPid, state, started = "", path = ""] = PS_LINE.exec(line) ?? [];
    if (!state || state.startsWith("Z")) continue;
    entries.set(Number(pid), {
      pid: Number(pid),
      parentPid: Number(parentPid),
      program: basename(path),
      started,
    });
  }
  return entries;
}

export const processTable: ProcessTable = existsSync("/proc/self/stat") ? procTable : psTable();

/** This process's parent, its parent, and so on. */
export function ancestors(table: ProcessTable = processTable): ProcessEntry[] {
  const found: ProcessEntry[] = [];
  for (
    let entry = table(process.ppid);
    entry && found.length < ANCESTORS_MAX;
    entry = table(entry.parentPid)
  ) {
    found.push(entry);
    if (entry.parentPid === 0) break;
  }
  return found;
}

// Reads the process table: from /proc on Linux, and from `ps` elsewhere.
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { runProgram } from "./program.ts";

export interface ProcessEntry {
  pid: number;
  parentPid: number;
  program: string;
  /** When it started, in the system's own form. Pids are reused, but never with the same start. */
  started: string;
}

/** Finds a living process. A zombie counts as dead. */
export type ProcessTable = (pid: number) => ProcessEntry | undefined;

const ANCESTORS_MAX = 64;
const PS_WAIT_MS = 1000;
/**
 * The output of `ps` is cached, and read again after `freshMs`. A caller that must not start `ps` may use it
 * until `usableMs`.
 */
const PS_SNAPSHOT = { freshMs: 500, usableMs: 10_000 };
/** A line of `ps`: pid, parent, state, the five words of the start time, and the program. */
const PS_LINE = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+((?:\S+\s+){4}\d{4})\s+(.*)$/;

/** Reads /proc, which spares Linux the cost of starting `ps`. */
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

let snapshot = { atMs: 0, entries: new Map<number, ProcessEntry>() };

/** Reads `ps` once for all the questions of one command. */
export const psTable: ProcessTable = (pid) => {
  if (Date.now() - snapshot.atMs > PS_SNAPSHOT.freshMs) snapshot = { entries: readPs(), atMs: Date.now() };
  return snapshot.entries.get(pid);
};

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

const hasProc = existsSync("/proc/self/stat");

export const processTable: ProcessTable = hasProc ? procTable : psTable;

/** As `isSameProcess`, but without ever starting `ps`. Where it cannot tell, it answers true. */
export function seemsSameProcess(pid: number, started: string): boolean {
  if (hasProc) return isSameProcess(pid, started);
  const entry = Date.now() - snapshot.atMs < PS_SNAPSHOT.usableMs ? snapshot.entries.get(pid) : undefined;
  return entry === undefined || entry.started === started;
}

/** Whether the process that has this pid now is the one that was `started` then. */
export function isSameProcess(pid: number, started: string): boolean {
  const entry = processTable(pid);
  // A sandbox may hide the whole process table, our own process included. A missing entry then proves
  // nothing.
  return entry ? entry.started === started : processTable(process.pid) === undefined;
}

let ownAncestors: ProcessEntry[] | undefined;

/** This process's parent, its parent, and so on. Only the first call may start `ps`. */
export function ancestors(): readonly ProcessEntry[] {
  ownAncestors ??= ancestryOf(process.ppid, processTable);
  return ownAncestors;
}

/** A process and its ancestors. */
export function ancestryOf(pid: number, table: ProcessTable): ProcessEntry[] {
  const found: ProcessEntry[] = [];
  for (let entry = table(pid); entry && found.length < ANCESTORS_MAX; entry = table(entry.parentPid)) {
    found.push(entry);
    if (entry.parentPid === 0) break;
  }
  return found;
}

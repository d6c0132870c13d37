// The real clock and machine that the board is handed.
import { existsSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Clock, Machine, ProcessIdentity } from "../../../coord/surroundings.ts";
import { errorCode } from "../files.ts";
import { type ProcessEntry, processTable } from "./processes.ts";
import { runProgram } from "./program.ts";

const WAKE_TIME_FRESH_MS = 5000;

function attempt(read: () => string): string | null {
  try {
    return read().trim();
  } catch {
    return null;
  }
}

const boot = attempt(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8"));
// Where there are no namespaces, a process's start time is a date, and needs no boot beside it.
const scope = `${boot ?? process.platform} ${attempt(() => readlinkSync("/proc/self/ns/pid")) ?? ""}`.trim();

let lastWake: { askedAtMs: number; atMs: number | undefined } | undefined;

/** On macOS Node's monotonic clock runs on during sleep, but the kernel tells when it woke. */
function wokeAtMs(): number | undefined {
  if (process.platform !== "darwin") return undefined;
  if (!lastWake || Date.now() - lastWake.askedAtMs > WAKE_TIME_FRESH_MS) {
    const seconds = /\bsec = (\d+)/.exec(
      runProgram("/usr/sbin/sysctl", ["-n", "kern.waketime"]).stdout ?? "",
    )?.[1];
    lastWake = { askedAtMs: Date.now(), atMs: seconds ? Number(seconds) * 1000 : undefined };
  }
  return lastWake.atMs;
}

export const systemClock: Clock = {
  now: () => ({ wallMs: Date.now(), awakeMs: Number(process.hrtime.bigint() / 1_000_000n), boot }),
  wokeAtMs,
};

export function pidExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

function isRunning({ pid, started }: ProcessIdentity): boolean {
  if (!pidExists(pid)) return false;
  const entry = processTable(pid);
  // A sandbox may hide the process table. Then the pid is all that there is to go by.
  return entry ? entry.started === started : processTable(process.pid) === undefined;
}

/** Git writes a linked worktree's `.git` file when it makes the worktree. */
function worktreeStamp(path: string): string | null {
  if (!existsSync(path)) return null;
  const link = statSync(join(path, ".git"), { throwIfNoEntry: false });
  return link?.isFile() ? String(link.mtimeMs) : "main";
}

export const thisMachine: Machine = { scope: () => scope, isRunning, worktreeStamp };

export function identityOf({ pid, started }: ProcessEntry): ProcessIdentity {
  return { pid, started, scope };
}

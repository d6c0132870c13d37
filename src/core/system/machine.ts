// The real clock and processes, which the board is given so that tests can simulate them.

import { readFileSync, readlinkSync } from "node:fs";
import type { Clock, ProcessIdentity } from "../../../coord/runtime.ts";
import { errorCode } from "../files/files.ts";
import { isSameProcess, type ProcessEntry, processTable, seemsSameProcess } from "./processes.ts";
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
// A pid is only valid within one scope: one boot of one machine, and one pid namespace. Systems without /proc
// give a process's start as a date, which tells boots apart by itself.
const scope = `${boot ?? process.platform} ${attempt(() => readlinkSync("/proc/self/ns/pid")) ?? ""}`.trim();

let lastWake: { askedAtMs: number; atMs: number | undefined } | undefined;

/**
 * When a Mac last woke from sleep. Node's monotonic clock runs on during sleep there, so every agent would
 * look stale without this.
 */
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

/** For measuring spans. It avoids `performance.now()`, whose first use makes Node load a dozen modules. */
export const uptimeMs = (): number => process.uptime() * 1000;

export function pidExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** Whether a process of this scope is still running. It may start `ps`. */
export function isRunning({ pid, started }: ProcessIdentity): boolean {
  return pidExists(pid) && isSameProcess(pid, started);
}

/**
 * Whether a process is known to be dead. One in another scope is only if this computer has rebooted since.
 * The board asks under its write lock, so this starts no program.
 */
export function hasDied(other: ProcessIdentity): boolean {
  if (other.scope === scope) return !pidExists(other.pid) || !seemsSameProcess(other.pid, other.started);
  const isOfOtherBoot = boot !== null && !other.scope.startsWith(boot);
  return isOfOtherBoot && other.computer !== undefined && other.computer === computerName();
}

const computerName = (): string | undefined =>
  attempt(() => readFileSync("/proc/sys/kernel/hostname", "utf8")) ?? undefined;

export const thisScope = (): string => scope;

export function identityOf({ pid, started }: ProcessEntry): ProcessIdentity {
  return { pid, started, scope, computer: computerName() };
}

export function ownIdentity(): ProcessIdentity {
  const { pid, ppid: parentPid } = process;
  return identityOf(processTable(pid) ?? { pid, parentPid, program: "", started: "" });
}

// Runs the external programs that sources need (git, yt-dlp and tesseract), with bounds on time, output and
// disk use.

import { type ChildProcess, spawn } from "node:child_process";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { errorCode } from "../../../core/files/files.ts";
import type { Env } from "../../../core/files/paths.ts";
import { formatDuration } from "../../../core/time/duration.ts";
import { FOLDER_SIZE_POLL_MS, PROGRAM_OUTPUT_BYTES_MAX } from "./limits.ts";
import { tooLarge, UnreadableSource } from "./unreadable.ts";

export interface ProgramOptions {
  env: Env;
  deadlineMs: number;
  /** The advice that the user gets if the program fails. */
  next: string;
  cwd?: string;
  /** The program is killed once `cwd` holds more than this many bytes. */
  bytes?: number;
  input?: Uint8Array;
}

/** The program failed by itself: it was not killed for exceeding a bound. */
export class ProgramFailed extends UnreadableSource {}

/** Returns the program's stdout. Every kind of failure is thrown as an `UnreadableSource`. */
export async function runProgram(
  program: string,
  args: readonly string[],
  call: ProgramOptions,
): Promise<string> {
  const { env, cwd, bytes, deadlineMs, next } = call;
  // `detached` starts a new session and process group. The program then has no terminal on which to ask for a
  // password, and its child processes can be killed with it.
  const child = spawn(program, args, { env, cwd, detached: process.platform !== "win32" });
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[], bytes: 0 };
  let stopReason: UnreadableSource | undefined;

  function stop(reason: UnreadableSource): void {
    stopReason ??= reason;
    killProcessGroup(child);
  }
  function checkFolder(): void {
    if (cwd && bytes && bytesIn(cwd) > bytes) stop(tooLarge(bytes, `what ${program} fetches`));
  }
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (chunk: Buffer) => {
      output[stream].push(chunk);
      output.bytes += chunk.length;
      if (output.bytes > PROGRAM_OUTPUT_BYTES_MAX)
        stop(tooLarge(PROGRAM_OUTPUT_BYTES_MAX, `what ${program} prints`));
    });
  }
  child.on("error", (error) => stop(cannotStart(program, error)));
  child.stdin.on("error", () => {}).end(call.input);

  const late = new UnreadableSource(`${program} did not finish in ${formatDuration(deadlineMs)}`, next);
  const deadline = setTimeout(() => stop(late), deadlineMs);
  const poll = setInterval(checkFolder, FOLDER_SIZE_POLL_MS);
  const cancelExitHandler = onExit(() => killProcessGroup(child));
  const status = await new Promise((resolve) => child.on("close", resolve));
  clearTimeout(deadline);
  clearInterval(poll);
  cancelExitHandler();

  if (stopReason) throw stopReason;
  if (status === 0) return Buffer.concat(output.stdout).toString();
  throw new ProgramFailed(`${program} failed: ${errorLineIn(Buffer.concat(output.stderr).toString())}`, next);
}

function cannotStart(program: string, error: Error): UnreadableSource {
  const why = errorCode(error) === "ENOENT" ? "is not installed" : `cannot be started (${errorCode(error)})`;
  return new UnreadableSource(`${program} ${why}`, `Install ${program}, and put it on PATH.`);
}

function killProcessGroup(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
  } catch {
    // Windows has no process groups, so only the program itself is killed.
    child.kill("SIGKILL");
  }
  child.stdout?.destroy();
  child.stderr?.destroy();
}

function errorLineIn(stderr: string): string {
  const lines = stderr.trim().split("\n");
  const line = lines.find((one) => /^(fatal|error)\b/i.test(one)) ?? lines.at(-1);
  return line?.replace(/^(fatal|error): /i, "") || "it gave no reason";
}

function bytesIn(path: string): number {
  try {
    const stats = lstatSync(path);
    if (!stats.isDirectory()) return stats.size;
    return readdirSync(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0);
  } catch {
    // The running program has moved or deleted the file since its folder was listed.
    return 0;
  }
}

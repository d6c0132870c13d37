import { execFile } from "node:child_process";
import { messageOf, WaysignError } from "../errors.ts";
import type { Env } from "../files/paths.ts";
import { GIT_WAIT_MS } from "../limits.ts";
import { OUTPUT_BYTES_MAX, runProgram } from "../system/program.ts";

export interface GitResult {
  status: number;
  stdout: string;
  stderr: string;
}

/** git sets these for its own hooks. They would make git ignore the folder in which waysign runs it. */
const LOCATION_VARIABLE = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

export function withoutGitLocation(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION_VARIABLE.test(name)));
}

export interface GitOptions {
  cwd: string;
  env: Env;
  input?: string;
}

export function git(args: readonly string[], options: GitOptions): GitResult {
  const { status, stdout, stderr, error } = runProgram("git", args, options);
  if (error) throw cannotRun(options, error);
  return { status: status ?? 1, stdout, stderr };
}

export function gitAsync(
  args: readonly string[],
  options: GitOptions & { signal?: AbortSignal },
): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const limits = { maxBuffer: OUTPUT_BYTES_MAX, timeout: GIT_WAIT_MS };
    const child = execFile("git", args, { ...options, ...limits }, (error, stdout, stderr) => {
      const status = error ? error.code : 0;
      if (typeof status === "number") resolve({ status, stdout, stderr });
      else reject(cannotRun(options, error));
    });
    child.stdin?.on("error", () => {}).end(options.input);
  });
}

function cannotRun({ cwd }: GitOptions, cause: unknown): WaysignError {
  return new WaysignError("git_failed", {
    message: `Cannot run git in ${cwd}: ${messageOf(cause).trim()}.`,
    next: "Check that git is installed and on PATH.",
    cause,
  });
}

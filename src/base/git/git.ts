import { messageOf, WaysignError } from "../errors.ts";
import type { Env } from "../paths.ts";
import { runProgram } from "../system/program.ts";

export interface GitResult {
  status: number;
  stdout: string;
  stderr: string;
}

/** Inside a git hook these name the caller's repository, and would override the one that is meant. */
const LOCATION_VARIABLE = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

export function withoutGitLocation(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION_VARIABLE.test(name)));
}

export function git(args: readonly string[], options: { cwd: string; env: Env; input?: string }): GitResult {
  const { status, stdout, stderr, error } = runProgram("git", args, options);
  if (error) {
    throw new WaysignError("git_failed", {
      message: `Cannot run git in ${options.cwd}: ${messageOf(error)}.`,
      next: "Check that git is installed and on PATH.",
      cause: error,
    });
  }
  return { status: status ?? 1, stdout, stderr };
}

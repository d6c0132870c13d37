import type { SpawnSyncOptions, SpawnSyncReturns } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Env } from "../files/paths.ts";
import { underUsualFlags } from "../startup/v8-flags.ts";

export const OUTPUT_BYTES_MAX = 256 * 1024 * 1024;

/** Node's child_process is loaded on first use: most calls start no program, and it costs 2 ms. */
export function childProcess(): typeof import("node:child_process") {
  return underUsualFlags(() => process.getBuiltinModule("node:child_process"));
}

export function runProgram(
  program: string,
  args: readonly string[],
  options: SpawnSyncOptions = {},
): SpawnSyncReturns<string> {
  return childProcess().spawnSync(program, args, {
    maxBuffer: OUTPUT_BYTES_MAX,
    ...options,
    encoding: "utf8",
  });
}

/** Only Windows has PATHEXT, the endings that a program's name may leave out. */
export function findOnPath(program: string, { PATH = "", PATHEXT = "" }: Env): string | undefined {
  const names = [...new Set([program, ...PATHEXT.split(";").map((ending) => program + ending)])];
  const folders = PATH.split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}

export const isOnPath = (program: string, env: Env): boolean => findOnPath(program, env) !== undefined;

import { type SpawnSyncOptions, type SpawnSyncReturns, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Env } from "../files/paths.ts";

export const OUTPUT_BYTES_MAX = 256 * 1024 * 1024;

export function runProgram(
  program: string,
  args: readonly string[],
  options: SpawnSyncOptions = {},
): SpawnSyncReturns<string> {
  return spawnSync(program, args, {
    maxBuffer: OUTPUT_BYTES_MAX,
    ...options,
    encoding: "utf8",
  });
}

/** Finds a program on PATH. On Windows, PATHEXT lists the endings that its name may leave out. */
export function findOnPath(program: string, { PATH = "", PATHEXT = "" }: Env): string | undefined {
  const names = [...new Set([program, ...PATHEXT.split(";").map((ending) => program + ending)])];
  const folders = PATH.split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}

export const isOnPath = (program: string, env: Env): boolean => findOnPath(program, env) !== undefined;

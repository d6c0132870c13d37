import type { SpawnSyncOptions, SpawnSyncReturns } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Env } from "../paths.ts";

export const OUTPUT_BYTES_MAX = 256 * 1024 * 1024;

/** Node's child_process is loaded on first use: most calls start no program, and it costs 2 ms. */
export function childProcess(): typeof import("node:child_process") {
  return process.getBuiltinModule("node:child_process");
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

export function isOnPath(program: string, { PATH = "" }: Env): boolean {
  return PATH.split(delimiter).some((folder) => folder !== "" && existsSync(join(folder, program)));
}

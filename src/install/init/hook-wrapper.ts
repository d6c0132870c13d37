// Wraps a git hook that is not a shell script, and so cannot take waysign's line. The hook moves to a sibling
// folder, and a shell script in its place calls it. It keeps its name and folder depth, and gets links to the
// files that were beside it, because it may depend on any of those.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isEmptyFolder, writeInPlace } from "../../core/workspace/user-files.ts";
import { MODE } from "./managed-file.ts";

const SUFFIX = "-before-waysign";

export const SHEBANG = "#!/bin/sh\n";
export const WRAPPER = `${SHEBANG}exec "$(dirname "$0")${SUFFIX}/$(basename "$0")" "$@"\n`;

export const movedHookPath = (hook: string): string => join(dirname(hook) + SUFFIX, basename(hook));

export function wrapHook(hook: string, script: string): void {
  const [folder, kept] = [dirname(hook), dirname(movedHookPath(hook))];
  mkdirSync(kept);
  const neighbours = readdirSync(folder).filter(
    (name) => name !== basename(hook) && !name.endsWith(".sample"),
  );
  for (const name of neighbours) symlinkSync(join("..", basename(folder), name), join(kept, name));
  renameSync(hook, movedHookPath(hook));
  writeInPlace(hook, Buffer.from(script), MODE.program);
}

export function unwrapHook(hook: string): void {
  const kept = dirname(movedHookPath(hook));
  renameSync(movedHookPath(hook), hook);
  for (const path of readdirSync(kept).map((name) => join(kept, name))) {
    if (lstatSync(path).isSymbolicLink()) unlinkSync(path);
  }
  if (isEmptyFolder(kept)) rmdirSync(kept);
}

export function canWrap(hook: string): boolean {
  return !existsSync(dirname(movedHookPath(hook)));
}

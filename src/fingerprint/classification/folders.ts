import { resolve, sep } from "node:path";
import { FOLDER_CHARS_MAX, FOLDER_DEPTH_MAX } from "../limits.ts";
import type { ShellStep } from "./shell.ts";

const CHANGES_FOLDER = ["cd", "pushd"];
/** A flag that sets a program's working folder, as in `make -C web` or `npm --prefix=web`. */
const FOLDER_FLAG = /^(?:-C|--(?:prefix|cwd|dir|directory))(?:=(.+))?$/;

/** The working folder of each step, as far as `cd`, `pushd`, `popd` and flags in the command line tell. */
export function foldersOf(steps: readonly ShellStep[], cwd: string): string[] {
  const pushed: string[] = [];
  let folder = cwd;
  return steps.map(({ program, args }) => {
    if (program === "pushd") pushed.push(folder);
    if (program === "popd") folder = pushed.pop() ?? folder;
    if (CHANGES_FOLDER.includes(program))
      folder = folderAfterEntering(folder, args.find((arg) => !arg.startsWith("-")) ?? ".");
    const at = args.findIndex((arg) => FOLDER_FLAG.test(arg));
    return at < 0
      ? folder
      : folderAfterEntering(folder, FOLDER_FLAG.exec(args[at] ?? "")?.[1] ?? args[at + 1] ?? ".");
  });
}

/** A path that would grow beyond the limits is not followed. One that gets shorter always is. */
function folderAfterEntering(folder: string, path: string): string {
  const next = resolve(folder, path);
  const isBeyondReach = next.length > FOLDER_CHARS_MAX || next.split(sep).length > FOLDER_DEPTH_MAX;
  return isBeyondReach && next.length > folder.length ? folder : next;
}

/** The arguments without the first flag that sets the working folder, and without its value. */
export function withoutFolderFlag(args: readonly string[]): string[] {
  const at = args.findIndex((arg) => FOLDER_FLAG.test(arg));
  return at < 0 ? [...args] : args.toSpliced(at, args[at]?.includes("=") ? 1 : 2);
}

import { resolve, sep } from "node:path";
import { FOLDER_CHARS_MAX, FOLDER_DEPTH_MAX } from "../limits.ts";
import type { Step } from "./shell.ts";

const ENTERS = ["cd", "pushd"];
const FOLDER_FLAG = /^(?:-C|--(?:prefix|cwd|dir|directory))(?:=(.+))?$/;

/** The folder in which each step works, as far as the line itself says. */
export function foldersOf(steps: readonly Step[], cwd: string): string[] {
  const pushed: string[] = [];
  let folder = cwd;
  return steps.map(({ program, args }) => {
    if (program === "pushd") pushed.push(folder);
    if (program === "popd") folder = pushed.pop() ?? folder;
    if (ENTERS.includes(program)) folder = entered(folder, args.find((arg) => !arg.startsWith("-")) ?? ".");
    const at = args.findIndex((arg) => FOLDER_FLAG.test(arg));
    return at < 0 ? folder : entered(folder, FOLDER_FLAG.exec(args[at] ?? "")?.[1] ?? args[at + 1] ?? ".");
  });
}

function entered(folder: string, path: string): string {
  const next = resolve(folder, path);
  const isBeyondReach = next.length > FOLDER_CHARS_MAX || next.split(sep).length > FOLDER_DEPTH_MAX;
  return isBeyondReach && next.length > folder.length ? folder : next;
}

export function withoutFolderFlag(args: readonly string[]): string[] {
  const at = args.findIndex((arg) => FOLDER_FLAG.test(arg));
  return at < 0 ? [...args] : args.toSpliced(at, args[at]?.includes("=") ? 1 : 2);
}

import { resolve } from "node:path";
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
    if (ENTERS.includes(program)) folder = resolve(folder, args.find((arg) => !arg.startsWith("-")) ?? ".");
    const at = args.findIndex((arg) => FOLDER_FLAG.test(arg));
    return at < 0 ? folder : resolve(folder, FOLDER_FLAG.exec(args[at] ?? "")?.[1] ?? args[at + 1] ?? ".");
  });
}

export function withoutFolderFlag(args: readonly string[]): string[] {
  const at = args.findIndex((arg) => FOLDER_FLAG.test(arg));
  return at < 0 ? [...args] : args.toSpliced(at, args[at]?.includes("=") ? 1 : 2);
}

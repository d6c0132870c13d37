// Recognises files whose conflicts are not worth announcing: lock files and generated files, which are
// resolved by running a tool again, and files under a git filter such as LFS, which cannot be compared.

import { closeSync, lstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { GENERATED_PATH, LOCK_FILE } from "../../../core/git/derived-paths.ts";
import type { ScratchGit } from "../../../core/git/scratch.ts";
import { inWorktree } from "./edits.ts";
import type { ListedWorktree } from "./worktrees.ts";

export type DerivedKind = "lock_file" | "generated" | "filtered";
const GENERATED_HEADER =
  /@generated\b|\bgenerated\b.{0,120}\bdo not (edit|modify)\b|\b(file|code) (is|was|has been) (auto-?|automatically )?generated\b/is;
const HEADER_BYTES = 400;
const UNSPECIFIED = "unspecified";

export async function derivedFiles(
  git: ScratchGit,
  worktree: ListedWorktree,
  paths: readonly string[],
  uncommitted: ReadonlySet<string>,
): Promise<Map<string, DerivedKind | undefined>> {
  const input = paths.map((path) => `${path}\0`).join("");
  const query = ["check-attr", "-z", "--stdin", "linguist-generated", "filter"];
  const listing = await git.text(query, { ...inWorktree(worktree), input });
  const attributes = new Map(
    [...listing.matchAll(/([^\0]+\0[^\0]+)\0([^\0]+)\0/g)].map(([, key, value]) => [key, value]),
  );
  const attribute = (path: string, name: string): string => attributes.get(`${path}\0${name}`) ?? UNSPECIFIED;

  function kindOf(path: string): DerivedKind | undefined {
    if (LOCK_FILE.test(path)) return "lock_file";
    // The radar runs no filters, and without its filter a touched file cannot be told from a changed one.
    if (git.hasFilters && uncommitted.has(path) && attribute(path, "filter") !== UNSPECIFIED)
      return "filtered";
    const mark = attribute(path, "linguist-generated");
    const isGenerated =
      mark === UNSPECIFIED
        ? GENERATED_PATH.test(path) || GENERATED_HEADER.test(headerOf(join(worktree.path, path)))
        : mark === "set" || mark === "true";
    return isGenerated ? "generated" : undefined;
  }

  return new Map(paths.map((path) => [path, kindOf(path)]));
}

function headerOf(path: string): string {
  try {
    if (!lstatSync(path).isFile()) return "";
    const [descriptor, header] = [openSync(path, "r"), Buffer.alloc(HEADER_BYTES)];
    try {
      return header.toString("utf8", 0, readSync(descriptor, header));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return "";
  }
}

// Files whose conflicts are settled by running a tool again, and so are not worth an agent's attention.
import { closeSync, lstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { ScratchGit } from "../base/git/scratch.ts";
import { inWorktree } from "./edits.ts";
import type { Worktree } from "./worktrees.ts";

export type Derived = "lock_file" | "generated";

const LOCK_FILE =
  /(^|\/)(npm-shrinkwrap\.json|go(\.work)?\.sum|Package\.resolved)$|[.-]lock(b|file|\.json|\.ya?ml|\.hcl)?$/;
const GENERATED_PATH =
  /(^|\/)(dist|_*generated_*)\/|\.(min\.(js|css)|(js|css)\.map|snap|pb\.\w+|(g|gen|generated)\.\w+)$|_pb2(_grpc)?\.pyi?$/;
const GENERATED_HEADER =
  /@generated\b|\bgenerated\b.{0,120}\bdo not (edit|modify)\b|\bauto-?generated (file|code|by)\b/is;
const HEADER_BYTES = 400;

export async function derivedFiles(
  git: ScratchGit,
  worktree: Worktree,
  paths: readonly string[],
): Promise<Map<string, Derived>> {
  const input = paths.map((path) => `${path}\0`).join("");
  const listing = await git.text(["check-attr", "-z", "--stdin", "linguist-generated"], {
    ...inWorktree(worktree),
    input,
  });
  const marks = new Map(
    [...listing.matchAll(/([^\0]+)\0[^\0]+\0([^\0]+)\0/g)].map(([, path, value]) => [path, value]),
  );

  function isGenerated(path: string): boolean {
    const mark = marks.get(path) ?? "unspecified";
    if (mark !== "unspecified") return mark === "set" || mark === "true";
    return GENERATED_PATH.test(path) || GENERATED_HEADER.test(headerOf(join(worktree.path, path)));
  }

  return new Map(
    paths.flatMap((path): [string, Derived][] => {
      if (LOCK_FILE.test(path)) return [[path, "lock_file"]];
      return isGenerated(path) ? [[path, "generated"]] : [];
    }),
  );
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

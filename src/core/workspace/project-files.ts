// Reads and writes the files that waysign keeps in the caller's worktree: tasks, pitfalls, rules and
// playbooks.
import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { escapeGlob } from "../../../coord/reservations/overlap.ts";
import { messageOf, WaysignError } from "../errors.ts";
import { isDanglingLink, replaceFile } from "../files/files.ts";
import { pathWithin, realPath } from "../files/paths.ts";
import { gitIn, type Repository } from "../git/repository.ts";
import { PROJECT_FILE_BYTES_MAX } from "../limits.ts";
import { decode } from "../text/decode.ts";
import type { Workspace } from "./workspace.ts";

/** The real path of the folder that a setting names, which need not exist. */
export function projectFolder(
  workspace: Workspace,
  key: `${"tasks" | "pitfalls" | "playbooks"}.folder`,
): string {
  const setting = workspace.config.settings[key];
  requireWorktree(workspace);
  const folder = insideWorktree(workspace, setting);
  if (folder) return folder;
  throw new WaysignError("bad_config", {
    message: `The folder ${setting} is a link that leads out of the worktree.`,
    next: `Set \`${key}\` to a real folder in the repository.`,
  });
}

export function requireWorktree(workspace: Workspace): Repository {
  const repository = workspace.requireRepository();
  if (repository.worktree !== repository.gitDir) return repository;
  throw new WaysignError("no_repository", {
    message: "This is a bare repository, which has no place for files.",
    next: "Change to one of its worktrees.",
  });
}

/**
 * The real path of a file in the worktree. Undefined if a symbolic link leads out of it or into `.git`: links
 * come with a clone, and must not make waysign write elsewhere.
 */
export function insideWorktree(workspace: Workspace, relativePath: string): string | undefined {
  const { worktree, gitDir } = workspace.requireRepository();
  if (worktree === gitDir) return undefined;
  const path = realPath(join(worktree, relativePath));
  const inner = pathWithin(worktree, path);
  return inner && !/(^|\/)\.git(\/|$)/i.test(inner) && !hasDanglingLink(path) ? path : undefined;
}

/** A link to something missing cannot be resolved, but a write would still follow it wherever it leads. */
function hasDanglingLink(path: string): boolean {
  return !existsSync(path) && (isDanglingLink(path) || hasDanglingLink(dirname(path)));
}

/** A file's text. Undefined if it is missing, and "" for a link, a folder or a file that is too large. */
export function readProjectFile(path: string, bytesMax = PROJECT_FILE_BYTES_MAX): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && (stats.isFile() && stats.size <= bytesMax ? decode(readFileSync(path)) : "");
}

export function writeProjectFile(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, text, 0o666);
  } catch (cause) {
    throw new WaysignError("file_unwritable", {
      message: `Cannot write ${path}: ${messageOf(cause)}.`,
      next: "Nothing is lost. Check that folder's permissions and free space, then try again.",
      cause,
    });
  }
}

/** Appends a line to a file such as .gitattributes, unless it is there already. */
export function ensureLine(path: string, line: string): void {
  const lines = readProjectFile(path)?.trimEnd() ?? "";
  if (!lines.includes(line)) writeProjectFile(path, `${lines}\n${line}\n`.trimStart());
}

/** Has git keep the lines that two branches add at the same place in these files, without a conflict. */
export function ensureUnionMerge(folder: string, pattern: string): void {
  ensureLine(join(folder, ".gitattributes"), `${pattern} merge=union`);
}

/** Has git ignore a path through `.git/info/exclude`, which all worktrees share and nobody has to commit. */
export function ignoreInGit(repository: Repository, place: string): void {
  if (gitIn(repository, ["check-ignore", "--quiet", "--no-index", "--", place]).status === 0) return;
  const list = join(repository.commonDir, "info/exclude");
  try {
    mkdirSync(dirname(list), { recursive: true });
    appendFileSync(list, `\n# Made by waysign\n/${escapeGlob(place)}\n`);
  } catch (cause) {
    throw new WaysignError("file_unwritable", {
      message: `Cannot tell git to ignore ${place}: ${messageOf(cause)}.`,
      next: `Add /${place} to .gitignore, then try again.`,
      cause,
    });
  }
}

// Removes private documents from git's index (the staging area). A line in .gitignore is not enough, because
// it has no effect on a file that git already tracks.
import { existsSync, renameSync } from "node:fs";
import { join, posix } from "node:path";
import { WaysignError } from "../../../core/errors.ts";
import { cannotWrite } from "../../../core/files/files.ts";
import { git, withoutGitLocation } from "../../../core/git/git.ts";
import { findRepository } from "../../../core/git/repository.ts";
import { oneLine } from "../../../core/text/text.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { readDocumentFile, writeDocumentFile } from "../documents/files.ts";
import { ignoreInGit } from "../documents/git-ignore.ts";
import { DOCUMENT_FOLDERS } from "../folder.ts";
import type { Library } from "../library.ts";

export function keepOutOfGit(library: Library, privateEntries: readonly CatalogueEntry[]): void {
  if (!findRepository(library.folder, withoutGitLocation(library.workspace.caller.env))) return;
  const tracked = new Set(runGitForPaths(library, ["ls-files", "-z"]));
  const committed = privateEntries.filter(({ path }) => tracked.has(path));
  updateIndex(
    library,
    "--force-remove",
    committed.map(({ path }) => path),
  );
  for (const entry of committed) renameAsPrivate(library, entry);

  // The staged copy of a topic may still quote a private card, although the file no longer does. Find such
  // topics by their links to the card, and stage their current content, or their deletion.
  const quotations = privateEntries.map(({ id }) => ` "${id}")\n`).join("");
  const grep = [
    "grep",
    "--cached",
    "-zlF",
    "--no-color",
    "--no-full-name",
    "-f",
    "-",
    "--",
    DOCUMENT_FOLDERS.topic,
  ];
  updateIndex(library, "--remove", runGitForPaths(library, grep, quotations));
}

function updateIndex(library: Library, flag: string, paths: readonly string[]): void {
  if (paths.length > 0)
    runGitForPaths(library, ["update-index", flag, "-z", "--stdin"], `${paths.join("\0")}\0`);
}

/**
 * Runs git in the library's folder, and returns the NUL-separated paths that it prints. They are relative to
 * that folder, which need not be the root of its repository.
 */
function runGitForPaths({ folder, workspace }: Library, args: readonly string[], input?: string): string[] {
  const env = withoutGitLocation(workspace.caller.env);
  const { status, stdout, stderr } = git(args, { cwd: folder, env, input });
  // `git grep` exits with 1 when nothing matches, which is no error.
  if (status <= 1) return stdout.split("\0").filter(Boolean);
  throw new WaysignError("git_failed", {
    message: `Git failed in ${folder}: ${oneLine(stderr.split("\n")[0] ?? "")}`,
    next: "Mend that, and run `waysign library list` before you commit.",
  });
}

/**
 * Renames a document to `NAME.private.md`, a name that git has never tracked. Git silently overwrites and
 * deletes ignored files, so under its old name the document would be lost at the next `git pull --rebase`, or
 * checkout of an older commit.
 */
function renameAsPrivate({ folder }: Library, { path, id }: CatalogueEntry): void {
  const { dir, name, ext } = posix.parse(path);
  // A document that states no id or title takes them from its file name. Write them into the front matter
  // first, so that the rename does not change them.
  const document = readDocumentFile(folder, path);
  const isTitled = Boolean(document.title || document.field("title"));
  if (!document.field("id") || !isTitled) {
    document.setFields({ id, ...(!isTitled && { title: name }) });
    writeDocumentFile(folder, path, document);
  }
  let stem = `${dir}/${name}.private`;
  while (existsSync(join(folder, stem + ext))) stem += "_";
  ignoreInGit(folder, stem + ext);
  try {
    renameSync(join(folder, path), join(folder, stem + ext));
  } catch (cause) {
    throw cannotWrite(join(folder, path), cause);
  }
}

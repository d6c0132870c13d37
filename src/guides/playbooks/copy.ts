// A worktree's playbooks, from the board's compiled copy. They are compiled again when a file has changed.

import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import type { Board } from "../../../coord/board.ts";
import { ifWritable } from "../../../coord/fault.ts";
import { errorCode } from "../../core/files/files.ts";
import { derivedId } from "../../core/hash.ts";
import { readProjectFile } from "../../core/workspace/project-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { PLAYBOOKS } from "../../knowledge/limits.ts";
import { compilerId, stampAt } from "../compiled-files/stamps.ts";
import { playbookFolder } from "./folder.ts";
import type { FileText } from "./format/compile.ts";
import { NO_PLAYBOOKS, type Playbooks } from "./playbooks.ts";

interface Copy {
  stamp: string;
  hash: string;
  compiled: string;
}

export async function readPlaybooks(workspace: Workspace): Promise<Playbooks> {
  const folder = playbookFolder(workspace);
  if (!folder) return NO_PLAYBOOKS;
  const { board, caller, config, redact } = workspace;
  const [names, compiler] = [namesIn(folder, "", 1).sort(), compilerId(workspace)];
  const stamps = names.map((name) => stampAt(join(folder, name), compiler));
  const stamp = stamps.includes("") ? "" : derivedId(32, compiler, ...names, ...stamps);
  const known = board.get<Copy>(
    "SELECT stamp, hash, compiled FROM playbook_folders JOIN playbook_sets USING (hash) WHERE folder = ?",
    folder,
  );
  if (known && stamp && known.stamp === stamp) return JSON.parse(known.compiled);

  const shownAs = config.settings["playbooks.folder"];
  const texts = names.map((name, index) => textOf(join(folder, name), posix.join(shownAs, name), index));
  const content = JSON.stringify(texts);
  const hash = derivedId(32, compiler, content);
  let compiled = board.get<Copy>("SELECT compiled FROM playbook_sets WHERE hash = ?", hash)?.compiled;
  if (!compiled && caller.isHurried && content.length > PLAYBOOKS.hurriedBytes)
    return known ? JSON.parse(known.compiled) : NO_PLAYBOOKS;
  compiled ??= JSON.stringify((await import("./format/compile.ts")).compile(texts, redact));
  const copy = { stamp, hash, compiled };
  if (known?.hash !== hash || known.stamp !== stamp) ifWritable(() => store(board, folder, copy));
  return JSON.parse(compiled);
}

/** Links are passed over: they come with a clone, and may lead anywhere. */
function namesIn(folder: string, inner: string, depth: number): string[] {
  return entriesOf(join(folder, inner)).flatMap((entry) => {
    const name = posix.join(inner, entry.name);
    if (entry.isDirectory()) return depth < PLAYBOOKS.folderDepth ? namesIn(folder, name, depth + 1) : [];
    return entry.isFile() && /\.ya?ml$/i.test(name) ? name : [];
  });
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
  } catch {
    return [];
  }
}

function textOf(file: string, path: string, place: number): FileText {
  const unread = (why: string): FileText => ({ path, line: 1, message: `It is not read: ${why}.` });
  if (place >= PLAYBOOKS.files) return unread(`there are more than ${PLAYBOOKS.files} playbooks`);
  try {
    if (statSync(file).size > PLAYBOOKS.fileBytes)
      return unread(`it is over ${PLAYBOOKS.fileBytes / 2 ** 20} MiB`);
    return { path, text: (readProjectFile(file, PLAYBOOKS.fileBytes) ?? "").normalize("NFC") };
  } catch (error) {
    return unread(errorCode(error));
  }
}

function store(board: Board, folder: string, copy: Copy): void {
  const removed = board
    .all<{ folder: string }>("SELECT folder FROM playbook_folders")
    .filter((row) => !existsSync(row.folder));
  board.write(() => {
    board.run("INSERT OR IGNORE INTO playbook_sets VALUES (:hash, :compiled)", copy);
    board.run("INSERT OR REPLACE INTO playbook_folders VALUES (:folder, :stamp, :hash)", { ...copy, folder });
    for (const row of removed) board.run("DELETE FROM playbook_folders WHERE folder = ?", row.folder);
    board.run("DELETE FROM playbook_sets WHERE hash NOT IN (SELECT hash FROM playbook_folders)");
  });
}

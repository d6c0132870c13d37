// Reads a worktree's playbooks through their cache on the board. Playbook files refer to each other, so the
// whole folder is one cache entry, and is compiled again when any file in it changes.
import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { errorCode } from "../../core/files/files.ts";
import { readProjectFile } from "../../core/workspace/project-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { PLAYBOOKS } from "../../knowledge/limits.ts";
import { listFiles } from "../compiled-files/list-files.ts";
import { type CacheEntry, refreshEntry } from "../compiled-files/refresh.ts";
import { type CacheTables, saveEntries } from "../compiled-files/save.ts";
import { compilerId, stampOfFiles } from "../compiled-files/stamps.ts";
import { playbookFolder } from "./folder.ts";
import type { PlaybookText } from "./format/compile.ts";
import { NO_PLAYBOOKS, type Playbooks } from "./playbooks.ts";

interface PlaybookSetRow {
  /** `Playbooks`, as JSON. */
  compiled: string;
}

const TABLES: CacheTables = {
  sources: { name: "playbook_folders", values: ":folder, :stamp, :hash" },
  contents: { name: "playbook_sets", values: ":hash, :compiled" },
};

export async function readPlaybooks(workspace: Workspace): Promise<Playbooks> {
  const folder = playbookFolder(workspace);
  if (!folder) return NO_PLAYBOOKS;
  const { board, caller, config, redact } = workspace;
  const compiler = compilerId(workspace);
  const shownAs = config.settings["playbooks.folder"];
  const names = listFiles(folder, {
    depth: PLAYBOOKS.folderDepth,
    includes: (name) => /\.ya?ml$/i.test(name),
  });
  const cached = board.get<CacheEntry<PlaybookSetRow>>(
    "SELECT stamp, hash, compiled FROM playbook_folders JOIN playbook_sets USING (hash) WHERE folder = ?",
    folder,
  );
  const refreshed = await refreshEntry<PlaybookSetRow>({
    compiler,
    cached,
    stamp: stampOfFiles(folder, names, compiler),
    read: () =>
      JSON.stringify(
        names.map((name, index) => readText(join(folder, name), posix.join(shownAs, name), index)),
      ),
    findByHash: (hash) => board.get("SELECT compiled FROM playbook_sets WHERE hash = ?", hash),
    async compile(texts) {
      // A hook leaves large playbooks for the daemon to compile, and answers from the outdated entry.
      if (caller.hasDeadline && texts.length > PLAYBOOKS.hookCompileBytes) return undefined;
      const { compile } = await import("./format/compile.ts");
      return { compiled: JSON.stringify(compile(JSON.parse(texts), redact)) };
    },
  });
  if (refreshed?.needsSaving) saveEntries(board, TABLES, folder, [refreshed.entry]);
  const entry = refreshed?.entry ?? cached;
  return entry ? JSON.parse(entry.compiled) : NO_PLAYBOOKS;
}

/** `path` is the file's path as it is shown, and `index` is its position among the folder's files. */
function readText(file: string, path: string, index: number): PlaybookText {
  const unread = (why: string): PlaybookText => ({ path, line: 1, message: `It is not read: ${why}.` });
  if (index >= PLAYBOOKS.files) return unread(`there are more than ${PLAYBOOKS.files} playbooks`);
  try {
    if (statSync(file).size > PLAYBOOKS.fileBytes)
      return unread(`it is over ${PLAYBOOKS.fileBytes / 2 ** 20} MiB`);
    return { path, text: (readProjectFile(file, PLAYBOOKS.fileBytes) ?? "").normalize("NFC") };
  } catch (error) {
    return unread(errorCode(error));
  }
}

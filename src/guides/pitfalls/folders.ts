// Locates the two folders (tiers) of pitfalls: the project's, in the worktree, and the user's personal one.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import { pathWithin, realPath, userPath } from "../../core/files/paths.ts";
import { insideWorktree, projectFolder } from "../../core/workspace/project-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { listFiles } from "../compiled-files/list-files.ts";
import { PITFALLS } from "./limits.ts";
import type { PitfallTier } from "./pitfall.ts";

export interface PitfallFolder {
  tier: PitfallTier;
  path: string;
  /** The folder as it appears in output: relative to the worktree for the project's, otherwise absolute. */
  shownAs: string;
}

export const INDEX_NAME = "INDEX.md";

const NOT_A_PITFALL = /^(index|readme|_?template)\.md$/i;

export function pitfallFolderOf(workspace: Workspace, tier: PitfallTier): PitfallFolder {
  if (tier === "project") {
    const path = projectFolder(workspace, "pitfalls.folder");
    return { tier, path, shownAs: pathWithin(workspace.requireRepository().worktree, path) ?? path };
  }
  const path = realPath(personalFolder(workspace));
  return { tier, path, shownAs: path };
}

function personalFolder({ config, caller, folders }: Workspace): string {
  const setting = config.settings["pitfalls.personal_folder"];
  return setting ? userPath(setting, caller.env, caller.cwd) : join(folders.data, "pitfalls");
}

/**
 * A quick test for hooks. Most projects have neither folder, and `foldersOf` takes longer to find that out,
 * because it resolves the real path of each.
 */
export function hasPitfallFolder(workspace: Workspace): boolean {
  const { repository, config } = workspace;
  const own = repository && join(repository.worktree, config.settings["pitfalls.folder"]);
  return (own && existsSync(own)) || existsSync(personalFolder(workspace));
}

/**
 * The folders to read, the project's first. A caller over HTTP gets none, because the files here belong to
 * whoever runs the service.
 */
export function pitfallFolders(workspace: Workspace): PitfallFolder[] {
  if (workspace.caller.isRemote) return [];
  const hasOwn =
    workspace.repository && insideWorktree(workspace, workspace.config.settings["pitfalls.folder"]);
  const [personal, own] = [
    pitfallFolderOf(workspace, "personal"),
    hasOwn && pitfallFolderOf(workspace, "project"),
  ];
  return own && own.path !== personal.path ? [own, personal] : [personal];
}

export const shownPath = ({ shownAs }: PitfallFolder, name: string): string => posix.join(shownAs, name);

/** The folder's pitfall files, as relative paths. */
export function listPitfallFiles(
  folder: PitfallFolder,
  warn: (message: string) => void,
  beforeListing?: (subfolder: string) => void,
): string[] {
  const names = listFiles(folder.path, {
    depth: PITFALLS.folderDepth,
    includes: (name) => /\.md$/i.test(name) && !NOT_A_PITFALL.test(name),
    beforeListing,
    onError(subfolder, error) {
      if (errorCode(error) !== "ENOENT")
        warn(`${shownPath(folder, subfolder)} cannot be read: ${messageOf(error)}.`);
    },
  });
  if (names.length > PITFALLS.files)
    warn(`Only the first ${PITFALLS.files} pitfalls in ${folder.shownAs} are read.`);
  return names.slice(0, PITFALLS.files);
}

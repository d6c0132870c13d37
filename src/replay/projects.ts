// Which project a session belongs to. Its folder is often gone by now, and when in doubt it is a project of its own.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import type { SessionFacts } from "../../hooks/transcript.ts";
import { normaliseOrigin } from "../base/git/origin.ts";
import { findRepository, type Repository } from "../base/git/repository.ts";
import { pathWithin, realPath } from "../base/paths.ts";
import { askOrigin } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Whereabouts {
  project: string;
  /** The top of its worktree, and the folder that it started in. */
  worktree: string;
  folder: string;
}

/** Hosts keep the worktrees that they make inside the repository. */
const MADE_WORKTREE = /^.*\/\.?worktrees\/[^/]+/;
const UNKNOWN_FOLDER = "/unknown/folder";

const hashOf = (folder: string): string => createHash("sha256").update(folder).digest("hex");

export class Projects {
  /** The caller's. */
  readonly own: string | undefined;
  readonly #known: readonly string[];
  readonly #also: readonly string[];
  readonly #workspace: Workspace;
  readonly #keys = new Map<string, string>();

  /** Sessions in the folders of `also`, or below them, count as the caller's project. */
  constructor(workspace: Workspace, also: readonly string[]) {
    const { repository } = workspace;
    this.#workspace = workspace;
    this.#also = also;
    this.#known = [...also, ...(repository ? [repository.worktree] : [])];
    this.own = repository && this.#keyOf(repository);
  }

  /** `path` is the transcript's, for a session that says nothing of itself. */
  of({ folder: named, folderHash, origin }: SessionFacts, path: string): Whereabouts {
    const folder = named ?? this.#known.find((known) => hashOf(known) === folderHash);
    if (!folder) return { project: folderHash ?? path, worktree: UNKNOWN_FOLDER, folder: UNKNOWN_FOLDER };
    const isThere = existsSync(folder);
    const made = MADE_WORKTREE.exec(folder)?.[0];
    const repository = isThere || made ? findRepository(folder, this.#workspace.caller.env) : undefined;
    const isOurs = this.#also.some((one) => pathWithin(one, realPath(folder)) !== undefined);
    const project =
      (isOurs && this.own) || (repository && this.#keyOf(repository)) || (origin && normaliseOrigin(origin));
    const isReal = realPath(folder) === folder;
    return {
      project: project || hashOf(folder),
      worktree: (isThere ? isReal && repository?.worktree : made) || folder,
      folder,
    };
  }

  #keyOf(repository: Repository): string {
    const key = this.#keys.get(repository.commonDir) ?? askOrigin(repository) ?? repository.commonDir;
    this.#keys.set(repository.commonDir, key);
    return key;
  }
}

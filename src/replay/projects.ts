// Which project a session belongs to. Its folder is often gone by now, and when in doubt it is a project of its own.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { Recent } from "../../hooks/shared/rows.ts";
import type { SessionFacts } from "../../hooks/transcript.ts";
import { normaliseOrigin } from "../base/git/origin.ts";
import { findRepository, type Repository } from "../base/git/repository.ts";
import { pathWithin, realPath } from "../base/paths.ts";
import { askOrigin } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Whereabouts {
  project: string;
  worktree: string;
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
  readonly #found = new Recent<Whereabouts & { isRepository: boolean }>();
  readonly #keys = new Map<string, string>();

  /** Sessions in the folders of `also`, or below them, count as the caller's project. */
  constructor(workspace: Workspace, also: readonly string[]) {
    const { repository } = workspace;
    this.#workspace = workspace;
    this.#also = also;
    this.#known = [...also, ...(repository ? [repository.worktree] : [])];
    this.own = repository && this.#keyOf(repository);
  }

  /** Of one deed, which may be outside the repository that its session began in. `path` is the transcript's. */
  of(
    { folder: named, folderHash, origin }: SessionFacts,
    path: string,
    deedsFolder = ".",
  ): Whereabouts & { cwd: string } {
    const folder = named ?? this.#known.find((known) => hashOf(known) === folderHash);
    const cwd = resolve(folder ?? UNKNOWN_FOLDER, deedsFolder);
    if (!folder) return { project: folderHash ?? path, worktree: UNKNOWN_FOLDER, cwd };
    const [start, here] = [this.#at(folder, origin), this.#at(cwd, cwd === folder ? origin : undefined)];
    const { project, worktree } =
      here.isRepository || pathWithin(start.worktree, cwd) === undefined ? here : start;
    return { project, worktree, cwd };
  }

  #at(folder: string, origin: string | undefined): Whereabouts & { isRepository: boolean } {
    const key = `${origin} ${folder}`;
    const found = this.#found.get(key) ?? this.#find(folder, origin);
    this.#found.set(key, found);
    return found;
  }

  #find(folder: string, origin: string | undefined): Whereabouts & { isRepository: boolean } {
    const isThere = existsSync(folder);
    const made = MADE_WORKTREE.exec(folder)?.[0];
    const repository = isThere || made ? findRepository(folder, this.#workspace.caller.env) : undefined;
    const isOurs = this.#also.some((one) => pathWithin(one, realPath(folder)) !== undefined);
    const project =
      (isOurs && this.own) || (repository && this.#keyOf(repository)) || (origin && normaliseOrigin(origin));
    // The transcript's paths may lead through a link, and must stay below the worktree as it spells them.
    const top =
      isThere && repository ? resolve(folder, relative(realPath(folder), repository.worktree)) : made;
    return {
      project: project || hashOf(folder),
      worktree: top ?? folder,
      isRepository: repository !== undefined,
    };
  }

  #keyOf(repository: Repository): string {
    const key = this.#keys.get(repository.commonDir) ?? askOrigin(repository) ?? repository.commonDir;
    this.#keys.set(repository.commonDir, key);
    return key;
  }
}

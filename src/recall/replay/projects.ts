// Works out which project a recorded session belongs to. The session's folder has often been deleted since.
// If nothing ties it to a known project, it counts as a project of its own.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { BoundedMap } from "../../../hooks/shared/transcript-rows.ts";
import type { SessionFacts } from "../../../hooks/transcript.ts";
import { pathWithin, realPath } from "../../core/files/paths.ts";
import { normaliseOrigin } from "../../core/git/origin.ts";
import { findRepository, gitIn, type Repository } from "../../core/git/repository.ts";
import { askOrigin } from "../../core/workspace/project.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { Journal } from "./journal.ts";
import { cluesOf } from "./repository-clues.ts";

interface Location {
  project: string;
  worktree: string;
  isRepository: boolean;
}

/** Hosts and people keep worktrees inside the repository, or in a folder beside it that has its name. */
const INSIDE_REPOSITORY = /^(.+?)\/(?:\.claude\/worktrees|\.worktrees)\/[^/]+/;
const BESIDE_REPOSITORY = /^(.+?[^/])[/._-]worktrees\/[^/]+/;
const HOME_FOLDER = /^\/(?:root|(?:home|Users)\/[^/]+)$/;
const COMMON_BRANCH = /^(?:main|master|develop|dev|trunk|HEAD)$/;
const UNKNOWN_FOLDER = "/unknown/folder";

const hashOf = (folder: string): string => createHash("sha256").update(folder).digest("hex");

export class ProjectFinder {
  /** The project of the repository in which `replay` was run. */
  readonly own: string | undefined;
  readonly #known: readonly string[];
  readonly #also: readonly string[];
  readonly #workspace: Workspace;
  readonly #found = new BoundedMap<Location>();
  readonly #keys = new Map<string, string>();
  /** The projects that are known only by a folder which is gone. */
  readonly #gone = new Set<string>();

  /** Sessions in the folders of `also`, or below them, count as the caller's project. */
  constructor(workspace: Workspace, also: readonly string[]) {
    const { repository } = workspace;
    this.#workspace = workspace;
    // Git lists a worktree whose folder was deleted until it is pruned.
    const listed = repository
      ? gitIn(repository, ["worktree", "list", "--porcelain"]).stdout.match(/(?<=^worktree ).+/gm)
      : [];
    this.#also = [...also, ...(listed ?? []).filter((folder) => !existsSync(folder))];
    this.#known = [...this.#also, ...(repository ? [repository.worktree] : [])];
    this.own = repository && this.#keyOf(repository);
  }

  /**
   * Locates one tool call, which may be outside the repository in which its session began. `path` is the
   * transcript's file, which stands for the project if the transcript names no folder.
   */
  locate(
    facts: SessionFacts,
    path: string,
    callFolder = ".",
  ): { project: string; worktree: string; cwd: string } {
    const folder = facts.folder ?? this.#known.find((known) => hashOf(known) === facts.folderHash);
    const cwd = resolve(folder ?? UNKNOWN_FOLDER, callFolder);
    if (!folder) return { project: facts.folderHash ?? path, worktree: UNKNOWN_FOLDER, cwd };
    const [start, here] = [this.#at(folder, facts), this.#at(cwd, cwd === folder ? facts : {})];
    const { project, worktree } =
      here.isRepository || pathWithin(start.worktree, cwd) === undefined ? here : start;
    return { project, worktree, cwd };
  }

  /** Merges each project whose folder is gone into a project with which it shares a commit or a remote. */
  mergeGoneProjects(journal: Journal): void {
    const { repository } = this.#workspace;
    if (this.#gone.size === 0) return;
    if (repository && this.own)
      for (const clue of cluesOf(repository, this.own)) journal.addClue(this.own, clue);

    const mergedInto = new Map<string, string>();
    const finalProject = (project: string): string =>
      mergedInto.has(project) ? finalProject(mergedInto.get(project) ?? "") : project;
    for (const pair of journal.projectsSharingClues()) {
      // Only a project that is gone is merged. Two that still exist stay apart, since one may be a fork of
      // the other.
      const [gone, other] = pair
        .map(finalProject)
        .sort((a, b) => Number(this.#gone.has(b)) - Number(this.#gone.has(a)));
      if (gone && other && gone !== other && this.#gone.has(gone)) mergedInto.set(gone, other);
    }
    for (const project of mergedInto.keys()) journal.move(project, finalProject(project));
  }

  #at(folder: string, { origin, branch }: SessionFacts): Location {
    const key = `${origin} ${branch} ${folder}`;
    const found = this.#found.get(key) ?? this.#find(folder, origin, branch);
    this.#found.set(key, found);
    return found;
  }

  #find(folder: string, origin: string | undefined, branch: string | undefined): Location {
    const isThere = existsSync(folder);
    const repository = isThere ? findRepository(folder, this.#workspace.caller.env) : undefined;
    const isOurs = this.#also.some((one) => pathWithin(one, realPath(folder)) !== undefined);
    const stated =
      (isOurs && this.own) || (repository && this.#keyOf(repository)) || (origin && normaliseOrigin(origin));
    // The transcript's paths may lead through a symbolic link. The worktree's path is spelt the same way, so
    // that they still lie below it.
    const worktree = repository ? resolve(folder, relative(realPath(folder), repository.worktree)) : folder;
    const project = stated || (isThere ? hashOf(folder) : this.#projectOfGone(folder, branch));
    return { project, worktree, isRepository: repository !== undefined };
  }

  #projectOfGone(folder: string, branch: string | undefined): string {
    const { env } = this.#workspace.caller;
    const [inside, beside] = [INSIDE_REPOSITORY, BESIDE_REPOSITORY].map((layout) => layout.exec(folder)?.[1]);
    const main = [inside, beside].find((one) => one && existsSync(join(one, ".git")));
    const repository = main && findRepository(main, env);
    if (repository) return this.#keyOf(repository);
    if (this.own && this.#hasOwnBranch(folder, branch)) return this.own;
    const project = hashOf(inside && !HOME_FOLDER.test(inside) ? inside : folder);
    this.#gone.add(project);
    return project;
  }

  /**
   * Whether a deleted folder was probably a worktree of the caller's repository: it lay beside the repository
   * or had its name in its path, and was on a branch that the repository still has. Names such as `main`
   * prove nothing.
   */
  #hasOwnBranch(folder: string, branch: string | undefined): boolean {
    const { repository } = this.#workspace;
    if (!repository || !branch || COMMON_BRANCH.test(branch)) return false;
    const main = dirname(repository.commonDir);
    const isNear = dirname(folder) === dirname(main) || folder.includes(`/${basename(main)}`);
    return (
      isNear &&
      gitIn(repository, ["for-each-ref", `refs/heads/${branch}`, `refs/remotes/origin/${branch}`]).stdout !==
        ""
    );
  }

  #keyOf(repository: Repository): string {
    const key = this.#keys.get(repository.commonDir) ?? askOrigin(repository) ?? repository.commonDir;
    this.#keys.set(repository.commonDir, key);
    return key;
  }
}

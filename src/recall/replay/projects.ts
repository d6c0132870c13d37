// Which project a session belongs to. Its folder is often gone by now, and when in doubt it is a project of its own.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { Recent } from "../../../hooks/shared/transcript-rows.ts";
import type { SessionFacts } from "../../../hooks/transcript.ts";
import { pathWithin, realPath } from "../../core/files/paths.ts";
import { normaliseOrigin } from "../../core/git/origin.ts";
import type { Repository } from "../../core/git/repository.ts";
import { findRepository, gitIn } from "../../core/git/repository.ts";
import { askOrigin } from "../../core/workspace/project.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { Journal } from "./journal.ts";
import { signsOf } from "./repository-clues.ts";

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

export class Projects {
  /** The caller's. */
  readonly own: string | undefined;
  readonly #known: readonly string[];
  readonly #also: readonly string[];
  readonly #workspace: Workspace;
  readonly #found = new Recent<Location>();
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

  /** Of one deed, which may be outside the repository that its session began in. `path` is the transcript's. */
  of(
    facts: SessionFacts,
    path: string,
    deedsFolder = ".",
  ): { project: string; worktree: string; cwd: string } {
    const folder = facts.folder ?? this.#known.find((known) => hashOf(known) === facts.folderHash);
    const cwd = resolve(folder ?? UNKNOWN_FOLDER, deedsFolder);
    if (!folder) return { project: facts.folderHash ?? path, worktree: UNKNOWN_FOLDER, cwd };
    const [start, here] = [this.#at(folder, facts), this.#at(cwd, cwd === folder ? facts : {})];
    const { project, worktree } =
      here.isRepository || pathWithin(start.worktree, cwd) === undefined ? here : start;
    return { project, worktree, cwd };
  }

  /** Joins each folder that is gone to the project with which it shares a commit or a remote. */
  uniteKindred(journal: Journal): void {
    const { repository } = this.#workspace;
    if (this.#gone.size === 0) return;
    if (repository && this.own)
      for (const sign of signsOf(repository, this.own)) journal.addSign(this.own, sign);

    const heirs = new Map<string, string>();
    const heirOf = (project: string): string =>
      heirs.has(project) ? heirOf(heirs.get(project) ?? "") : project;
    for (const pair of journal.kindred()) {
      // Two repositories that are still there stay apart, as a fork and its origin do.
      const [gone, other] = pair
        .map(heirOf)
        .sort((a, b) => Number(this.#gone.has(b)) - Number(this.#gone.has(a)));
      if (gone && other && gone !== other && this.#gone.has(gone)) heirs.set(gone, other);
    }
    for (const project of heirs.keys()) journal.move(project, heirOf(project));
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
    // The transcript's paths may lead through a link, and must stay below the worktree as it spells them.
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

  /** It lay beside the caller's repository or had its name, and was on a branch that this still has. */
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

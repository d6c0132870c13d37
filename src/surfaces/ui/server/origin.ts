// The page belongs to the repository in which it was started, and stays there if that worktree is removed.
import { WaysignError } from "../../../core/errors.ts";
import { withoutGitLocation } from "../../../core/git/git.ts";
import { findRepository, type Repository, survivingFolder } from "../../../core/git/repository.ts";
import { type Caller, Workspace } from "../../../core/workspace/workspace.ts";

export class PageOrigin {
  readonly #started: Caller;
  readonly #repository: Repository | undefined;

  constructor(caller: Caller) {
    this.#started = caller;
    this.#repository = findRepository(caller.cwd, caller.env);
  }

  /** For background work, which needs the repository's board but no particular worktree. */
  get anywhere(): Caller {
    if (!this.#repository) return { ...this.#started, ignoresRepository: true };
    return { ...this.#started, cwd: this.#repository.commonDir, env: withoutGitLocation(this.#started.env) };
  }

  /** Each call opens a new workspace, so it sees the current settings, as a command does. */
  async open(): Promise<Workspace> {
    if (!this.#repository) return Workspace.open(this.anywhere);
    const { worktree, commonDir, env } = this.#repository;
    if (survivingFolder(worktree, commonDir, env) === worktree) return Workspace.open(this.#started);
    if (survivingFolder(null, commonDir, this.anywhere.env)) return Workspace.open(this.anywhere);
    throw new WaysignError("no_repository", {
      message: "The repository in which `waysign ui` was started has been moved or deleted.",
      next: "Nothing changed. Start it again where the repository is now.",
    });
  }

  /** What to tell the person if `workspace` is not the worktree that they started in. */
  noteOn({ repository }: Workspace): string[] {
    if (!repository || repository.worktree === this.#repository?.worktree) return [];
    return [
      `The worktree in which the page was started is gone. The board is the same, but pitfalls, playbooks and settings now come from ${repository.worktree}.`,
    ];
  }
}

// Asks git which files of the caller's repository are tracked or ignored. A transcript does not say, and the
// other projects in a replay have no repository that is asked.

import { gitIn, type Repository } from "../../core/git/repository.ts";

const FATAL = 128;

export class OwnFiles {
  readonly #repository: Repository;
  #tracked: Set<string> | undefined;
  /** The name that the journal has for each path. They differ where a path is redacted. */
  readonly #edited = new Map<string, string>();
  #ignored: Set<string | undefined> | undefined;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  isTracked(path: string): boolean {
    this.#tracked ??= new Set(gitIn(this.#repository, ["ls-files", "-z"]).stdout.split("\0"));
    return this.#tracked.has(path);
  }

  /** Call it for every edited file before the first `isIgnored`, so that one run of git answers for all. */
  noteEdit(path: string, name: string): void {
    if (!this.isTracked(path)) this.#edited.set(`./${path}`, name);
  }

  isIgnored(name: string): boolean {
    this.#ignored ??= new Set(
      this.#ignoredAmong([...this.#edited.keys()]).map((path) => this.#edited.get(path)),
    );
    return this.#ignored.has(name);
  }

  #ignoredAmong(paths: readonly string[]): string[] {
    const { status, stdout } = gitIn(this.#repository, ["check-ignore", "--stdin", "-z"], paths.join("\0"));
    if (status !== FATAL || paths.length < 2) return stdout.split("\0");
    // git gives up at a path in a submodule or behind a symbolic link, and the others still need an answer.
    const half = paths.length >> 1;
    return [paths.slice(0, half), paths.slice(half)].flatMap((part) => this.#ignoredAmong(part));
  }
}

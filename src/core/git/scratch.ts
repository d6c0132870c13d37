// Runs git for trial merges and snapshots, so that it neither changes the repository nor starts any of its
// hooks, filters or merge drivers. New objects and indexes go to a private temporary folder. That holds
// unredacted work, so it is removed right after use.

import { lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { WaysignError } from "../errors.ts";
import type { Env } from "../files/paths.ts";
import { pidExists } from "../system/machine.ts";
import { MINUTE } from "../time/duration.ts";
import { type GitResult, gitAsync, withoutGitLocation } from "./git.ts";
import type { Repository } from "./repository.ts";

export interface GitCall {
  /** The worktree to run in. Without one, git sees only the repository's objects and refs. */
  cwd?: string;
  env?: Env;
  input?: string;
}

const FOLDER_PREFIX = "waysign-git-";
const ABANDONED_AFTER_MS = 10 * MINUTE;

const SAFE_SETTINGS: Record<string, string> = {
  "core.hooksPath": devNull,
  "core.fsmonitor": "false",
  "core.splitIndex": "false",
  "core.safecrlf": "false",
  "merge.renormalize": "false",
  "commit.gpgSign": "false",
  "protocol.allow": "never",
};

/** With a fixed author and time, the same files always give the same commit id. */
const AUTHOR = { NAME: "waysign", EMAIL: "waysign@invalid", DATE: "946684800 +0000" };

export class ScratchGit {
  readonly folder: string;
  readonly repository: Repository;
  /** Whether the repository has filters, such as LFS, that are switched off here. */
  hasFilters = false;
  #env: Env;
  readonly #signal: AbortSignal | undefined;

  static async use<T>(
    repository: Repository,
    work: (git: ScratchGit) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const folder = mkdtempSync(join(tmpdir(), `${FOLDER_PREFIX}${process.pid}-`));
    const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    const cancelExitHandler = onExit(remove);
    try {
      const git = new ScratchGit(repository, folder, signal);
      await git.#disablePrograms();
      return await work(git);
    } finally {
      remove();
      cancelExitHandler();
    }
  }

  private constructor(repository: Repository, folder: string, signal: AbortSignal | undefined) {
    this.repository = repository;
    this.folder = folder;
    this.#signal = signal;
    mkdirSync(join(folder, "objects"));
    const people = ["AUTHOR", "COMMITTER"].flatMap((role) =>
      Object.entries(AUTHOR).map(([field, value]) => [`GIT_${role}_${field}`, value]),
    );
    this.#env = {
      ...withoutGitLocation(repository.env),
      ...Object.fromEntries(people),
      GIT_OBJECT_DIRECTORY: join(folder, "objects"),
      // git splits this list at colons, unless the path is quoted.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(repository.commonDir, "objects")),
      GIT_OPTIONAL_LOCKS: "0",
      GIT_NO_LAZY_FETCH: "1",
      LC_ALL: "C",
    };
  }

  run(args: readonly string[], { cwd, env, input }: GitCall = {}): Promise<GitResult> {
    const location = cwd ? {} : { GIT_DIR: this.repository.gitDir, GIT_WORK_TREE: this.folder };
    return gitAsync(args, {
      cwd: cwd ?? this.folder,
      env: { ...this.#env, ...location, ...env },
      input,
      signal: this.#signal,
    });
  }

  /** The output of a call that must succeed, without its last line end. */
  async text(args: readonly string[], call?: GitCall): Promise<string> {
    const result = await this.run(args, call);
    if (result.status !== 0) throw gitFailure(args, result);
    return result.stdout.replace(/\n$/, "");
  }

  /** The output of a call that may find nothing. */
  async find(args: readonly string[], call?: GitCall): Promise<string | undefined> {
    const { status, stdout } = await this.run(args, call);
    return (status === 0 && stdout.trim()) || undefined;
  }

  /** Returns the new commits. One call of git makes them all, where `commit-tree` would be started for each. */
  async commitTrees(trees: readonly { tree: string; parents: readonly string[] }[]): Promise<string[]> {
    if (trees.length === 0) return [];
    const who = `${AUTHOR.NAME} <${AUTHOR.EMAIL}> ${AUTHOR.DATE}`;
    const files = trees.map(({ tree, parents }, index) => {
      const headers = [
        `tree ${tree}`,
        ...parents.map((id) => `parent ${id}`),
        `author ${who}`,
        `committer ${who}`,
      ];
      writeFileSync(join(this.folder, `commit-${index}`), `${headers.join("\n")}\n\nsnapshot\n`);
      return `commit-${index}\n`;
    });
    const ids = await this.text(["hash-object", "-w", "-t", "commit", "--stdin-paths"], {
      input: files.join(""),
    });
    return ids.split("\n");
  }

  /** Overrides each setting by which git would start a program that the repository names. */
  async #disablePrograms(): Promise<void> {
    const programs = String.raw`^(filter\..*\.(clean|smudge|process)|merge\..*\.driver)$`;
    const { stdout } = await this.run(["config", "-z", "--get-regexp", programs]);
    const overrides = stdout
      .split("\0")
      .filter(Boolean)
      .flatMap((entry) => {
        const [key = "", program] = entry.split("\n");
        // `true` is the usual way to say "keep ours". Any other driver is replaced by a plain merge.
        if (key.startsWith("merge."))
          return program === "true" ? [] : [[key, "git merge-file --quiet %A %O %B || exit 1"]];
        this.hasFilters = true;
        return [
          [key, ""],
          [key.replace(/\w+$/, "required"), "false"],
        ];
      });
    const first = Number(this.#env.GIT_CONFIG_COUNT) || 0;
    const settings = [...Object.entries(SAFE_SETTINGS), ...overrides];
    const variables = settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]);
    this.#env = {
      ...this.#env,
      ...Object.fromEntries(variables),
      GIT_CONFIG_COUNT: String(first + settings.length),
    };
  }
}

export function gitFailure(args: readonly string[], { stderr }: GitResult): WaysignError {
  return new WaysignError("git_failed", {
    message: `git ${args[0]} failed: ${stderr.trim().split("\n")[0] || "it gave no reason"}`,
    next: "Check that `git status` works there, and that git is 2.38 or later.",
  });
}

/** Removes the temporary folders of processes that were killed before they could clean up. */
export function sweepScratchFolders(): void {
  for (const name of readdirSync(tmpdir()).filter((entry) => entry.startsWith(FOLDER_PREFIX))) {
    const path = join(tmpdir(), name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    // The folder must also be old, since the pid of a process in a sandbox means nothing outside it.
    const isOld = stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS;
    const isOurs = stats?.uid === (process.getuid?.() ?? stats?.uid);
    if (isOld && isOurs && !pidExists(Number.parseInt(name.slice(FOLDER_PREFIX.length), 10))) {
      rmSync(path, { recursive: true, force: true });
    }
  }
}

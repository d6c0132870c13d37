// A project's name in the knowledge base, and its root commits, which show whether two repositories are the
// same project.

import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Board } from "../../../coord/board.ts";
import { defineFact, type Fact } from "../../../coord/facts.ts";
import { randomId } from "../../../coord/ids.ts";
import { ifWritable } from "../../../coord/sqlite/fault.ts";
import { realPath } from "../files/paths.ts";
import { normaliseOrigin } from "../git/origin.ts";
import { findRepository, gitIn, type Repository } from "../git/repository.ts";
import { PROJECT_NAME_CHARS_MAX } from "../limits.ts";
import { oneLine } from "../text/text.ts";
import { DAY } from "../time/duration.ts";
import { isGeneratedName, nameFromRoot, provisionalName } from "./project-names.ts";
import type { Workspace } from "./workspace.ts";

// Asking git is slow, and for root commits it walks the whole history. So the answers are cached on the
// board.
const originFact = defineFact<{ configChangedAtMs: number; name?: string }>("origin");
const rootsFact = defineFact<{ readAtMs: number; roots: string[] }>("roots");
const provisionalFact = defineFact<string>("provisional project");

const ROOTS_FRESH_MS = DAY;
const ROOTS_MAX = 50;
const LOCAL_CLONES_MAX = 3;

/**
 * The setting `project`, or else the origin, or else the root commit. A folder's name is only shown, since
 * unrelated projects share those.
 */
export function projectName(workspace: Workspace): string {
  const { board, config } = workspace;
  const stated = storedName(workspace, config.settings.project) ?? projectOrigin(workspace);
  if (stated) return stated;
  const [root] = rootCommits(workspace);
  if (root) return nameFromRoot(root);
  return provisionalFact.read(board) ?? remember(board, provisionalFact, provisionalName(randomId()));
}

/** What people call the project. Unlike its name, this identifies nothing. */
export const projectTitle = (workspace: Workspace): string =>
  projectFolder(workspace) ?? projectName(workspace);

/**
 * For a project whose name is generated, the name of its main worktree's folder, which all its worktrees
 * agree on. A bare repository `shop.git` and one hidden in `shop/.bare` are both "shop".
 */
export function projectFolder(workspace: Workspace): string | undefined {
  const { repository } = workspace;
  if (!repository || !isGeneratedName(projectName(workspace))) return undefined;
  const { commonDir } = repository;
  const folder = basename(commonDir).startsWith(".") ? dirname(commonDir) : commonDir;
  return storedName(workspace, oneLine(basename(folder, ".git"))) || undefined;
}

export function projectOrigin(workspace: Workspace): string | undefined {
  const { board, repository } = workspace;
  return storedName(workspace, repository && originName(board, repository));
}

function storedName({ redact }: Workspace, name: string | undefined): string | undefined {
  return name && redact(name).slice(0, PROJECT_NAME_CHARS_MAX);
}

/**
 * The commits without a parent, oldest first. None in an empty repository, or in a shallow clone, which lacks
 * them.
 */
export function rootCommits({ board, repository }: Workspace): string[] {
  if (!repository || existsSync(join(repository.commonDir, "shallow"))) return [];
  const known = rootsFact.read(board);
  if (known && Date.now() - known.readAtMs < ROOTS_FRESH_MS) return known.roots;
  const query = [
    "rev-list",
    "--max-parents=0",
    "--reverse",
    "--ignore-missing",
    "--branches",
    "--remotes",
    "HEAD",
  ];
  const found = gitIn(repository, [...query, "--"])
    .stdout.split("\n")
    .filter(Boolean);
  // Earlier roots stay, so that a rewritten history is still the same project.
  const roots = [...new Set([...(known?.roots ?? []), ...found])].slice(0, ROOTS_MAX);
  return roots.length === 0 ? [] : remember(board, rootsFact, { readAtMs: Date.now(), roots }).roots;
}

function originName(board: Board, repository: Repository): string | undefined {
  const configChangedAtMs =
    statSync(join(repository.commonDir, "config"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const known = originFact.read(board);
  if (known?.configChangedAtMs === configChangedAtMs) return known.name;
  return remember(board, originFact, { configChangedAtMs, name: askOrigin(repository) }).name;
}

/** Asks git for the origin. A clone of a local folder takes the origin of the repository in that folder. */
export function askOrigin(repository: Repository, hopsLeft = LOCAL_CLONES_MAX): string | undefined {
  // Unlike reading `remote.origin.url`, this applies the user's `insteadOf` rules. It contacts no server.
  const address = gitIn(repository, ["ls-remote", "--get-url", "origin"]).stdout.trim();
  const folder = realPath(resolve(repository.worktree, address.replace(/^file:\/\//, "")));
  const source = hopsLeft > 0 && existsSync(folder) ? findRepository(folder, {}) : undefined;
  const isSource = source && [source.worktree, source.gitDir].includes(folder);
  return isSource ? askOrigin({ ...source, env: repository.env }, hopsLeft - 1) : normaliseOrigin(address);
}

/** Caches a value. If the board cannot be written, the next call just asks git again. */
function remember<T>(board: Board, fact: Fact<T>, value: T): T {
  ifWritable(() => fact.write(board, value));
  return value;
}

// Installs and removes the pre-commit hook that warns of files reserved by others. It is added beside any
// existing hook, including one from a hook manager such as husky.
import { existsSync, lstatSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { ManualStep } from "../../../hooks/setup.ts";
import { IF_ON, PRE_COMMIT } from "../../../hooks/shared/contract.ts";
import { pathWithin } from "../../core/files/paths.ts";
import { gitIn, type Repository } from "../../core/git/repository.ts";
import { launcherPath } from "../../core/system/launchers.ts";
import { shellLine } from "../../core/text/text.ts";
import { nearestExisting, readTextFile, targetOf } from "../../core/workspace/user-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { changesOf, type PlannedChange } from "./change.ts";
import { lineEndOf } from "./formats/format.ts";
import { canWrap, movedHookPath, SHEBANG, unwrapHook, WRAPPER, wrapHook } from "./hook-wrapper.ts";
import { type ManagedFile, MODE } from "./managed-file.ts";
import type { PreexistingEmpties } from "./preexisting-empties.ts";

export interface GitHookPlan {
  changes: PlannedChange[];
  steps: ManualStep[];
}

const PURPOSE = "pre-commit warning";
const TAG = "# waysign init --git-hooks, format 1";
const OUR_LINE = /^.*# waysign init --git-hooks.*(\r?\n|$)/m;
const FIRST_LINE = /^#!.*(\r?\n|$)/;
const SHELL_SHEBANG = /^#!.*\b(ba|da|z|k|a)?sh\b/;
const PORTABLE_CALL = `waysign-hook ${PRE_COMMIT}`;

export function installGitHook(workspace: Workspace, empties: PreexistingEmpties): GitHookPlan {
  const repository = workspace.requireRepository();
  const { path, isSourced } = hookOf(repository);
  const { text = "" } = readTextFile(path);
  const file = hookFile(workspace, path);
  const isShell = SHELL_SHEBANG.test(text) || !(text.startsWith("#!") || text.includes("\0"));
  const byHand = (why: string): GitHookPlan => ({
    changes: [],
    steps: [
      { text: `${path} ${why}, so it was left alone. Have your hooks run this:`, lines: [PORTABLE_CALL] },
    ],
  });

  if (!statSync(nearestExisting(dirname(path))).isDirectory()) return byHand("cannot exist");
  if (text && !isSourced && (statSync(path).mode & 0o111) === 0) return byHand("is not executable");
  if (isShell) return { changes: changesOf(file, "install", empties), steps: rewriteWarning(text) };
  if (isVersioned(repository, dirname(path)) || !canWrap(path))
    return byHand("is no shell script, and cannot be moved");
  const purpose = `${file.purpose}, which then runs ${movedHookPath(path)}`;
  const apply = (): void => wrapHook(path, file.install(WRAPPER) ?? WRAPPER);
  return { changes: [{ path, action: "edit", purpose, apply }], steps: [] };
}

/** A hook line that has been committed belongs to the team, and is removed only with `evenIfCommitted`. */
export function removeGitHook(
  workspace: Workspace,
  empties: PreexistingEmpties,
  evenIfCommitted: boolean,
): PlannedChange[] {
  const repository = workspace.requireRepository();
  const isCommitted = (path: string): boolean =>
    gitIn(repository, ["grep", "--quiet", "--fixed-strings", TAG, "HEAD", "--", targetOf(path)]).status === 0;
  // Look in the default places too. Since `init`, the pre-commit framework may have renamed the hook to
  // `pre-commit.legacy`, or git may have been pointed at another hooks folder.
  const plain = join(repository.commonDir, "hooks", PRE_COMMIT);
  const hooks = [...new Set([hookOf(repository).path, plain, `${plain}.legacy`])].filter(existsSync);
  return hooks.flatMap((path): PlannedChange[] => {
    const file = hookFile(workspace, path);
    const isWrapper = file.remove(readTextFile(path).text) === WRAPPER && existsSync(movedHookPath(path));
    if (isWrapper) return [{ path, action: "edit", purpose: file.purpose, apply: () => unwrapHook(path) }];
    return evenIfCommitted || !isCommitted(path) ? changesOf(file, "remove", empties) : [];
  });
}

/**
 * The script to add the line to. husky and the pre-commit framework regenerate git's own hook, so for them it
 * is the script that their hook calls. `isSourced` means that the script need not be executable.
 */
function hookOf(repository: Repository): { path: string; isSourced?: boolean } {
  const named = gitIn(repository, ["rev-parse", "--git-path", "hooks"]).stdout.trim();
  const folder = resolve(repository.worktree, named || join(repository.commonDir, "hooks"));
  const isHusky =
    basename(folder) === "_" && ["h", "husky.sh"].some((name) => existsSync(join(folder, name)));
  if (isHusky) return { path: join(dirname(folder), PRE_COMMIT), isSourced: true };
  const path = join(folder, PRE_COMMIT);
  return { path: readTextFile(path).text?.includes("hook-impl") ? `${path}.legacy` : path };
}

function isVersioned({ worktree, commonDir }: Repository, path: string): boolean {
  const target = targetOf(path);
  return pathWithin(worktree, target) !== undefined && pathWithin(commonDir, target) === undefined;
}

/**
 * waysign's line goes right after the shebang, because the rest may end with `exec` or `exit`. The line
 * always succeeds, so it never blocks a commit.
 */
function hookFile(workspace: Workspace, path: string): ManagedFile {
  const repository = workspace.requireRepository();
  const isShared = isVersioned(repository, path);
  const isGlobal = !isShared && pathWithin(repository.commonDir, targetOf(path)) === undefined;
  const args = isGlobal ? `${PRE_COMMIT} ${IF_ON}` : PRE_COMMIT;
  const program = shellLine([isShared ? "waysign-hook" : launcherPath(workspace.folders, "waysign-hook")]);
  // One script may be linked under the names of all git hooks, so the line checks that it runs as pre-commit.
  const isLink = existsSync(path) && lstatSync(path).isSymbolicLink();
  const guard = isLink ? `[ "$(basename "$0")" = ${basename(path)} ] && ` : "";
  const line = `${guard}command -v ${program} >/dev/null && ${program} ${args} || true ${TAG}`;
  return {
    path,
    purpose: isGlobal ? `${PURPOSE}, in a hook that your other repositories share` : PURPOSE,
    mode: MODE.program,
    install(found = SHEBANG) {
      if (found.includes(line)) return found;
      const rest = found.replace(OUR_LINE, "");
      const first = FIRST_LINE.exec(rest)?.[0] ?? "";
      const head = first === "" || first.endsWith("\n") ? first : `${first}\n`;
      return head + line + lineEndOf(rest) + rest.slice(first.length);
    },
    remove(found) {
      const rest = found?.replace(OUR_LINE, "");
      return rest !== found && rest === SHEBANG ? undefined : rest;
    },
  };
}

function rewriteWarning(text: string): ManualStep[] {
  const manager = /lefthook|simple.git.hooks/i.exec(text)?.[0].toLowerCase().replaceAll("_", "-");
  if (!manager) return [];
  const warning = `${manager} writes its hook again when its settings change. To keep the warning then, add this to them:`;
  return [{ text: warning, lines: [PORTABLE_CALL] }];
}

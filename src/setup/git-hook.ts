// The pre-commit warning, beside whatever hook is there and whichever manager put it there.
import { existsSync, lstatSync, mkdirSync, renameSync, rmdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Step } from "../../hooks/setup.ts";
import { PRE_COMMIT } from "../../hooks/shared/contract.ts";
import { gitIn, type Repository } from "../base/git/repository.ts";
import { launcherPath } from "../base/launchers.ts";
import { pathWithin } from "../base/paths.ts";
import { shellLine } from "../base/text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Change, changesOf } from "./change.ts";
import { isEmptyFolder, readTextFile, targetOf, writeInPlace } from "./disk.ts";
import { lineEndOf } from "./formats/format.ts";
import type { FoundEmpty } from "./found-empty.ts";
import { type ManagedFile, MODE } from "./managed-file.ts";

export interface GitHookPlan {
  changes: Change[];
  steps: Step[];
}

const PURPOSE = "pre-commit warning";
const TAG = "# waysign init --git-hooks, format 1";
const OUR_LINE = /^.*# waysign init --git-hooks.*(\r?\n|$)/m;
const SHEBANG = "#!/bin/sh\n";
const FIRST_LINE = /^#!.*(\r?\n|$)/;
const SHELL_SHEBANG = /^#!.*\b(ba|da|z|k|a)?sh\b/;
/** As deep as the hooks' own folder and with the hook's own name, so that relative links and `$0` still serve. */
const KEPT_SUFFIX = "-before-waysign";
const WRAPPER = `${SHEBANG}exec "$(dirname "$0")${KEPT_SUFFIX}/${PRE_COMMIT}" "$@"\n`;
const PORTABLE_CALL = `waysign-hook ${PRE_COMMIT}`;

const keptPath = (hook: string): string => join(dirname(hook) + KEPT_SUFFIX, PRE_COMMIT);

export function installGitHook(workspace: Workspace, empties: FoundEmpty): GitHookPlan {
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

  if (text && !isSourced && (statSync(path).mode & 0o111) === 0) return byHand("is not executable");
  if (isShell) return { changes: changesOf(file, "install", empties), steps: rewriteWarning(text) };
  const isLinkToSibling =
    lstatSync(path).isSymbolicLink() && dirname(targetOf(path)) === targetOf(dirname(path));
  if (isLinkToSibling || isVersioned(repository, dirname(path)) || existsSync(keptPath(path)))
    return byHand("is no shell script, and cannot be moved");
  return { changes: [wrap(file)], steps: [] };
}

export function removeGitHook(workspace: Workspace, empties: FoundEmpty): Change[] {
  const { path } = hookOf(workspace.requireRepository());
  // A manager that came later may have moved ours aside, or git may look elsewhere by now.
  const plain = join(workspace.requireRepository().commonDir, "hooks", PRE_COMMIT);
  return [...new Set([path, plain, `${plain}.legacy`])].flatMap((hook) => {
    const file = hookFile(workspace, hook);
    const isWrapper = file.remove(readTextFile(hook).text) === WRAPPER && existsSync(keptPath(hook));
    return isWrapper ? [unwrap(hook)] : changesOf(file, "remove", empties);
  });
}

/** The file that a manager calls and does not write again, where it has one. */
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

/** Our line comes first, since a hook may end with `exec` or `exit`. It never fails. */
function hookFile(workspace: Workspace, path: string): ManagedFile {
  const isShared = isVersioned(workspace.requireRepository(), path);
  const program = shellLine([isShared ? "waysign-hook" : launcherPath(workspace.folders, "waysign-hook")]);
  // One script may be linked to under the names of all hooks.
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  const guard = isLink ? `[ "$(basename "$0")" = ${basename(path)} ] && ` : "";
  const line = `${guard}command -v ${program} >/dev/null && ${program} ${PRE_COMMIT} || true ${TAG}`;
  return {
    path,
    purpose: PURPOSE,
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

function rewriteWarning(text: string): Step[] {
  const manager = /lefthook|simple.git.hooks/i.exec(text)?.[0].toLowerCase().replaceAll("_", "-");
  if (!manager) return [];
  const warning = `${manager} writes its hook again when its settings change. To keep the warning then, add this to them:`;
  return [{ text: warning, lines: [PORTABLE_CALL] }];
}

function wrap({ path, mode, install }: ManagedFile): Change {
  function apply(): void {
    mkdirSync(dirname(keptPath(path)), { recursive: true });
    renameSync(path, keptPath(path));
    writeInPlace(path, Buffer.from(install(WRAPPER) ?? WRAPPER), mode);
  }
  return { path, action: "edit", purpose: `${PURPOSE}, which then runs ${keptPath(path)}`, apply };
}

function unwrap(path: string): Change {
  function apply(): void {
    renameSync(keptPath(path), path);
    if (isEmptyFolder(dirname(keptPath(path)))) rmdirSync(dirname(keptPath(path)));
  }
  return { path, action: "edit", purpose: PURPOSE, apply };
}

// Fixes in event format 1 hold everything that happened between a failure and its pass. `show` gives them
// whole, but before one is offered to an agent, this file trims it by the rules that learning applies to new
// fixes.

import { posix } from "node:path";
import { parseCommand } from "../../fingerprint/classification/shell.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import { summaryOf } from "../board-copy/fixes/summary.ts";
import { diffOf, filesInDiff } from "../learning/changes/file-change.ts";
import { isPointedTo, relevantFiles } from "../learning/changes/relevant-files.ts";
import { evidenceFor } from "../learning/commands/setup-evidence.ts";
import { isNeverKept, isUnsafe } from "../learning/unsafe.ts";
import type { Worktree } from "../learning/worktree.ts";

/**
 * Undefined if nothing relevant is left. A newer or an approved fix is returned as it is, and one that a
 * person has reworded keeps its text.
 */
export function trimOlderFix(fix: Fix, worktree: Worktree | undefined): Fix | undefined {
  const {
    change,
    sighting: { failure },
  } = fix;
  if (!change || change.kind || fix.approved) return fix;
  const isTracked = (path: string): boolean => worktree?.isTracked(path) ?? false;

  const reasons = change.commands.map((command) => {
    const step = parseCommand(command).at(-1);
    const folder = /^cd (\S+) && /.exec(command)?.[1] ?? "";
    const context = {
      failure,
      advice: "",
      isTracked: (path: string) => path !== "" && isTracked(posix.join(folder, path)),
    };
    if (!step || isNeverKept(command)) return undefined;
    // The step is the failing program itself behind a new variable or launcher, which counts as evidence.
    return step.program === failure.tool && step.words.length > step.args.length + 1
      ? "named"
      : evidenceFor(step, context);
  });
  const isAlone = change.commands.length === 1;
  const commands = change.commands.filter((_, at) =>
    reasons[at] === "script" ? isAlone : reasons[at] !== undefined,
  );

  const inDiff = filesInDiff(change.diff ?? "");
  const changed = change.files.map((path) => ({
    ...(inDiff.find((file) => file.path === path) ?? { path, stamp: "", lines: [] }),
    isUntracked: !isTracked(path),
  }));
  const isSetUp = commands.length > 0 && !changed.some((file) => isPointedTo(file, failure));
  const files = isSetUp ? [] : relevantFiles(changed, failure);

  const isUsable = files.length + commands.length > 0 && !isUnsafe(commands, files);
  if (!isUsable) return fix.origin === "recorded" ? { ...fix, change: undefined } : undefined;
  const trimmed = {
    ...change,
    files: files.map(({ path }) => path),
    commands,
    diff: diffOf(files) || undefined,
    deadEnds: [],
    hasUnseen: undefined,
  };
  return { ...fix, change: trimmed, text: fix.origin === "observed" ? summaryOf(trimmed) : fix.text };
}

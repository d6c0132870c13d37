// From a transcript's tool call to what the journal keeps of it: analysed, redacted and cut short.

import { resolve } from "node:path";
import type { Recent } from "../../../hooks/shared/transcript-rows.ts";
import type { Edit } from "../../../hooks/transcript.ts";
import { pathWithin } from "../../core/files/paths.ts";
import { COMMAND_READ_CHARS_MAX } from "../../core/limits.ts";
import { isIgnoredPath } from "../../core/settings/ignored-paths.ts";
import { escapeRegExp } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { plainlySucceeded } from "../../fingerprint/classification/classify.ts";
import { foldersOf } from "../../fingerprint/classification/folders.ts";
import { operandsOf, roleOf } from "../../fingerprint/classification/programs.ts";
import type { Step } from "../../fingerprint/classification/shell.ts";
import { parseCommand } from "../../fingerprint/classification/shell.ts";
import { redactCommand } from "../../fingerprint/redact-command.ts";
import { isIgnoredCommand } from "../../fixes/capture/ignored.ts";
import { analysePastResult } from "../../fixes/capture/occurrence.ts";
import { isOwnDoing } from "../../fixes/capture/own-commands.ts";
import type { FileChange } from "../../fixes/learning/changes/file-change.ts";
import { givesOnlyName } from "../../fixes/learning/changes/file-change.ts";
import { linesBetween } from "../../fixes/learning/changes/lines-between.ts";
import { BASELINE } from "../../fixes/limits.ts";
import type { Edited, Ran } from "./journal.ts";
import { REPLAYED_ROOT } from "./journal.ts";
import type { OwnFiles } from "./own-files.ts";

export interface Whereabouts {
  workspace: Workspace;
  worktree: string;
  cwd: string;
  /** Undefined for another project than the caller's, of whose files git can no longer be asked. */
  ownFiles: OwnFiles | undefined;
  /** What the session's here-documents have written last, by path. */
  written: Recent<string>;
}

/** Enough to see how a command has ended, and which tests have passed. */
const OUTPUT_KEPT_CHARS = { works: 8000, shows: 300 };

export function editedBy(
  { path: named, before, after, isDeleted }: Edit,
  stamp: string,
  where: Whereabouts,
): Edited {
  const { redact, config } = where.workspace;
  const path = pathWithin(where.worktree, resolve(where.cwd, named));
  if (!path || isIgnoredPath(config, path) || where.ownFiles?.isIgnored(path)) return { kind: "edit" };
  const isRead = !givesOnlyName(path) && Math.max(before.length, after.length) <= BASELINE.fileBytes;
  const lines = isRead ? linesBetween(redact(before), redact(after)) : { lines: [] };
  const isUntracked = before === "" && !where.ownFiles?.isTracked(path);
  return { kind: "edit", edit: { path: redact(path), stamp, isDeleted, isUntracked, ...lines } };
}

/** Undefined for a command that the user has told waysign to keep away from. */
export function ranBy(
  whole: string,
  { output, exitCode }: Pick<Ran, "output" | "exitCode">,
  stamp: string,
  where: Whereabouts,
): Ran | undefined {
  const { workspace, worktree, cwd } = where;
  const command = whole.slice(0, COMMAND_READ_CHARS_MAX);
  if (isIgnoredCommand(workspace.config, worktree, command, cwd)) return undefined;
  const steps = parseCommand(command);
  const report = { command, output, exitCode, cwd, worktree };
  const isPassedOver = plainlySucceeded(steps, exitCode, output) || isOwnDoing(steps, report);
  const analysed = isPassedOver ? undefined : analysePastResult(workspace, report);

  const kept = steps.some((step) => roleOf(step) === "works")
    ? OUTPUT_KEPT_CHARS.works
    : OUTPUT_KEPT_CHARS.shows;
  const moved = (text: string): string => workspace.redact(text.replaceAll(worktree, REPLAYED_ROOT));
  return {
    kind: "command",
    command: redactCommand(command, moved),
    cwd: moved(cwd),
    output: analysed
      ? withoutMiddle(analysed.text, OUTPUT_KEPT_CHARS.works)
      : moved(withoutMiddle(output, kept)),
    exitCode,
    edits: hereDocumentEdits(steps, command, stamp, where),
    failed: analysed && { occurrence: analysed.occurrence, parts: analysed.parts },
  };
}

/** `cat > a.py <<EOF`, and the same with `>>` or `tee`. */
export function fileWrittenBy(step: Step): string | undefined {
  if (step.input === undefined) return undefined;
  if (step.program === "tee") return operandsOf(step)[0];
  return step.program === "cat" ? step.outputs[0] : undefined;
}

function hereDocumentEdits(
  steps: readonly Step[],
  command: string,
  stamp: string,
  where: Whereabouts,
): FileChange[] {
  const folders = foldersOf(steps, where.cwd);
  return steps.flatMap((step, index) => {
    const named = fileWrittenBy(step);
    if (named === undefined) return [];
    const path = resolve(folders[index] ?? where.cwd, named);
    const before = where.written.get(path) ?? "";
    const appends = step.args.includes("-a") || new RegExp(`>> ?["']?${escapeRegExp(named)}`).test(command);
    const after = (appends ? before : "") + step.input;
    const isReplacedUnseen = !appends && !where.written.has(path);
    where.written.set(path, after);
    const { edit } = editedBy({ path, before, after }, stamp, where);
    // Without what a tracked file held, a diff would only add to it.
    return edit && isReplacedUnseen && !edit.isUntracked ? { ...edit, lines: [] } : (edit ?? []);
  });
}

/** Whole lines, so that no secret is cut in two and escapes redaction. */
function withoutMiddle(text: string, charsMax: number): string {
  if (text.length <= charsMax) return text;
  const start = text.slice(0, Math.max(0, text.lastIndexOf("\n", charsMax / 2)));
  const endAt = text.indexOf("\n", text.length - charsMax / 2);
  return `${start}\n[…]${endAt < 0 ? "" : text.slice(endAt)}`;
}

// Turns a transcript's tool call into an entry of the journal: analysed, redacted and shortened.

import { resolve } from "node:path";
import type { BoundedMap } from "../../../hooks/shared/transcript-rows.ts";
import type { RecordedEdit } from "../../../hooks/transcript.ts";
import { pathWithin } from "../../core/files/paths.ts";
import { COMMAND_READ_CHARS_MAX } from "../../core/limits.ts";
import { isIgnoredPath } from "../../core/settings/ignored-paths.ts";
import { escapeRegExp } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { plainlySucceeded } from "../../fingerprint/classification/classify.ts";
import { foldersOf } from "../../fingerprint/classification/folders.ts";
import { operandsOf, roleOf } from "../../fingerprint/classification/programs.ts";
import { parseCommand, type ShellStep } from "../../fingerprint/classification/shell.ts";
import { redactCommand } from "../../fingerprint/redact-command.ts";
import { isIgnoredCommand } from "../../fixes/capture/ignored.ts";
import { analysePastResult } from "../../fixes/capture/occurrence.ts";
import { isWaysignOutput } from "../../fixes/capture/own-commands.ts";
import { type FileChange, givesOnlyName } from "../../fixes/learning/changes/file-change.ts";
import { linesBetween } from "../../fixes/learning/changes/lines-between.ts";
import { BASELINE } from "../../fixes/limits.ts";
import { type JournalCommand, type JournalEdit, REPLAYED_ROOT } from "./journal.ts";
import type { OwnFiles } from "./own-files.ts";

export interface CallLocation {
  workspace: Workspace;
  worktree: string;
  cwd: string;
  /**
   * Undefined if the call belongs to another project than the caller's, since git cannot be asked about its
   * files.
   */
  ownFiles: OwnFiles | undefined;
  /** The text that the session's here-documents last wrote to each path. */
  written: BoundedMap<string>;
}

/**
 * How much output is kept. A command that does work needs enough to show how it ended and which tests passed.
 * One that only shows something, such as `cat`, needs little.
 */
const OUTPUT_KEPT_CHARS = { works: 8000, shows: 300 };

export function journalEditOf(
  { path: named, before, after, isDeleted }: RecordedEdit,
  stamp: string,
  location: CallLocation,
): JournalEdit {
  const { redact, config } = location.workspace;
  const path = pathWithin(location.worktree, resolve(location.cwd, named));
  if (!path || isIgnoredPath(config, path)) return { kind: "edit" };
  const name = redact(path);
  location.ownFiles?.noteEdit(path, name);
  const isRead = !givesOnlyName(path) && Math.max(before.length, after.length) <= BASELINE.fileBytes;
  const lines = isRead ? linesBetween(redact(before), redact(after)) : { lines: [] };
  const isUntracked = before === "" && !location.ownFiles?.isTracked(path);
  return { kind: "edit", edit: { path: name, stamp, isDeleted, isUntracked, ...lines } };
}

/** Undefined for a command that the user's settings tell waysign to ignore. */
export function journalCommandOf(
  whole: string,
  { output, exitCode }: Pick<JournalCommand, "output" | "exitCode">,
  stamp: string,
  location: CallLocation,
): JournalCommand | undefined {
  const { workspace, worktree, cwd } = location;
  const command = whole.slice(0, COMMAND_READ_CHARS_MAX);
  if (isIgnoredCommand(workspace.config, worktree, command, cwd)) return undefined;
  const steps = parseCommand(command);
  const result = { command, output, exitCode, cwd, worktree };
  const isSkipped = plainlySucceeded(steps, exitCode, output) || isWaysignOutput(steps, result);
  const analysed = isSkipped ? undefined : analysePastResult(workspace, result);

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
    edits: hereDocumentEdits(steps, command, stamp, location),
    failed: analysed && { occurrence: analysed.occurrence, parts: analysed.parts },
  };
}

/**
 * The file to which a step writes a here-document, as in `cat > a.py <<EOF`, or the same with `>>` or `tee`.
 */
export function fileWrittenBy(step: ShellStep): string | undefined {
  if (step.input === undefined) return undefined;
  if (step.program === "tee") return operandsOf(step)[0];
  return step.program === "cat" ? step.outputs[0] : undefined;
}

function hereDocumentEdits(
  steps: readonly ShellStep[],
  command: string,
  stamp: string,
  location: CallLocation,
): FileChange[] {
  const folders = foldersOf(steps, location.cwd);
  return steps.flatMap((step, index) => {
    const named = fileWrittenBy(step);
    if (named === undefined) return [];
    const path = resolve(folders[index] ?? location.cwd, named);
    const before = location.written.get(path) ?? "";
    const appends = step.args.includes("-a") || new RegExp(`>> ?["']?${escapeRegExp(named)}`).test(command);
    const after = (appends ? before : "") + step.input;
    const isReplacedUnseen = !appends && !location.written.has(path);
    location.written.set(path, after);
    const { edit } = journalEditOf({ path, before, after }, stamp, location);
    // If a tracked file is overwritten and its earlier text is unknown, a diff would wrongly show only added
    // lines. So the edit is kept without any lines.
    return edit && isReplacedUnseen && !edit.isUntracked ? { ...edit, lines: [] } : (edit ?? []);
  });
}

/** Cuts only between lines, so that no secret is cut in two and so escapes redaction. */
function withoutMiddle(text: string, charsMax: number): string {
  if (text.length <= charsMax) return text;
  const start = text.slice(0, Math.max(0, text.lastIndexOf("\n", charsMax / 2)));
  const endAt = text.indexOf("\n", text.length - charsMax / 2);
  return `${start}\n[…]${endAt < 0 ? "" : text.slice(endAt)}`;
}

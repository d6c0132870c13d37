// Creates and changes pitfall files on disk.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { randomId } from "../../../coord/ids.ts";
import { WaysignError } from "../../core/errors.ts";
import { cannotWrite } from "../../core/files/files.ts";
import { slug } from "../../core/text/text.ts";
import { ensureUnionMerge, writeProjectFile } from "../../core/workspace/project-files.ts";
import { checkWritable, readTextFile, writeInPlace } from "../../core/workspace/user-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { blankPitfall, type PitfallEdit } from "./file/edit.ts";
import { outlineOf } from "./file/outline.ts";
import { pitfallFolderOf } from "./folders.ts";
import { PITFALLS } from "./limits.ts";
import { canonicalId, type Pitfall, type PitfallTier } from "./pitfall.ts";
import { ID_CHARS } from "./read-file.ts";

const SLUG_CHARS_MAX = 48;

const applyEdits = (text: string, edits: readonly PitfallEdit[]): string =>
  edits.reduce((edited, edit) => edit(edited), text);

/** Returns the new pitfall's id. It is random, so that two worktrees do not create the same one. */
export function createPitfall(
  workspace: Workspace,
  tier: PitfallTier,
  title: string,
  edits: readonly PitfallEdit[],
): string {
  const { path } = pitfallFolderOf(workspace, tier);
  const id = canonicalId(randomId().slice(0, ID_CHARS));
  const name = [id, slug(title, SLUG_CHARS_MAX)].filter(Boolean).join("-");
  ensureUnionMerge(path, "*.md");
  writeProjectFile(join(path, `${name}.md`), applyEdits(blankPitfall(id, title, Date.now()), edits));
  return id;
}

export function editPitfall(
  workspace: Workspace,
  { file, path, tier }: Pitfall,
  edits: readonly PitfallEdit[],
): void {
  checkWritable(file);
  ensureUnionMerge(pitfallFolderOf(workspace, tier).path, "*.md");
  // Nothing is written to the board. Its write lock keeps two agents from overwriting each other's edit.
  workspace.board.write(() => {
    const { text = "", encode } = readTextFile(file);
    if (outlineOf(text).hasOpenFence) throw refusal(`A code block in ${path} is never closed.`, "Close it");
    const edited = applyEdits(text, edits);
    if (encode(edited).length > PITFALLS.fileBytes)
      throw refusal(`${path} would be too large.`, "Shorten it");
    save(file, encode(text), encode(edited));
  });
}

/**
 * Appends if the edit only adds to the end, as a hit usually does. That is safe even when an agent of another
 * project, which holds another board's lock, writes to the same personal pitfall.
 */
function save(file: string, before: Buffer, after: Buffer): void {
  if (after.subarray(0, before.length).equals(before)) append(file, after.subarray(before.length));
  else writeInPlace(file, after, 0o666);
}

function append(file: string, bytes: Buffer): void {
  try {
    appendFileSync(file, bytes);
  } catch (cause) {
    throw cannotWrite(file, cause);
  }
}

const refusal = (message: string, nextStep: string): WaysignError =>
  new WaysignError("bad_input", { message, next: `Nothing changed. ${nextStep}, and try again.` });

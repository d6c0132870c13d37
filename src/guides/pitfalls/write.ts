import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { randomId } from "../../../coord/ids.ts";
import { WaysignError } from "../../core/errors.ts";
import { cannotWrite } from "../../core/files/files.ts";
import { slug } from "../../core/text/text.ts";
import { ensureUnionMerge, writeProjectFile } from "../../core/workspace/project-files.ts";
import { checkWritable, readTextFile, writeInPlace } from "../../core/workspace/user-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { blankPitfall, type Edit } from "./file/edit.ts";
import { outlineOf } from "./file/outline.ts";
import { folderOf } from "./folders.ts";
import { PITFALLS } from "./limits.ts";
import { canonicalId, type Pitfall, type Tier } from "./pitfall.ts";
import { ID_CHARS } from "./read-file.ts";

const SLUG_CHARS_MAX = 48;

const applied = (text: string, edits: readonly Edit[]): string =>
  edits.reduce((edited, edit) => edit(edited), text);

/** Returns its id, which is random so that no other worktree can make the same. */
export function createPitfall(
  workspace: Workspace,
  tier: Tier,
  title: string,
  edits: readonly Edit[],
): string {
  const { path } = folderOf(workspace, tier);
  const id = canonicalId(randomId().slice(0, ID_CHARS));
  const name = [id, slug(title, SLUG_CHARS_MAX)].filter(Boolean).join("-");
  ensureUnionMerge(path, "*.md");
  writeProjectFile(join(path, `${name}.md`), applied(blankPitfall(id, title, Date.now()), edits));
  return id;
}

export function editPitfall(
  workspace: Workspace,
  { file, path, tier }: Pitfall,
  edits: readonly Edit[],
): void {
  checkWritable(file);
  ensureUnionMerge(folderOf(workspace, tier).path, "*.md");
  // The board's lock keeps two agents from undoing each other's edit.
  workspace.board.write(() => {
    const { text = "", encode } = readTextFile(file);
    if (outlineOf(text).hasOpenFence) throw refusal(`A code block in ${path} is never closed.`, "Close it");
    const edited = applied(text, edits);
    if (encode(edited).length > PITFALLS.fileBytes)
      throw refusal(`${path} would be too large.`, "Shorten it");
    save(file, encode(text), encode(edited));
  });
}

/** A hit is appended, so it is safe too from another project's agent, which has another board. */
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

const refusal = (message: string, remedy: string): WaysignError =>
  new WaysignError("bad_input", { message, next: `Nothing changed. ${remedy}, and try again.` });

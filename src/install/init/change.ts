// One planned change to a file. It is worked out first and applied later, which makes `--dry-run` possible.
import { dirname } from "node:path";
import {
  isEmptyFolder,
  nearestExisting,
  readTextFile,
  removeFile,
  writeInPlace,
} from "../../core/workspace/user-files.ts";
import type { ManagedFile } from "./managed-file.ts";
import type { PreexistingEmpties } from "./preexisting-empties.ts";

export type ChangeDirection = "install" | "remove";

export interface PlannedChange {
  path: string;
  action: "create" | "edit" | "remove";
  purpose: string;
  apply(): void;
}

/** Returns no change if the file is already as it should be, and otherwise one. */
export function changesOf(
  file: ManagedFile,
  direction: ChangeDirection,
  empties: PreexistingEmpties,
): PlannedChange[] {
  const { path, purpose, mode } = file;
  const { text: before } = readTextFile(path);
  const after = file[direction](before);
  if (after === before) return [];
  const folder = nearestExisting(dirname(path));
  if (isEmptyFolder(folder)) empties.add(folder);

  function apply(): void {
    // Read the file again: a running host may have written to its settings since the plan was made.
    const { text, encode } = readTextFile(path);
    const rewritten = file[direction](text);
    if (rewritten === undefined) removeFile(path, (emptied) => empties.has(emptied));
    else writeInPlace(path, encode(rewritten), mode);
  }
  return [{ path, purpose, action: actionOf(before, after), apply }];
}

function actionOf(before: unknown, after: unknown): PlannedChange["action"] {
  if (before === undefined) return "create";
  return after === undefined ? "remove" : "edit";
}

import { dirname } from "node:path";
import {
  isEmptyFolder,
  nearestExisting,
  readTextFile,
  removeFile,
  writeInPlace,
} from "../../core/workspace/user-files.ts";
import type { FoundEmpty } from "./found-empty.ts";
import type { ManagedFile } from "./managed-file.ts";

export type Direction = "install" | "remove";

export interface Change {
  path: string;
  action: "create" | "edit" | "remove";
  purpose: string;
  apply(): void;
}

/** Nothing where the file is as it should be. */
export function changesOf(file: ManagedFile, direction: Direction, empties: FoundEmpty): Change[] {
  const { path, purpose, mode } = file;
  const { text: before } = readTextFile(path);
  const after = file[direction](before);
  if (after === before) return [];
  const folder = nearestExisting(dirname(path));
  if (isEmptyFolder(folder)) empties.add(folder);

  function apply(): void {
    // Read again, since a host that is running writes its own settings too.
    const { text, encode } = readTextFile(path);
    const rewritten = file[direction](text);
    if (rewritten === undefined) removeFile(path, (emptied) => empties.has(emptied));
    else writeInPlace(path, encode(rewritten), mode);
  }
  return [{ path, purpose, action: actionOf(before, after), apply }];
}

function actionOf(before: unknown, after: unknown): Change["action"] {
  if (before === undefined) return "create";
  return after === undefined ? "remove" : "edit";
}

import { statSync } from "node:fs";
import { basename } from "node:path";
import { derivedId } from "../../core/hash.ts";
import { readTextFile } from "../../core/workspace/user-files.ts";
import { PITFALLS } from "./limits.ts";
import { canonicalId } from "./pitfall.ts";

export const ID_CHARS = 8;

export function readPitfallText(file: string): string {
  if (statSync(file).size > PITFALLS.fileBytes)
    throw new Error(`it is larger than ${PITFALLS.fileBytes / 2 ** 20} MiB`);
  return readTextFile(file).text ?? "";
}

/**
 * The id of a pitfall whose front matter has none. It comes from the file's name, so all worktrees agree on
 * it.
 */
export function idFromName(name: string): string {
  const own = new RegExp(`^P-([a-z\\d]{${ID_CHARS}})[-.]`, "i").exec(basename(name))?.[1];
  return canonicalId(own ?? derivedId(ID_CHARS, basename(name).normalize("NFC")));
}

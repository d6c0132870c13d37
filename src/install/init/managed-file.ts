// A file that `init` writes, wholly or in part, with the functions that add and remove waysign's content.
import { extname } from "node:path";
import type { SharedEntry } from "../../../hooks/setup.ts";
import { WaysignError } from "../../core/errors.ts";
import { type SettingsFormat, UnreadableSettings } from "./formats/format.ts";
import { json } from "./formats/json.ts";
import { toml } from "./formats/toml.ts";
import { yaml } from "./formats/yaml.ts";
import type { PreexistingEmpties } from "./preexisting-empties.ts";

/** Maps a file's text to its new text. On either side, undefined means that there is no file. */
export type Rewrite = (text: string | undefined) => string | undefined;

export interface ManagedFile {
  path: string;
  purpose: string;
  /** The permissions to use if the file has to be created. */
  mode: number;
  /** Several hosts read the file, so it does not show which of them is connected. */
  isCommon?: boolean;
  install: Rewrite;
  remove: Rewrite;
  /** Whether the user has taken the file over by deleting its marker line. waysign then leaves it alone. */
  isTakenOver?(text: string): boolean;
}

export const MODE = { private: 0o600, plain: 0o666, program: 0o777 };

const MARK_START = "Written by waysign init";
export const MARK = `${MARK_START}, format 1. Delete this line to keep your own edits.`;

const FORMATS: Record<string, SettingsFormat> = { ".toml": toml, ".yml": yaml };

/** A file that is wholly waysign's, such as a launcher or a skill. `text` must contain `MARK`. */
export function ownFile(path: string, purpose: string, text: string, mode = MODE.plain): ManagedFile {
  const isTakenOver = (found: string): boolean => found !== "" && !found.includes(MARK_START);
  // Git may have checked the file out with CRLF line endings, which is no reason to rewrite it.
  const staysAsIs = (found: string): boolean => isTakenOver(found) || found.replaceAll("\r\n", "\n") === text;
  return {
    path,
    purpose,
    mode,
    isTakenOver,
    install: (found) => (found && staysAsIs(found) ? found : text),
    remove: (found) => (found?.includes(MARK_START) ? undefined : found),
  };
}

/** A host's settings file, in which waysign has only some entries. */
export function sharedFile(
  path: string,
  entries: readonly SharedEntry[],
  mode: number,
  empties: PreexistingEmpties,
): ManagedFile {
  const format = FORMATS[extname(path)] ?? json;

  function install(found: string | undefined): string {
    for (const entry of entries) {
      if (found !== undefined && format.isBare(found, entry)) empties.add(path);
      for (const empty of format.emptyContainers(found ?? "", entry)) empties.add(path, empty);
    }
    return entries.reduce(format.put, found ?? "");
  }

  function remove(found: string | undefined): string | undefined {
    // A file that never mentions waysign is not parsed, so that a syntax error in it cannot block an undo.
    if (!found?.includes("waysign")) return found;
    const rest = entries.reduce(
      (text, entry) => format.remove(text, entry, (inner) => empties.has(path, inner)),
      found,
    );
    const wasMade = !empties.has(path) && entries.some((entry) => format.isBare(rest, entry));
    return wasMade ? undefined : rest;
  }

  const purpose = [...new Set(entries.map((entry) => entry.purpose))].join(" and ");
  return {
    path,
    purpose,
    mode,
    isCommon: entries.some(({ isCommon }) => isCommon),
    install: withFileInErrors(path, install),
    remove: withFileInErrors(path, remove),
  };
}

function withFileInErrors(file: string, rewrite: Rewrite): Rewrite {
  return (text) => {
    try {
      return rewrite(text);
    } catch (cause) {
      if (!(cause instanceof UnreadableSettings)) throw cause;
      const { line, message } = cause;
      throw new WaysignError("bad_config", {
        message: `${file}${line ? `:${line}` : ""} ${message}.`,
        next: "Nothing changed. Correct the file, or name the other hosts with --host.",
        details: { file, line },
      });
    }
  };
}

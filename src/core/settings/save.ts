// Writes one setting or secret into its file, and keeps the rest of that file.
import { existsSync, statSync } from "node:fs";
import { WaysignError } from "../errors.ts";
import { writeOrExplain } from "../files/files.ts";
import { realPath } from "../files/paths.ts";
import { editSettings, type SettingEdit } from "./edit.ts";
import { CONFIG_BYTES_MAX } from "./limits.ts";
import type { Config } from "./load.ts";
import { parseSettingsFile } from "./parse.ts";
import { readSettingsFile } from "./read.ts";
import type { SettingKey, SettingsFileKind } from "./settings.ts";

/** An env file has no escapes, so a value needs a kind of quote that it does not hold. */
const QUOTES = ["'", "`", '"'];
const NEW_FILE_MODES = { user: 0o600, project: 0o666 };

/**
 * The new text is parsed before it is written, so the file never holds what the next command would refuse.
 */
export function saveSetting(path: string, kind: SettingsFileKind, key: SettingKey, edit: SettingEdit): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  const text = editSettings(stats ? readSettingsFile(path) : "", key, edit);
  parseSettingsFile(path, kind, text);
  if (Buffer.byteLength(text) > CONFIG_BYTES_MAX) {
    throw new WaysignError("too_large", {
      message: `${path} would be larger than ${CONFIG_BYTES_MAX} bytes.`,
      next: "Nothing changed. Take something out of it first.",
    });
  }
  const mode = kind === "project" && stats ? stats.mode : NEW_FILE_MODES[kind];
  // The file may be a link into the user's dotfiles.
  writeOrExplain(realPath(path), text, mode);
}

export function saveMapping({ files }: Config, project: string, address: string): void {
  saveSetting(files.user, "user", "knowledge_bases", { kind: "map", name: project, text: address });
}

export function secretLine(variable: string, secret: string): string {
  const quote = QUOTES.find((one) => !secret.includes(one));
  if (quote && !/\p{Cc}/u.test(secret)) return `${variable}=${quote}${secret}${quote}`;
  throw new WaysignError("bad_input", {
    message: "The password has a line break, or all three kinds of quote, which an env file cannot hold.",
    next: "Nothing changed. Ask for another password.",
  });
}

export function saveSecret({ files, secrets }: Config, variable: string, secret: string): void {
  if (secrets[variable] === secret) return;
  const lines = existsSync(files.secrets) ? readSettingsFile(files.secrets).trimEnd().split(/\r?\n/) : [];
  const others = lines.filter((line) => !new RegExp(`^\\s*(export\\s+)?${variable}\\s*=`).test(line));
  writeOrExplain(realPath(files.secrets), `${[...others, secretLine(variable, secret)].join("\n")}\n`);
}

// Writes what `team join` has settled into the user's own files, and keeps the rest of them.
import { existsSync } from "node:fs";
import { isMap, parseDocument } from "yaml";
import { WaysignError } from "../base/errors.ts";
import { writeOrExplain } from "../base/files.ts";
import { realPath } from "../base/paths.ts";
import type { Config } from "./load.ts";
import { readSettingsFile } from "./read.ts";
import { SETTINGS_FORMAT, type SettingKey } from "./settings.ts";

const MAP: SettingKey = "knowledge_bases";
/** An env file has no escapes, so a value needs a kind of quote that it does not hold. */
const QUOTES = ["'", "`", '"'];

export function saveMapping({ files }: Config, project: string, address: string): void {
  const document = parseDocument(
    existsSync(files.user) ? readSettingsFile(files.user) : `version: ${SETTINGS_FORMAT}\n`,
  );
  if (isMap(document.get(MAP))) document.setIn([MAP, project], address);
  else document.set(MAP, document.createNode({ [project]: address }));
  // The file may be a link into the user's dotfiles.
  writeOrExplain(realPath(files.user), document.toString({ lineWidth: 0 }));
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

// Adds waysign's table to a TOML settings file, and removes it. The parser drops comments, so the table is
// found by its header and edited as text. The result is then parsed to verify the edit.
import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import type { Payload } from "../../../../hooks/event.ts";
import { objectOf } from "../../../../hooks/shared/payload.ts";
import { lineEndOf, type SettingsFormat, type SettingsPath, UnreadableSettings } from "./format.ts";
import { covers, isOurServer, mergeEntry } from "./own-entries.ts";

const HEADER = /^\s*\[\[?([\w\s."'-]+|.*["'])\]\]?\s*(#.*)?$/;
const NO_CONTENT = /^\s*(#.*)?$/;

export const toml: SettingsFormat = {
  put(text, { path, value }) {
    const found = tableAt(read(text), path);
    if (found && (covers(found, value) || !isOurServer(found, value))) return text;
    const table = path.reduceRight<Payload>(
      (inner, key) => ({ [key]: inner }),
      objectOf(mergeEntry(found, value)),
    );
    const [rest, end] = [withoutTable(text, path), lineEndOf(text)];
    const added = stringify(table).trim().replaceAll("\n", end);
    if (rest === "") return added + end;
    return verifyEdit(
      text,
      rest.endsWith("\n") ? rest + end + added + end : rest + end + end + added,
      path,
      value,
    );
  },

  remove: (text, { path, value }) =>
    isOurServer(tableAt(read(text), path), value) ? verifyEdit(text, withoutTable(text, path), path) : text,
  emptyContainers: () => [],
  isBare: (text) => text.trim() === "",
};

function read(text: string): Payload {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw error instanceof TomlError ? new UnreadableSettings("is not valid TOML", error.line) : error;
  }
}

function tableAt(document: unknown, path: SettingsPath): unknown {
  return path.reduce((table, key) => objectOf(table)[key], document);
}

/** Removes a table, its subtables, and the blank line above each header. Comments stay. */
function withoutTable(text: string, path: SettingsPath): string {
  const kept: string[] = [];
  let isOurs = false;
  for (const line of text.split(/(?<=\n)/)) {
    const names = HEADER.exec(line.trimEnd())?.[1]
      ?.replace(/["'\s]/g, "")
      .split(".");
    if (names) isOurs = path.every((key, index) => names[index] === key);
    if (names && isOurs && kept.at(-1)?.trim() === "") kept.pop();
    if (!isOurs || NO_CONTENT.test(line.trimEnd())) kept.push(line);
  }
  return text.endsWith("\n") ? kept.join("") : kept.join("").replace(/\r?\n$/, "");
}

/**
 * Returns `after` if the edit changed the table and nothing else, and otherwise throws. An edit fails if the
 * table or its parent is written inline, without a header of its own.
 */
function verifyEdit(before: string, after: string, path: SettingsPath, wanted?: Payload): string {
  try {
    const table = tableAt(read(after), path);
    const isDone = wanted ? covers(table, wanted) : table === undefined;
    if (isDone && isDeepStrictEqual(withoutPath(read(before), path), withoutPath(read(after), path)))
      return after;
  } catch (error) {
    if (!(error instanceof UnreadableSettings)) throw error;
  }
  throw new UnreadableSettings(
    `must give each entry of \`${path[0]}\` a header of its own, such as [${path.join(".")}]`,
  );
}

function withoutPath(table: Payload, [key = "", ...deeper]: SettingsPath): Payload {
  const { [key]: inner, ...rest } = table;
  return deeper.length === 0 ? rest : { ...rest, [key]: withoutPath(objectOf(inner), deeper) };
}

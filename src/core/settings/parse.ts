import { isMap, isScalar, isSeq, LineCounter, type Node, parseDocument, type YAMLMap } from "yaml";
import { WaysignError } from "../errors.ts";
import { closest } from "../search/spelling.ts";
import { clip, oneLine } from "../text/text.ts";
import { valueProblem } from "./check-value.ts";
import {
  SETTING_ENTRIES,
  SETTINGS_FORMAT,
  type Setting,
  type SettingKey,
  type SettingsFileKind,
} from "./settings.ts";

export interface WrittenSetting {
  key: SettingKey;
  text: string;
  name?: string;
  line: number;
}

interface YamlEntry {
  key: string;
  value: unknown;
  line: number;
}

type LineAt = (offset?: number) => number;

const KEYS: string[] = SETTING_ENTRIES.map(([key]) => key);
const SECTIONS = KEYS.filter((key) => key.includes(".")).map((key) => key.slice(0, key.indexOf(".")));
const KEY_SHOWN_CHARS_MAX = 60;

/** The settings written in one YAML file. Values never appear in an error: one may be a password. */
export function parseSettingsFile(path: string, kind: SettingsFileKind, source: string): WrittenSetting[] {
  const lines = new LineCounter();
  const lineAt = (offset = 0): number => lines.linePos(offset).line;
  const document = parseDocument(source, { lineCounter: lines, prettyErrors: false, uniqueKeys: false });
  const { contents } = document;

  const [syntaxError] = document.errors;
  if (syntaxError) {
    const cause = syntaxError.code.toLowerCase().replaceAll("_", " ");
    const next = "Correct that line. Indent with spaces, and quote a value that holds a colon and a space.";
    throw problem(path, lineAt(syntaxError.pos[0]), `this is not valid YAML (${cause}).`, next);
  }
  if (isBlank(contents)) return [];
  if (!isMap(contents)) {
    throw problem(
      path,
      lineAt(contents?.range[0]),
      "settings must be lines of `key: value`.",
      knownKeys(kind),
    );
  }

  const entries = flatten(contents, "", lineAt);
  refuseRepeats(path, entries);
  // The version is checked before the keys: a newer file may have unknown keys, and its version is then the
  // better message.
  const version = entries.find(({ key }) => key === "version");
  if (version && textOf(version.value) !== String(SETTINGS_FORMAT)) {
    const message = `this waysign reads only \`version: ${SETTINGS_FORMAT}\` of the settings format.`;
    throw problem(path, version.line, message, "Upgrade waysign, or correct the version.");
  }
  return entries.filter((entry) => entry !== version).flatMap((entry) => check(path, kind, entry, lineAt));
}

function flatten(map: YAMLMap, prefix: string, lineAt: LineAt): YamlEntry[] {
  return map.items.flatMap(({ key: name, value }) => {
    const key = prefix + String(name);
    if (SECTIONS.includes(key) && isMap(value)) return flatten(value, `${key}.`, lineAt);
    return [{ key, value, line: lineAt((name as Node | null)?.range?.[0]) }];
  });
}

/**
 * Refuses a key that is set twice. The YAML parser's own check cannot see that `a.b` repeats `b` under `a`.
 */
function refuseRepeats(path: string, entries: readonly YamlEntry[]): void {
  const firstLines = new Map<string, number>();
  for (const { key, line } of entries.filter((entry) => KEYS.includes(entry.key))) {
    const first = firstLines.get(key);
    if (first)
      throw problem(path, line, `\`${key}\` is already set on line ${first}.`, "Keep one of the two.");
    firstLines.set(key, line);
  }
}

function check(
  path: string,
  kind: SettingsFileKind,
  { key, value, line }: YamlEntry,
  lineAt: LineAt,
): WrittenSetting[] {
  if (SECTIONS.includes(key)) {
    if (isBlank(value)) return [];
    throw problem(path, line, `\`${key}\` is a section, and takes indented keys.`, knownKeys(kind));
  }
  const found = SETTING_ENTRIES.find(([known]) => known === key);
  if (!found) {
    const meant = closest(key, [...KEYS, ...SECTIONS]);
    const shown = clip(oneLine(key), KEY_SHOWN_CHARS_MAX);
    throw problem(
      path,
      line,
      `unknown key \`${shown}\`.`,
      meant ? `Did you mean \`${meant}\`?` : knownKeys(kind),
    );
  }
  const [known, setting] = found;
  if (!setting.files.includes(kind)) {
    const home = kind === "project" ? "your own config.yaml" : "the repository's .waysign.yaml";
    throw problem(path, line, `\`${key}\` cannot be set in this file.`, `Move it to ${home}.`);
  }
  if (isBlank(value)) return [];
  return itemsOf(setting, value).map(({ item, name }) => {
    const [text, itemLine] = [
      textOf(item),
      item === value ? line : lineAt((item as Node | null)?.range?.[0]),
    ];
    const isNamed = !setting.isMap || Boolean(name);
    const wrong = valueProblem(known, setting, isNamed ? text : undefined);
    if (wrong) throw problem(path, itemLine, wrong, "Correct the value, or remove the line.");
    return { key: known, text: text ?? "", ...(name && { name }), line: itemLine };
  });
}

function itemsOf(setting: Setting<unknown>, value: unknown): { item: unknown; name?: string }[] {
  if (setting.isMap && isMap(value))
    return value.items.map((pair) => ({ item: pair.value, name: textOf(pair.key) }));
  return (setting.isList && isSeq(value) ? value.items : [value]).map((item) => ({ item }));
}

function isBlank(node: unknown): boolean {
  return node === null || (isScalar(node) && node.value === null);
}

/** A value as it is written, and not as YAML would type it, so that `project: 007` keeps its zeros. */
function textOf(node: unknown): string | undefined {
  return isScalar(node) ? (node.source ?? String(node.value)).trim() : undefined;
}

function knownKeys(kind: SettingsFileKind): string {
  const keys = SETTING_ENTRIES.filter(([, { files }]) => files.includes(kind)).map(([key]) => key);
  return `The keys of this file are: version, ${keys.join(", ")}.`;
}

function problem(file: string, line: number, message: string, next: string): WaysignError {
  return new WaysignError("bad_config", {
    message: `${file}:${line}: ${message}`,
    next,
    details: { file, line },
  });
}

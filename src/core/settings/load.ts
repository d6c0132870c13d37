import { existsSync } from "node:fs";
import { join } from "node:path";
import { WaysignError } from "../errors.ts";
import type { Env, Folders } from "../files/paths.ts";
import { ParseCache } from "./parse-cache.ts";
import { readSettingsFile } from "./read.ts";
import { readSecretsFile } from "./secrets-file.ts";
import {
  SETTING_ENTRIES,
  SETTINGS,
  type Setting,
  type SettingKey,
  type Settings,
  type SettingsFileKind,
} from "./settings.ts";

/** A setting's text, and what put it there: "default", a variable's name, or "file:line". */
export interface SettingSource {
  key: SettingKey;
  text: string;
  /** Its key, in a setting that is a map. */
  name?: string;
  source: string;
}

export interface Config {
  settings: Settings;
  /**
   * Where the values in force come from, lowest priority first: every item of a list, and the last value of
   * any other setting.
   */
  sources: SettingSource[];
  files: { user: string; secrets: string; project: string | null };
  /** The variables in the secrets file. */
  secrets: Env;
}

/**
 * Reads the settings. Each source overrides those before it: defaults, the user's file, the project's file,
 * the secrets file, variables.
 */
export async function loadConfig(env: Env, folders: Folders, worktree: string | undefined): Promise<Config> {
  const files = settingsFiles(folders, worktree);
  const secrets = readSecretsFile(files.secrets);
  return configFrom(files, secrets, [
    ...defaults(),
    ...(await fromFile(files.user, "user", folders)),
    ...(await fromFile(files.project, "project", folders)),
    ...fromVariables(secrets, ` in ${files.secrets}`),
    ...fromVariables(env),
  ]);
}

export function defaultConfig(folders: Folders, worktree: string | undefined): Config {
  return configFrom(settingsFiles(folders, worktree), {}, defaults());
}

function settingsFiles(folders: Folders, worktree: string | undefined): Config["files"] {
  return {
    user: join(folders.config, "config.yaml"),
    secrets: join(folders.config, "secrets.env"),
    project: worktree ? join(worktree, ".waysign.yaml") : null,
  };
}

function configFrom(files: Config["files"], secrets: Env, given: readonly SettingSource[]): Config {
  const byKey = new Map<SettingKey, SettingSource[]>();
  for (const one of given) {
    const own = byKey.get(one.key);
    if (own) own.push(one);
    else byKey.set(one.key, [one]);
  }
  const inForce = (key: SettingKey): SettingSource[] => winnersAmong(byKey.get(key) ?? [], SETTINGS[key]);
  let sources: SettingSource[] | undefined;
  return {
    settings: parsedOnUse(inForce),
    get sources() {
      if (sources) return sources;
      const winners = new Set([...byKey.keys()].flatMap(inForce));
      sources = given.filter((one) => winners.has(one));
      return sources;
    },
    files,
    secrets,
  };
}

/**
 * Parses each setting when it is first read. A hook reads only a few, and parsing all would cost it a
 * millisecond.
 */
function parsedOnUse(inForce: (key: SettingKey) => SettingSource[]): Settings {
  const settings = {} as Settings;
  function parse(key: SettingKey): unknown {
    const setting: Setting<unknown> = SETTINGS[key];
    const values = inForce(key).map(({ text, name }) => setting.parse(text, name));
    const value = setting.isList ? values : values[0];
    Object.defineProperty(settings, key, { value });
    return value;
  }
  for (const key of Object.keys(SETTINGS) as SettingKey[])
    Object.defineProperty(settings, key, { enumerable: true, configurable: true, get: () => parse(key) });
  return settings;
}

/** Of the values that were given for one setting, those that count. */
function winnersAmong(own: SettingSource[], { isList, sticks, parse }: Setting<unknown>): SettingSource[] {
  if (own.length < 2) return own;
  const stuck = sticks === undefined ? undefined : own.find(({ text }) => parse(text) === sticks);
  return stuck ? [stuck] : own.slice(isList ? 0 : -1);
}

function defaults(): SettingSource[] {
  return SETTING_ENTRIES.flatMap(([key, { default: text }]) =>
    text === undefined ? [] : { key, text, source: "default" },
  );
}

export async function fromFile(
  path: string | null,
  kind: SettingsFileKind,
  { data }: Folders,
): Promise<SettingSource[]> {
  if (!path || !existsSync(path)) return [];
  const source = readSettingsFile(path);
  const parsed = new ParseCache(data, kind, path, source);
  const written =
    parsed.read() ?? parsed.save((await import("./parse.ts")).parseSettingsFile(path, kind, source));
  return written.map(({ line, ...setting }) => ({ ...setting, source: `${path}:${line}` }));
}

function fromVariables(env: Env, where = ""): SettingSource[] {
  const sources: SettingSource[] = [];
  for (const [key, { variable, parse, form }] of SETTING_ENTRIES) {
    const text = variable && env[variable]?.trim();
    if (!variable || !text) continue;
    if (parse(text) === undefined) {
      throw new WaysignError("bad_config", {
        message: `${variable}${where} must be ${form}.`,
        next: "Correct the variable, or unset it.",
      });
    }
    sources.push({ key, text, source: variable + where });
  }
  return sources;
}

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf, WaysignError } from "../base/errors.ts";
import { CONFIG_BYTES_MAX } from "../base/limits.ts";
import type { Env, Folders } from "../base/paths.ts";
import { decode } from "../failure/decode.ts";
import { SETTING_ENTRIES, type SettingKey, type Settings, type SettingsFileKind } from "./settings.ts";

/** A setting's text, and what put it there: "default", a variable's name, or "file:line". */
export interface SettingSource {
  key: SettingKey;
  text: string;
  source: string;
}

export interface Config {
  settings: Settings;
  /** Those in force: all of a list's, and the last of any other. */
  sources: SettingSource[];
  files: { user: string; project: string | null };
}

/** Later wins: defaults, the user's file, the project's file, variables. */
export async function loadConfig(env: Env, folders: Folders, worktree: string | undefined): Promise<Config> {
  const files = settingsFiles(folders, worktree);
  return configFrom(files, [
    ...defaults(),
    ...(await fromFile(files.user, "user")),
    ...(await fromFile(files.project, "project")),
    ...fromVariables(env),
  ]);
}

export function defaultConfig(folders: Folders, worktree: string | undefined): Config {
  return configFrom(settingsFiles(folders, worktree), defaults());
}

function settingsFiles(folders: Folders, worktree: string | undefined): Config["files"] {
  return {
    user: join(folders.config, "config.yaml"),
    project: worktree ? join(worktree, ".waysign.yaml") : null,
  };
}

function configFrom(files: Config["files"], given: readonly SettingSource[]): Config {
  const sources = SETTING_ENTRIES.flatMap(([key, { isList, sticks, parse }]) => {
    const own = given.filter((one) => one.key === key);
    return own.find(({ text }) => parse(text) === sticks) ?? own.slice(isList ? 0 : -1);
  });
  const values = SETTING_ENTRIES.map(([key, { isList, parse }]) => {
    const parsed = sources.filter((one) => one.key === key).map(({ text }) => parse(text));
    return [key, isList ? parsed : parsed[0]];
  });
  return { settings: Object.fromEntries(values) as Settings, sources, files };
}

function defaults(): SettingSource[] {
  return SETTING_ENTRIES.flatMap(([key, { default: text }]) =>
    text === undefined ? [] : { key, text, source: "default" },
  );
}

async function fromFile(path: string | null, kind: SettingsFileKind): Promise<SettingSource[]> {
  if (!path || !existsSync(path)) return [];
  const { parseSettingsFile } = await import("./parse.ts");
  const written = parseSettingsFile(path, kind, readSettingsFile(path));
  return written.map(({ key, text, line }) => ({ key, text, source: `${path}:${line}` }));
}

function readSettingsFile(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > CONFIG_BYTES_MAX) throw new Error(`it is larger than ${CONFIG_BYTES_MAX} bytes`);
    return decode(readFileSync(path));
  } catch (cause) {
    throw new WaysignError("bad_config", {
      message: `Cannot read the settings in ${path}: ${messageOf(cause)}.`,
      next: "Make it a readable YAML file, or move it aside.",
      cause,
    });
  }
}

function fromVariables(env: Env): SettingSource[] {
  const sources: SettingSource[] = [];
  for (const [key, { variable, parse, form }] of SETTING_ENTRIES) {
    const text = variable && env[variable]?.trim();
    if (!variable || !text) continue;
    if (parse(text) === undefined) {
      throw new WaysignError("bad_config", {
        message: `${variable} must be ${form}.`,
        next: "Correct the variable, or unset it.",
      });
    }
    sources.push({ key, text, source: variable });
  }
  return sources;
}

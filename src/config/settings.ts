// Every setting once. Nothing here loads a parser, since most calls find no settings file.

import { posix } from "node:path";
import { DURATION_FORM, parseDuration } from "../base/duration.ts";
import { PROJECT_NAME_CHARS_MAX } from "../base/limits.ts";
import { parseDatabaseUrl } from "./database-url.ts";
import { patternProblem } from "./pattern.ts";

export const SETTINGS_FORMAT = 1;

/** `.waysign.yaml` comes with a clone, so it may set nothing that reaches outside the repository. */
export type SettingsFileKind = "user" | "project";

export interface Setting<Value> {
  files: readonly SettingsFileKind[];
  variable?: string;
  /** As a person would write it. */
  default?: string;
  /** A list, to which each file adds. `parse` then takes one item. */
  isList?: boolean;
  /** Completes "must be …". */
  form: string;
  /** Completes "this one …", where the form alone does not say what is wrong. */
  problem?(text: string): string | undefined;
  /** Undefined for text that does not have the form. */
  parse(text: string): Value | undefined;
}

const duration = {
  form: DURATION_FORM,
  parse: (text: string): number | undefined => parseDuration(text) || undefined,
};

export const SETTINGS = {
  project: {
    files: ["project"],
    form: `a name of at most ${PROJECT_NAME_CHARS_MAX} characters, on one line`,
    parse: (text) => (/^\P{Cc}+$/u.test(text) && text.length <= PROJECT_NAME_CHARS_MAX ? text : undefined),
  },
  "database.url": {
    files: ["user"],
    variable: "WAYSIGN_DATABASE_URL",
    form: "an address such as postgres://user@host:5432/database, with special characters percent-encoded",
    parse: (text) => (parseDatabaseUrl(text) ? text : undefined),
  },
  "board.stale_after": {
    files: ["user", "project"],
    variable: "WAYSIGN_STALE_AFTER",
    default: "15m",
    ...duration,
  },
  "tasks.folder": {
    files: ["user", "project"],
    default: "docs/progress/tasks",
    form: "a folder inside the repository, such as docs/tasks",
    parse: (text) => {
      const folder = posix.normalize(text.replaceAll("\\", "/")).replace(/\/$/, "");
      return /^(\/|~|\w:|\.\.?(\/|$)|$)|(^|\/)\.git(\/|$)|\p{Cc}/iu.test(folder) ? undefined : folder;
    },
  },
  "redact.patterns": {
    files: ["user", "project"],
    isList: true,
    form: "a list of regular expressions",
    problem: patternProblem,
    parse: (text) => (patternProblem(text) ? undefined : text),
  },
  "daemon.idle_after": { files: ["user"], default: "5m", ...duration },
} as const satisfies Record<string, Setting<unknown>>;

export type SettingKey = keyof typeof SETTINGS;

type Parsed<Key extends SettingKey> = NonNullable<ReturnType<(typeof SETTINGS)[Key]["parse"]>>;

export type Settings = {
  [Key in SettingKey]: (typeof SETTINGS)[Key] extends { isList: true }
    ? Parsed<Key>[]
    : Parsed<Key> | ((typeof SETTINGS)[Key] extends { default: string } ? never : undefined);
};

export const SETTING_ENTRIES = Object.entries(SETTINGS) as [SettingKey, Setting<unknown>][];

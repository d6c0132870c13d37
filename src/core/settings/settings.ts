// Every setting: the files that may set it, its variable, its default and how its text is parsed. meanings.ts
// says what each is for.
import { isAbsolute, posix } from "node:path";
import { MACHINE_NAME_CHARS_MAX, PATH_CHARS_MAX, PROJECT_NAME_CHARS_MAX } from "../limits.ts";
import { projectPattern } from "../text/project-patterns.ts";
import { canonicalName, PLAIN_NAME } from "../text/text.ts";
import { DURATION_FORM, formatDuration, parseDuration } from "../time/duration.ts";
import { parseDatabaseUrl, publicAddress } from "./database-url.ts";
import { LOCATION_FORM, parseLocation, parseServiceUrl, SERVICE_URL_FORM } from "./knowledge-location.ts";
import { HOOK_DEADLINE_MS_MAX, MODEL_NAME_CHARS_MAX } from "./limits.ts";

export const SETTINGS_FORMAT = 1;

/** `.waysign.yaml` comes with a clone, so it may set nothing that reaches outside the repository. */
export type SettingsFileKind = "user" | "project";

export interface Setting<Value> {
  files: readonly SettingsFileKind[];
  variable?: string;
  /** The default, as a person would write it. */
  default?: string;
  /** The setting is a list, to which each file adds. `parse` then takes one item. */
  isList?: boolean;
  /** The list is written as a map. `parse` then takes each item's name too. */
  isMap?: boolean;
  /** Removes from a value what must not be shown, such as a password. */
  shown?(text: string): string;
  /** The value is never shown. A pattern to redact may spell out the very secret that it hides. */
  isSecret?: boolean;
  choices?: readonly string[];
  /** The more cautious of its values. Once one file gives it, no other file can override it. */
  sticks?: Value;
  /** The values that it takes, worded to follow "must be". */
  form: string;
  /** A regular expression, which `valueProblem` checks more closely than `parse` does. */
  isRegExp?: boolean;
  /** The value, or undefined for text that is not valid. */
  parse(text: string, name?: string): Value | undefined;
}

/** Any control character. `\p{Cc}` would do, but its tables take a millisecond to load. */
const CONTROL_CHARACTER = /[^ -~\xa0-\uffff]/;

const duration = {
  form: DURATION_FORM,
  parse: (text: string): number | undefined => parseDuration(text) || undefined,
};

const deadline = {
  files: ["user"],
  form: `a duration of at most ${formatDuration(HOOK_DEADLINE_MS_MAX)}, such as 500ms`,
  parse(text: string): number | undefined {
    const ms = duration.parse(text);
    return ms && ms <= HOOK_DEADLINE_MS_MAX ? ms : undefined;
  },
} as const;

const name = (charsMax: number) => ({
  form: `a name of at most ${charsMax} characters, on one line`,
  parse: (text: string): string | undefined =>
    text !== "" && !CONTROL_CHARACTER.test(text) && text.length <= charsMax ? text : undefined,
});

const oneOf = <const Value extends string>(values: readonly Value[]) => ({
  form: `${values.slice(0, -1).join(", ")} or ${values.at(-1)}`,
  choices: values,
  parse: (text: string): Value | undefined => values.find((value) => value === text.toLowerCase()),
});

const toggle = {
  files: ["user", "project"],
  default: "true",
  form: "true or false",
  choices: ["true", "false"],
  parse(text: string): boolean | undefined {
    if (/^(true|on|yes)$/i.test(text)) return true;
    return /^(false|off|no)$/i.test(text) ? false : undefined;
  },
} as const;

const patterns = {
  files: ["user", "project"],
  isList: true,
  parse: (text: string): string | undefined => (text && text.length <= PATH_CHARS_MAX ? text : undefined),
} as const;

const period = { files: ["user", "project"], ...duration } as const;

const amount = {
  files: ["user", "project"],
  form: "a whole number from 1 to 999",
  parse: (text: string): number | undefined => (/^[1-9]\d{0,2}$/.test(text) ? Number(text) : undefined),
} as const;

const projectFolder = {
  files: ["user", "project"],
  form: "a folder inside the repository, such as docs/notes",
  parse(text: string): string | undefined {
    const folder = posix.normalize(text.replaceAll("\\", "/")).replace(/\/$/, "");
    const isOutside = /^(\/|~|\w:|\.\.?(\/|$)|$)|(^|\/)\.git(\/|$)/i.test(folder);
    return isOutside || CONTROL_CHARACTER.test(folder) ? undefined : folder;
  },
} as const;

const userFolder = {
  files: ["user"],
  form: "a full path, or one that starts with ~/",
  parse: (text: string): string | undefined => (isAbsolute(text) || text.startsWith("~/") ? text : undefined),
} as const;

const providerUrl = {
  files: ["user"],
  form: "an address such as http://localhost:11434/v1, without a password",
  // Some providers take their key in the address's query, so that is never shown.
  shown: (text: string): string => text.replace(/[?#].*/s, ""),
  parse(text: string): string | undefined {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url.href : undefined;
  },
} as const;

const model = { files: ["user"], ...name(MODEL_NAME_CHARS_MAX) } as const;

export const DEFAULT_NAMESPACE = "default";

export const SETTINGS = {
  project: { files: ["project"], ...name(PROJECT_NAME_CHARS_MAX) },
  "database.url": {
    files: ["user"],
    variable: "WAYSIGN_DATABASE_URL",
    form: "an address such as postgres://user@host:5432/database, with special characters percent-encoded",
    parse: (text) => (parseDatabaseUrl(text) ? text : undefined),
    shown: publicAddress,
  },
  "service.url": {
    files: ["user"],
    variable: "WAYSIGN_SERVICE_URL",
    form: SERVICE_URL_FORM,
    parse: parseServiceUrl,
  },
  "service.ca_file": {
    files: ["user"],
    variable: "WAYSIGN_SERVICE_CA_FILE",
    form: "a full path",
    parse: (text) => (isAbsolute(text) ? text : undefined),
  },
  knowledge_bases: {
    files: ["user"],
    isList: true,
    isMap: true,
    form: `a map from projects to ${LOCATION_FORM}`,
    shown: (text) => (parseDatabaseUrl(text) ? publicAddress(text) : text),
    parse(text, projects = "") {
      const base = parseLocation(text);
      return base && { projects: projectPattern(projects), base };
    },
  },
  machine: {
    files: ["user"],
    variable: "WAYSIGN_MACHINE",
    ...name(MACHINE_NAME_CHARS_MAX),
  },
  "board.stale_after": {
    files: ["user", "project"],
    variable: "WAYSIGN_STALE_AFTER",
    default: "15m",
    ...duration,
  },
  "conflicts.base": {
    files: ["user", "project"],
    form: "a branch's name, such as develop",
    parse: (text) =>
      /^[^\s~^:?*[\\-][^\s~^:?*[\\]*$/.test(text) ? text.replace(/^origin\//, "") : undefined,
  },
  "tasks.folder": { ...projectFolder, default: "docs/progress/tasks" },
  // Further turns spend the user's tokens, so a clone cannot ask for them.
  "tasks.offer_next": { ...toggle, files: ["user"], variable: "WAYSIGN_OFFER_NEXT", default: "false" },
  // It sends the tasks to a server, so a clone cannot ask for it.
  "tasks.shared": { ...toggle, files: ["user"], variable: "WAYSIGN_SHARED_TASKS", default: "false" },
  "pitfalls.folder": { ...projectFolder, default: "docs/pitfalls" },
  "pitfalls.personal_folder": userFolder,
  "pitfalls.half_life": { ...period, default: "90d" },
  "pitfalls.verify_after": { ...period, default: "90d" },
  "pitfalls.archive_after": { ...period, default: "180d" },
  "pitfalls.promote_hits": { ...amount, default: "3" },
  "pitfalls.gap_hits": { ...amount, default: "3" },
  "rules.budget": { ...amount, default: "15" },
  "playbooks.folder": { ...projectFolder, default: "docs/playbooks" },
  "playbooks.packages": {
    files: ["user", "project"],
    variable: "WAYSIGN_PACKAGES",
    default: "assist",
    ...oneOf(["off", "shadow", "assist", "authoritative"]),
  },
  "cases.grace": { files: ["user"], default: "1d", ...duration },
  "library.folder": { ...userFolder, variable: "WAYSIGN_LIBRARY" },
  "library.namespace": {
    files: ["user", "project"],
    default: DEFAULT_NAMESPACE,
    form: PLAIN_NAME.form,
    parse: (text) => (PLAIN_NAME.fits(text) ? canonicalName(text) : undefined),
  },
  "library.conversations": { ...toggle, files: ["user"], default: "false" },
  "library.counts": { ...toggle, files: ["user"], variable: "WAYSIGN_LIBRARY_COUNTS" },
  "providers.enabled": { ...toggle, files: ["user"], variable: "WAYSIGN_PROVIDERS" },
  "providers.url": providerUrl,
  "providers.embedding_url": providerUrl,
  "providers.embedding_model": model,
  "providers.judge_model": model,
  "providers.writer_model": model,
  "providers.answer_model": model,
  "providers.min_similarity": {
    files: ["user"],
    default: "0.5",
    form: "a number from 0 to 1",
    parse: (text) => (/^(0(\.\d+)?|1(\.0+)?)$/.test(text) ? Number(text) : undefined),
  },
  "providers.search_deadline": { files: ["user"], default: "10s", ...duration },
  "providers.deadline": { files: ["user"], default: "2m", ...duration },
  "redact.patterns": {
    files: ["user", "project"],
    isList: true,
    isSecret: true,
    form: "a list of regular expressions",
    isRegExp: true,
    parse: (text) => text,
  },
  // A clone must not turn on again what its user has turned off.
  "capture.failures": { ...toggle, files: ["user"] },
  "capture.ignore_commands": {
    ...patterns,
    form: 'a list of commands, such as terraform or "npm run deploy*"',
  },
  "capture.ignore_paths": { ...patterns, form: 'a list of paths or globs, such as vendor or "*.pem"' },
  "notices.greeting": toggle,
  "notices.brief": toggle,
  "notices.fixes": toggle,
  "notices.new_failures": { ...toggle, default: "false" },
  "notices.mail": toggle,
  "notices.tasks": toggle,
  "notices.wake": { ...toggle, sticks: false },
  "notify.desktop": { ...toggle, files: ["user"], default: "false" },
  "notify.command": {
    files: ["user"],
    // It may hold a webhook's address or a token.
    isSecret: true,
    form: "a shell command on one line, such as notify-send",
    parse: (text) => (text.trim() && !CONTROL_CHARACTER.test(text) ? text : undefined),
  },
  "learning.diffs": { ...toggle, sticks: false },
  "learning.approved_only": { ...toggle, default: "false", sticks: true },
  "reservations.on_edit": {
    files: ["user", "project"],
    default: "warn",
    ...oneOf(["warn", "block", "off"]),
  },
  "hooks.deadline": { ...deadline, default: "1s" },
  "hooks.search_deadline": { ...deadline, default: "300ms" },
  "hooks.resident": { ...toggle, files: ["user"] },
  "ci.deadline": { files: ["user"], variable: "WAYSIGN_CI_DEADLINE", default: "10s", ...duration },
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

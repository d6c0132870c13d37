// The `config` operations, which show, set and unset settings for the CLI and the web UI.
import { isAbsolute } from "node:path";
import * as z from "zod/mini";
import { WaysignError } from "../../core/errors.ts";
import { PATH_CHARS_MAX } from "../../core/limits.ts";
import type { Context } from "../../core/operations/context.ts";
import { count, flag, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { closest } from "../../core/search/spelling.ts";
import { valueProblem } from "../../core/settings/check-value.ts";
import type { SettingEdit } from "../../core/settings/edit.ts";
import { secretVariable } from "../../core/settings/knowledge-location.ts";
import { fromFile, type SettingSource } from "../../core/settings/load.ts";
import { MEANINGS } from "../../core/settings/meanings.ts";
import {
  SETTING_ENTRIES,
  type Setting,
  type SettingKey,
  type SettingsFileKind,
} from "../../core/settings/settings.ts";
import { plural } from "../../core/text/text.ts";
import { addressOf, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import { insideWorktree, requireWorktree } from "../../core/workspace/project-files.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import { LIST_ROWS_MAX } from "../../fixes/limits.ts";

const HIDDEN = "<hidden>";

export const config = defineOperation({
  name: "config",
  summary: "See the settings in force, and where each comes from.",
  input: z.object({}),
  async run({ workspace }) {
    const { data, state } = workspace.folders;
    const location = knowledgeLocationOf(workspace);
    const secret =
      location.kind === "embedded"
        ? null
        : { variable: secretVariable(location), is_set: location.secret !== undefined };
    return {
      knowledge_base: { kind: location.kind, address: addressOf(workspace, location), secret },
      settings: await settingViews(workspace),
      files: workspace.config.files,
      folders: { data, state, board: workspace.boardFolder },
    };
  },
});

const settingFields = {
  key: text("As `waysign config` names it", PATH_CHARS_MAX),
  project: flag("In the repository's .waysign.yaml, and not in your own file"),
};

export const configSet = defineOperation({
  name: "config set",
  summary: "Change a setting, or add to one that is a list. Comments in the file stay.",
  input: z.object({ ...settingFields, value: text("The new value", PATH_CHARS_MAX) }),
  run(context, { value, ...named }) {
    const [key, setting] = settingNamed(named.key);
    const typed = value.trim();
    if (setting.isMap) throw refusal(`\`${key}\` is a map.`, "`waysign team join` adds to it.");
    const wrong = valueProblem(key, setting, typed);
    if (wrong) throw refusal(wrong, "Correct the value.");
    return editSetting(context, named, { kind: setting.isList ? "add" : "set", text: typed });
  },
});

export const configUnset = defineOperation({
  name: "config unset",
  summary: "Take a setting out of its file.",
  input: z.object({
    ...settingFields,
    entry: z.optional(count("Only this entry of a list", 1, LIST_ROWS_MAX)),
  }),
  run: (context, { entry, ...named }) =>
    editSetting(context, named, { kind: "remove", index: entry === undefined ? undefined : entry - 1 }),
});

async function editSetting(context: Context, named: { key: string; project?: boolean }, edit: SettingEdit) {
  const { workspace } = context;
  const [key, { files }] = settingNamed(named.key);
  const kind = named.project || !files.includes("user") ? "project" : "user";
  if (!files.includes(kind))
    throw refusal(`\`${key}\` cannot be set in a file that comes with a clone.`, "Set it in your own file.");
  const path = kind === "user" ? workspace.config.files.user : projectFile(workspace);
  const entries = (await fromFile(path, kind, workspace.folders)).filter((one) => one.key === key);
  if (edit.kind === "remove" && (edit.index ?? 0) >= entries.length) {
    const has =
      entries.length === 0 ? "does not set" : `has ${plural(entries.length, "entry", "entries")} in`;
    throw new WaysignError("not_found", {
      message: `${path} ${has} \`${key}\`.`,
      next: "See `waysign config`.",
    });
  }
  const isListed = edit.kind === "add" && entries.some((entry) => entry.text === edit.text);
  if (isListed) context.warn("The list has this entry already.");
  else (await import("../../core/settings/save.ts")).saveSetting(path, kind, key, edit);

  const reopened = await Workspace.open(workspace.caller);
  const setting = (await settingViews(reopened))[key];
  if (edit.kind === "set" && !setting.source.startsWith(reopened.config.files[kind] ?? path))
    context.warn(`It is saved, but the value from ${setting.source} comes before it.`);
  return { key, path, setting, changed: !isListed };
}

function settingNamed(name: string): [SettingKey, Setting<unknown>] {
  const found = SETTING_ENTRIES.find(([key]) => key === name);
  if (found) return found;
  const meant = closest(name, Object.keys(MEANINGS));
  throw refusal(
    "There is no setting of that name.",
    meant ? `Did you mean \`${meant}\`?` : "See `waysign config`.",
  );
}

function projectFile(workspace: Workspace): string {
  requireWorktree(workspace);
  const path = insideWorktree(workspace, ".waysign.yaml");
  if (path) return path;
  throw refusal(".waysign.yaml is a link that leads out of the worktree.", "Edit that file by hand.");
}

const refusal = (message: string, next: string): WaysignError =>
  new WaysignError("bad_input", { message, next: `Nothing changed. ${next}` });

export type SettingView = Awaited<ReturnType<typeof settingViews>>[SettingKey];

async function settingViews(workspace: Workspace) {
  const { sources, files } = workspace.config;
  const inFiles: Record<SettingsFileKind, SettingSource[]> = {
    user: await fromFile(files.user, "user", workspace.folders),
    project: await fromFile(files.project, "project", workspace.folders),
  };
  const views = SETTING_ENTRIES.map(([key, setting]) => {
    const { isList = false, isMap = false, choices = null, form } = setting;
    const shownOf = (all: SettingSource[]) =>
      all.filter((one) => one.key === key).map((one) => shownEntry(workspace, setting, one));
    const inForce = shownOf(sources);
    const view = {
      value: isList ? plural(inForce.length, "entry", "entries") : (inForce[0]?.text ?? null),
      source: inForce.map(({ source }) => source).join(", ") || "default",
      meaning: MEANINGS[key],
      default: setting.default ?? null,
      ...{ form, choices, is_list: isList, is_map: isMap },
      /** The entries in each settings file that may hold this setting, whether or not they are in force. */
      written: Object.fromEntries(setting.files.map((kind) => [kind, shownOf(inFiles[kind])])),
    };
    return [key, view] as const;
  });
  return Object.fromEntries(views) as Record<SettingKey, (typeof views)[number][1]>;
}

function shownEntry(
  { redact }: Workspace,
  setting: Setting<unknown>,
  { text: real, name, source }: SettingSource,
) {
  // An absolute path is not redacted: that would only hide the user's own home folder from them.
  const harmless = isAbsolute(real) ? real : redact(real);
  const shown = setting.isSecret ? HIDDEN : (setting.shown?.(real) ?? harmless);
  return { text: name ? `${name}: ${shown}` : shown, masked: shown !== real, source };
}

import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { SettingKey, SettingsFileKind } from "../../../../../core/settings/settings.ts";
import type { SettingView } from "../../../../../install/config/operations.ts";
import { call } from "../../data/api.ts";
import { useAction } from "../../data/hooks.ts";
import { useToast } from "../../data/toast.ts";
import { type FieldReader, onSubmit } from "../../parts/forms.tsx";
import { ErrorNotice } from "../../parts/request-state.tsx";
import { Badge, TextWithCode } from "../../parts/text.tsx";

/** What a person has typed or chosen, and not yet saved. */
export interface Draft {
  text: string | undefined;
  set(text: string): void;
  /** Ends the draft, unless more has been typed since `sent` was. */
  drop(sent: string | undefined): void;
}

interface SettingProps {
  name: SettingKey;
  setting: SettingView;
  file: SettingsFileKind;
  draft: Draft;
  onChanged(): void;
}

export function Setting({ name, setting: loaded, file, draft, onChanged }: SettingProps): JSX.Element {
  const id = useId();
  const toast = useToast();
  const { error, run } = useAction();
  // A write's answer is shown until the next load, which may be slow or fail.
  const [answer, setAnswer] = useState<{ replaces: SettingView; setting: SettingView }>();
  const setting = answer?.replaces === loaded ? answer.setting : loaded;
  const { is_list: isList, is_map: isMap, meaning, value, source } = setting;
  const entries = setting.written[file] ?? [];
  const own = isList ? undefined : entries[0];
  const named = { key: name, project: file === "project" };

  function showWritten(written: SettingView): void {
    setAnswer({ replaces: loaded, setting: written });
    onChanged();
  }
  async function save(field: FieldReader): Promise<void> {
    const typed = field("value");
    // A masked value also shows as an empty field, so saving that must not erase the setting.
    if (!typed) return own && !own.masked ? remove() : toast(whyNothingIsSaved(name, isList, own));
    const result = await run("config/set", { ...named, value: typed }, ({ changed }) =>
      changed ? `\`${name}\` is saved.` : "Nothing was added.",
    );
    if (!result) return;
    // The typed value may hold a secret, so the field goes back to the masked value that the server returns.
    draft.drop(draft.text);
    showWritten(result.setting);
  }
  async function remove(entry?: number): Promise<void> {
    const result = await run("config/unset", { ...named, entry }, ({ setting: now }) =>
      entry
        ? "The entry is removed."
        : `\`${name}\` is taken out of the file. It is now ${now.value ?? "not set"}.`,
    );
    if (!result) return;
    if (!entry) draft.drop(draft.text);
    showWritten(result.setting);
  }
  /**
   * Entries are removed by number, so first check that no editor or other tab has changed the list meanwhile.
   */
  async function removeEntry(entry: number): Promise<void> {
    const inFile = (await call("config", {})).value?.settings[name].written[file];
    if (!inFile || JSON.stringify(inFile) === JSON.stringify(entries)) return remove(entry);
    toast("The file has changed meanwhile, so nothing was removed. This is the list now.");
    onChanged();
  }

  return (
    <form class="setting" aria-label={name} onSubmit={onSubmit(save)}>
      <div>
        <label for={id} class="path">
          {name}
        </label>{" "}
        {draft.text !== undefined && draft.text !== shownText(own) && <Badge tone="warn">not saved</Badge>}
        <p class="note">
          <TextWithCode text={meaning} />
        </p>
        {!isList && source !== "default" && source !== own?.source && (
          <p class="note">
            In force: <b>{value}</b>, from {source}
          </p>
        )}
      </div>
      <div class="stack tight">
        {isList &&
          entries.map(({ text }, index) => (
            <div key={index} class="row apart">
              <code>{text}</code>
              <button
                type="button"
                class="small"
                aria-label={`Remove entry ${index + 1}`}
                onClick={() => removeEntry(index + 1)}
              >
                Remove
              </button>
            </div>
          ))}
        {isMap ? (
          entries.length === 0 && <span class="note">No entries</span>
        ) : (
          <div class="row">
            <Control id={id} setting={setting} own={own} draft={draft} />
            <button type="submit" class="small">
              {isList ? "Add" : "Save"}
            </button>
            {own && (
              <button type="button" class="small" onClick={() => remove()}>
                Reset
              </button>
            )}
          </div>
        )}
        <ErrorNotice error={error} />
      </div>
    </form>
  );
}

type Entry = { text: string; masked: boolean };

const shownText = (own: Entry | undefined): string => (own && !own.masked ? own.text : "");

function whyNothingIsSaved(name: SettingKey, isList: boolean, own: Entry | undefined): string {
  if (isList) return "Nothing was added. Type an entry first.";
  if (own)
    return `Nothing changed: \`${name}\` keeps its hidden value. Type a new one, or press Reset to remove it.`;
  return `Nothing changed: this file does not set \`${name}\`.`;
}

interface ControlProps {
  id: string;
  setting: SettingView;
  own: Entry | undefined;
  draft: Draft;
}

function Control({ id, setting, own, draft }: ControlProps): JSX.Element {
  const defaultText = setting.default === null ? "" : `${setting.default} (default)`;
  const { text = "", masked = false } = own ?? {};
  const shared = {
    id,
    class: "grow",
    name: "value",
    value: draft.text ?? shownText(own),
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => draft.set(currentTarget.value),
  };
  if (setting.choices) {
    // The file may spell a choice differently, such as `off` for false, so its value is offered too.
    const choices = new Set([...setting.choices, ...(own ? [text] : [])]);
    return (
      <select {...shared}>
        <option value="">{defaultText}</option>
        {[...choices].map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  return (
    <input
      {...shared}
      title={`It must be ${setting.form}`}
      autocomplete="off"
      spellcheck={false}
      placeholder={masked ? `${text} (partly hidden)` : defaultText}
    />
  );
}

import type { JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import type { SettingKey, SettingsFileKind } from "../../../../../core/settings/settings.ts";
import type { SettingView } from "../../../../../install/config/operations.ts";
import { call } from "../../data/api.ts";
import { useAction } from "../../data/hooks.ts";
import { useToast } from "../../data/toast.ts";
import { type FieldReader, onSubmit } from "../../parts/forms.tsx";
import { ErrorNotice } from "../../parts/request-state.tsx";
import { TextWithCode } from "../../parts/text.tsx";

interface SettingProps {
  name: SettingKey;
  setting: SettingView;
  file: SettingsFileKind;
  onChanged(): void;
}

export function Setting({ name, setting, file, onChanged }: SettingProps): JSX.Element {
  const id = useId();
  const form = useRef<HTMLFormElement>(null);
  const toast = useToast();
  const { error, run } = useAction();
  const { is_list: isList, is_map: isMap, meaning, value, source } = setting;
  const entries = setting.written[file] ?? [];
  const own = isList ? undefined : entries[0];
  const named = { key: name, project: file === "project" };

  function showSaved(): void {
    // The typed value may hold a secret, so the field is reset to the masked value that the server returns.
    form.current?.reset();
    onChanged();
  }
  async function save(field: FieldReader): Promise<void> {
    // A masked value also shows as an empty field, so saving an empty field must not erase the setting.
    if (!field("value")) return;
    if (await run("config/set", { ...named, value: field("value") }, () => `\`${name}\` is saved.`))
      showSaved();
  }
  async function remove(entry?: number): Promise<void> {
    if (await run("config/unset", { ...named, entry }, () => "It is removed from the file.")) showSaved();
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
    <form ref={form} class="setting" aria-label={name} onSubmit={onSubmit(save)}>
      <div>
        <label for={id} class="path">
          {name}
        </label>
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
            <Control id={id} setting={setting} own={own} />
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

interface ControlProps {
  id: string;
  setting: SettingView;
  own: { text: string; masked: boolean } | undefined;
}

/**
 * Sets an option's `defaultSelected`, which a form's reset goes back to and Preact's `selected` does not set.
 */
function asDefault(isDefault: boolean): (option: HTMLOptionElement | null) => void {
  return (option) => {
    if (option) option.defaultSelected = isDefault;
  };
}

function Control({ id, setting, own }: ControlProps): JSX.Element {
  const defaultText = setting.default === null ? "" : `${setting.default} (default)`;
  if (setting.choices) {
    // The file may spell a choice differently, such as `off` for false, so its value is offered too.
    const choices = new Set([...setting.choices, ...(own ? [own.text] : [])]);
    return (
      <select id={id} class="grow" name="value">
        {!own && <option value="">{defaultText}</option>}
        {[...choices].map((choice) => (
          <option key={choice} ref={asDefault(choice === own?.text)}>
            {choice}
          </option>
        ))}
      </select>
    );
  }
  const { text = "", masked = false } = own ?? {};
  const placeholder = masked ? `${text} (partly hidden)` : defaultText;
  return (
    <input
      id={id}
      class="grow"
      name="value"
      title={`It must be ${setting.form}`}
      autocomplete="off"
      spellcheck={false}
      placeholder={placeholder}
      defaultValue={masked ? "" : text}
    />
  );
}

// The form fields of a review item. What is typed into them stays in the tab's `sessionStorage` until the
// item is decided, so it outlives a move to another item, a link and Back, and a reload.
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { Field } from "../../parts/forms.tsx";
import { DetailList } from "../../parts/text.tsx";

/** The values of the fields that the person has changed, by name. */
type Draft = Record<string, string | boolean>;

/** The key of the item that the fields belong to. */
export const DraftOf = createContext("");

const STORED_AS = "waysign-drafts";
const drafts = new Map<string, Draft>(
  withStorage(() => JSON.parse(sessionStorage.getItem(STORED_AS) ?? "[]")),
);

/** In a browser that blocks storage, the drafts last only until a reload. */
function withStorage<Value>(use: () => Value): Value | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function storeDrafts(): void {
  withStorage(() => sessionStorage.setItem(STORED_AS, JSON.stringify([...drafts])));
}

export function discardDraft(itemKey: string): void {
  if (drafts.delete(itemKey)) storeDrafts();
}

function useDraftField(name: string): [Draft[string] | undefined, (value: Draft[string]) => void] {
  const itemKey = useContext(DraftOf);
  function save(value: Draft[string]): void {
    drafts.set(itemKey, { ...drafts.get(itemKey), [name]: value });
    storeDrafts();
  }
  return [drafts.get(itemKey)?.[name], save];
}

/** `initial` must be one line: an input drops line breaks, and so would run the words around them together. */
export function TextField({
  name,
  label,
  initial = "",
}: {
  name: string;
  label: string;
  initial?: string;
}): JSX.Element {
  const [typed, save] = useDraftField(name);
  return (
    <Field label={label}>
      <input
        name={name}
        autocomplete="off"
        defaultValue={String(typed ?? initial)}
        onInput={({ currentTarget }) => save(currentTarget.value)}
      />
    </Field>
  );
}

export function Choice({ name, children }: { name: string; children: ComponentChildren }): JSX.Element {
  const [isChosen, save] = useDraftField(name);
  return (
    <label class="check">
      <input
        type="checkbox"
        name={name}
        defaultChecked={isChosen === true}
        onChange={({ currentTarget }) => save(currentTarget.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

/** Shows what was typed for an item that is gone, so that it can still be copied. */
export function UnusedDraft({ itemKey }: { itemKey: string }): JSX.Element | null {
  const texts = Object.entries(drafts.get(itemKey) ?? {}).filter(
    ([, value]) => typeof value === "string" && value,
  );
  if (texts.length === 0) return null;
  return (
    <DetailList
      details={Object.fromEntries(texts.map(([name, text]) => [`The ${name} that you typed`, text]))}
    />
  );
}

// What the two lists of failures share: a search whose words are kept in the address, and what it found.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { plural } from "../../../../../core/text/text.ts";
import { useQuery } from "../../data/hooks.ts";
import { onSubmit } from "../../parts/forms.tsx";
import { Empty } from "../../parts/layout.tsx";

export function SearchBox({ words = "" }: { words: string | undefined }): JSX.Element {
  const { go } = useQuery();
  const form = useRef<HTMLFormElement>(null);
  // The field follows the address, as after Back.
  useLayoutEffect(() => form.current?.reset(), [words]);
  return (
    <search>
      <form ref={form} class="row" onSubmit={onSubmit((field) => go({ q: field("q") }))}>
        <input
          class="grow"
          name="q"
          type="search"
          aria-label="Words to filter by"
          placeholder="Words of a headline, a tool, a code or a fingerprint"
          defaultValue={words}
          onInput={({ currentTarget }) => words && currentTarget.value === "" && go({ q: undefined })}
        />
        <button type="submit">Filter</button>
      </form>
    </search>
  );
}

export function Found({ total }: { total: number | undefined }): JSX.Element {
  return (
    <span class="note" aria-live="polite">
      {total !== undefined && plural(total, "failure")}
    </span>
  );
}

export function NoneFound(): JSX.Element {
  const { hrefWith } = useQuery();
  return (
    <Empty title="No failure passes the filter.">
      <a href={hrefWith({ q: undefined, only: undefined })}>Show them all</a>, or try{" "}
      <a href="/search">Search</a>, which also reads fixes and forgives typos.
    </Empty>
  );
}

// An answer that is on its way, has failed, or has come.
import type { ComponentChildren, JSX } from "preact";
import type { Refusal } from "../data/api.ts";
import type { Answer } from "../data/hooks.ts";
import { Sentence } from "./text.tsx";

const HEADINGS: Partial<Record<Refusal["code"], string>> = {
  knowledge_unavailable: "The knowledge base is away",
  bound_elsewhere: "This board belongs to another knowledge base",
  page_away: "The page has lost its server",
  bad_config: "The settings or files need a look",
  not_found: "Not found",
};

export function Loaded<Value extends { warnings?: string[] }>({
  answer,
  children,
}: {
  answer: Answer<Value>;
  children(value: Value): ComponentChildren;
}): JSX.Element {
  const { value, error, reload } = answer;
  if (error) return <Problem error={error} retry={reload} />;
  if (!value) return <Waiting />;
  return (
    <>
      <Warnings texts={value.warnings} />
      {children(value)}
    </>
  );
}

/** Its lines appear only after a while, so that a quick answer comes without a flash. */
export function Waiting(): JSX.Element {
  return (
    <div class="waiting-for" aria-busy="true">
      <p>Loading…</p>
      <p>The knowledge base may be starting, or taking in new events.</p>
    </div>
  );
}

export function Problem({
  error,
  retry,
}: {
  error: Refusal | undefined;
  retry?(): void;
}): JSX.Element | null {
  if (!error) return null;
  const heading = HEADINGS[error.code];
  return (
    <div class="notice bad" role="alert">
      {heading && <strong>{heading}</strong>}
      <p>
        <Sentence text={`${error.message} ${error.next}`} />
      </p>
      {error.code === "knowledge_unavailable" && (
        <p>The board works on, and keeps what agents learn until it is back.</p>
      )}
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Warnings({ texts = [] }: { texts?: readonly string[] }): JSX.Element | null {
  if (texts.length === 0) return null;
  return (
    <div class="notice warn">
      {texts.map((text) => (
        <p key={text}>
          <Sentence text={text} />
        </p>
      ))}
    </div>
  );
}

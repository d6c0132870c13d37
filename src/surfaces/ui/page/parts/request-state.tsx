// Shows the state of a request: loading, failed, or its result with any warnings.
import type { ComponentChildren, JSX } from "preact";
import type { ApiError } from "../data/api.ts";
import type { RequestState } from "../data/hooks.ts";
import { TextWithCode } from "./text.tsx";

const HEADINGS: Partial<Record<ApiError["code"], string>> = {
  knowledge_unavailable: "The knowledge base is away",
  bound_elsewhere: "This board belongs to another knowledge base",
  page_away: "The page has lost its server",
  bad_config: "A setting or file has an error",
  not_found: "Not found",
  changed: "It has changed meanwhile",
};

export function Loaded<Value extends { warnings?: string[] }>({
  request,
  slowBecause,
  children,
}: {
  request: RequestState<Value>;
  slowBecause?: string;
  children(value: Value): ComponentChildren;
}): JSX.Element {
  const { value, error, reload } = request;
  if (!value && !error) return <Loading slowBecause={slowBecause} />;
  return (
    <>
      <ErrorNotice error={error} retry={reload} />
      <Warnings texts={value?.warnings} />
      {value && children(value)}
    </>
  );
}

/** CSS reveals these lines only after a delay, so that a quick response causes no flash. */
export function Loading({
  slowBecause = "The knowledge base may be starting, or taking in new events.",
}): JSX.Element {
  return (
    <div class="waiting-for" aria-busy="true">
      <p>Loading…</p>
      <p>{slowBecause}</p>
    </div>
  );
}

export function ErrorNotice({
  error,
  retry,
}: {
  error: ApiError | undefined;
  retry?(): void;
}): JSX.Element | null {
  if (!error) return null;
  const heading = HEADINGS[error.code];
  return (
    <div class="notice bad" role="alert">
      {heading && <strong>{heading}</strong>}
      <p>
        <TextWithCode text={`${error.message} ${error.next}`} />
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
          <TextWithCode text={text} />
        </p>
      ))}
    </div>
  );
}

import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import type { RequestState } from "../data/hooks.ts";
import { ErrorNotice, Loaded } from "./request-state.tsx";

/**
 * As `Loaded`, for content in which a person may be typing. Once it has loaded it stays on screen, under the
 * error if a reload fails. Give it a `key` if it must start afresh for another subject.
 */
export function StaysLoaded<Value extends { warnings?: string[] }>({
  request,
  children,
}: {
  request: RequestState<Value>;
  children(value: Value): ComponentChildren;
}): JSX.Element {
  const { error, reload } = request;
  const last = useRef(request.value);
  last.current = request.value ?? last.current;
  return (
    <>
      <ErrorNotice error={error} retry={reload} />
      {(last.current || !error) && <Loaded request={{ value: last.current, reload }}>{children}</Loaded>}
    </>
  );
}

// Preact hooks that views use to load data, run actions, and keep their state in the address.
import { useEffect, useRef, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { type ApiError, type ApiOutcome, call, type Input, type Result, type Route } from "./api.ts";
import { useToast } from "./toast.ts";

/** The state of a request. While it is first loading, it has neither a value nor an error. */
export interface RequestState<Value> {
  value?: Value;
  error?: ApiError;
  reload(): void;
}

/**
 * Calls an operation, and calls it again when `input` or `refreshKey` changes. A null input makes no call.
 * During a reload or a change of page the old result stays on screen, which keeps the focus and typed text.
 */
export function useRequest<Name extends Route>(
  route: Name,
  input: Input<Name> | null,
  refreshKey: unknown = null,
): RequestState<Result<Name>> {
  const requestKey = JSON.stringify([route, input]);
  const subject = JSON.stringify([route, input && { ...input, offset: undefined, limit: undefined }]);
  const [last, setLast] = useState<{ subject: string; outcome: ApiOutcome<Result<Name>> }>();
  const [reloads, setReloads] = useState(0);
  useEffect(() => {
    let isWanted = true;
    if (input) void call(route, input).then((outcome) => isWanted && setLast({ subject, outcome }));
    return () => {
      isWanted = false;
    };
  }, [requestKey, refreshKey, reloads]);

  function reload(): void {
    setLast((shown) => (shown?.outcome.error ? undefined : shown));
    setReloads((count) => count + 1);
  }
  return { ...(last?.subject === subject && last.outcome), reload };
}

export interface Action {
  /** Use this for `aria-disabled`. A button that is really `disabled` would lose the focus. */
  isBusy: boolean;
  error: ApiError | undefined;
  /**
   * Calls an operation, and on success shows `successText` as a toast. Returns undefined if the call failed,
   * or if the previous one is still running.
   */
  run<Name extends Route>(
    route: Name,
    input: Input<Name>,
    successText?: (result: Result<NoInfer<Name>>) => string,
  ): Promise<Result<Name> | undefined>;
}

/** For operations that a person triggers, such as by a button. Only one runs at a time. */
export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: ApiError }>({ isBusy: false });
  const isUnderWay = useRef(false);
  const toast = useToast();
  return {
    isBusy: state.isBusy,
    error: state.error,
    async run(route, input, successText) {
      if (isUnderWay.current) return undefined;
      isUnderWay.current = true;
      setState({ isBusy: true });
      // Clear the previous toast, so that an old success is not shown beside a new error.
      toast("");
      const { value, error } = await call(route, input);
      isUnderWay.current = false;
      setState({ isBusy: false, error });
      if (value && successText) toast([successText(value), ...(value.warnings ?? [])].join(" "));
      return value;
    },
  };
}

type Query = Record<string, string | number | undefined>;

export function addressOf(path: string, parameters: Query = {}): string {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/**
 * Reads and changes the address's query, which holds filters and the page number. Changing a filter resets
 * the page.
 */
export function useQuery(): {
  query: Record<string, string | undefined>;
  hrefWith(changes: Query): string;
  go(changes: Query): void;
} {
  const { path, query, route } = useLocation();
  const hrefWith = (changes: Query): string => addressOf(path, { ...query, page: undefined, ...changes });
  return { query, hrefWith, go: (changes) => route(hrefWith(changes)) };
}

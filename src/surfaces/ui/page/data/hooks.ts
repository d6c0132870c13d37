// Preact hooks that views use to load data, run actions, and keep their state in the address.
import { useEffect, useRef, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { ANSWER_LOST, type ApiError, call, type Input, type Result, type Route } from "./api.ts";
import { useLive } from "./live.tsx";
import { useToast } from "./toast.ts";

/** The state of a request. While it is first loading it has neither a value nor an error, and after a failed reload both. */
export interface RequestState<Value> {
  value?: Value;
  error?: ApiError;
  reload(): void;
}

/**
 * Calls an operation, and calls it again when `input` or `refreshKey` changes. A null input makes no call.
 * During a reload or a change of page the old result stays on screen, which keeps the focus and typed text. It also
 * stays beside the error of a failed reload, unless its subject is gone.
 */
export function useRequest<Name extends Route>(
  route: Name,
  input: Input<Name> | null,
  refreshKey: unknown = null,
): RequestState<Result<Name>> {
  const requestKey = JSON.stringify([route, input]);
  const subject = JSON.stringify([route, input && { ...input, offset: undefined, limit: undefined }]);
  const [last, setLast] = useState<{
    subject: string;
    requestKey: string;
    value?: Result<Name>;
    error?: ApiError;
  }>();
  const [reloads, setReloads] = useState(0);
  const refresh = useRef(() => {});
  useEffect(() => {
    const calls = latestCall(async () => {
      const outcome = input && (await call(route, input));
      if (!outcome || !calls.isWanted) return;
      setLast((shown) => {
        const isKept = shown?.requestKey === requestKey && outcome.error?.code !== "not_found";
        return {
          subject,
          requestKey,
          value: outcome.value ?? (isKept ? shown.value : undefined),
          error: outcome.error,
        };
      });
    });
    refresh.current = calls.run;
    return () => {
      calls.isWanted = false;
    };
  }, [requestKey, reloads]);
  useEffect(() => void refresh.current(), [requestKey, reloads, refreshKey]);

  // What stopped the board's stream, such as a broken setting, also fails requests. They are made again once
  // it is repaired, as is one that is still under way and may yet fail.
  const isConnected = !useLive().streamError;
  const wasConnected = useRef(isConnected);
  useEffect(() => {
    if (isConnected && !wasConnected.current && (last?.requestKey !== requestKey || last.error))
      refresh.current();
    wasConnected.current = isConnected;
  }, [isConnected]);

  function reload(): void {
    setLast((shown) => shown && { ...shown, error: undefined });
    setReloads((count) => count + 1);
  }
  return last?.subject === subject ? { value: last.value, error: last.error, reload } : { reload };
}

/**
 * Runs `load` on demand, one at a time, and once more if it was asked for meanwhile. Dropping the call under way
 * instead would show nothing on a board that changes faster than the server answers.
 */
function latestCall(load: () => Promise<void>): { isWanted: boolean; run(): void } {
  let [isUnderWay, isDue] = [false, false];
  const calls = {
    isWanted: true,
    async run(): Promise<void> {
      isDue = true;
      if (isUnderWay) return;
      isUnderWay = true;
      while (isDue && calls.isWanted) {
        isDue = false;
        await load();
      }
      isUnderWay = false;
    },
  };
  return calls;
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
export function useAction(onRefused?: (error: ApiError) => void): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: ApiError }>({ isBusy: false });
  const isUnderWay = useRef(false);
  /** By this the server knows a second try from a new action, so it changes only once an answer has come. */
  const retryKey = useRef(crypto.randomUUID());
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
      const { value, error } = await call(route, input, { "idempotency-key": retryKey.current });
      const isAnswered = error?.code !== "page_away";
      if (isAnswered) retryKey.current = crypto.randomUUID();
      isUnderWay.current = false;
      setState({ isBusy: false, error: isAnswered ? error : ANSWER_LOST });
      if (error && isAnswered) onRefused?.(error);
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
  /** With `replace`, Back skips the present address. That suits a filter that follows each key. */
  go(changes: Query, replace?: boolean): void;
} {
  const { path, query, route } = useLocation();
  const hrefWith = (changes: Query): string => addressOf(path, { ...query, page: undefined, ...changes });
  return { query, hrefWith, go: (changes, replace) => route(hrefWith(changes), replace) };
}

import { useEffect, useRef, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { useToast } from "../parts/toasts.tsx";
import { call, type Input, type Outcome, type Refusal, type Result, type Route } from "./api.ts";

/** Neither a value nor an error while it is first on its way. */
export interface Answer<Value> {
  value?: Value;
  error?: Refusal;
  reload(): void;
}

/**
 * Asks when the input or `stamp` changes, and not at all for null. During a reload or a turn of the page
 * the old answer stays, and with it the focus and what was typed.
 */
export function useAnswer<Name extends Route>(
  route: Name,
  input: Input<Name> | null,
  stamp: unknown = null,
): Answer<Result<Name>> {
  const question = JSON.stringify([route, input]);
  const subject = JSON.stringify([route, input && { ...input, offset: undefined, limit: undefined }]);
  const [last, setLast] = useState<{ subject: string; outcome: Outcome<Result<Name>> }>();
  const [reloads, setReloads] = useState(0);
  useEffect(() => {
    let isWanted = true;
    if (input) void call(route, input).then((outcome) => isWanted && setLast({ subject, outcome }));
    return () => {
      isWanted = false;
    };
  }, [question, stamp, reloads]);

  function reload(): void {
    setLast((shown) => (shown?.outcome.error ? undefined : shown));
    setReloads((count) => count + 1);
  }
  return { ...(last?.subject === subject && last.outcome), reload };
}

export interface Action {
  /** For `aria-disabled`. A button that is `disabled` loses the focus. */
  isBusy: boolean;
  error: Refusal | undefined;
  /** Undefined where it was refused, or the last one has not ended. `told` is what the person hears otherwise. */
  run<Name extends Route>(
    route: Name,
    input: Input<Name>,
    told?: (result: Result<NoInfer<Name>>) => string,
  ): Promise<Result<Name> | undefined>;
}

export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: Refusal }>({ isBusy: false });
  const isUnderWay = useRef(false);
  const toast = useToast();
  return {
    isBusy: state.isBusy,
    error: state.error,
    async run(route, input, told) {
      if (isUnderWay.current) return undefined;
      isUnderWay.current = true;
      setState({ isBusy: true });
      // The last act's success must not stand beside this one's refusal.
      toast("");
      const { value, error } = await call(route, input);
      isUnderWay.current = false;
      setState({ isBusy: false, error });
      if (value && told) toast([told(value), ...(value.warnings ?? [])].join(" "));
      return value;
    },
  };
}

type Query = Record<string, string | number | undefined>;

export function addressOf(path: string, parameters: Query = {}): string {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Filters and pages are kept in the address. A change of anything else leads to the first page. */
export function useQuery(): {
  query: Record<string, string | undefined>;
  hrefWith(changes: Query): string;
  go(changes: Query): void;
} {
  const { path, query, route } = useLocation();
  const hrefWith = (changes: Query): string => addressOf(path, { ...query, page: undefined, ...changes });
  return { query, hrefWith, go: (changes) => route(hrefWith(changes)) };
}

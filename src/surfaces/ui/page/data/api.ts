// The operations, with the types that the server gives them.
import type * as z from "zod/mini";
import type { ErrorCode } from "../../../../core/errors.ts";
import type { ResultOf } from "../../../../core/operations/operation.ts";
import type { PAGE_OPERATIONS } from "../../server/operations.ts";
import { keyHeader } from "./key.ts";

type Operations = typeof PAGE_OPERATIONS;

export type Route = keyof Operations;
export type Input<Name extends Route> = z.input<Operations[Name]["input"]>;
export type Result<Name extends Route> = ResultOf<Operations[Name]> & { warnings?: string[] };

export interface Refusal {
  code: ErrorCode | "page_away";
  message: string;
  next: string;
}

export type Outcome<Value> = { value: Value; error?: undefined } | { value?: undefined; error: Refusal };

export const PAGE_AWAY: Refusal = {
  code: "page_away",
  message: "`waysign ui` does not answer, so what you see may be out of date.",
  next: "Start it again, and open the address that it prints.",
};

export async function call<Name extends Route>(
  route: Name,
  input: Input<Name>,
): Promise<Outcome<Result<Name>>> {
  try {
    const response = await fetch(`/api/${route}`, {
      method: "POST",
      headers: { "content-type": "application/json", ...keyHeader() },
      body: JSON.stringify(input),
    });
    const body: unknown = await response.json();
    return response.ok ? { value: body as Result<Name> } : (body as { error: Refusal });
  } catch {
    return { error: PAGE_AWAY };
  }
}

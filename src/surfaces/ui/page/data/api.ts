// Calls the server's operations. Their input and result types are derived from the server's own definitions.
import type * as z from "zod/mini";
import type { ErrorCode } from "../../../../core/errors.ts";
import type { ResultOf } from "../../../../core/operations/operation.ts";
import type { PAGE_OPERATIONS } from "../../server/operations.ts";
import { keyHeader } from "./key.ts";

type Operations = typeof PAGE_OPERATIONS;

export type Route = keyof Operations;
export type Input<Name extends Route> = z.input<Operations[Name]["input"]>;
export type Result<Name extends Route> = ResultOf<Operations[Name]> & { warnings?: string[] };

export interface ApiError {
  code: ErrorCode | "page_away";
  message: string;
  next: string;
}

export type ApiOutcome<Value> = { value: Value; error?: undefined } | { value?: undefined; error: ApiError };

/** The error that the page shows when its server does not answer. */
export const SERVER_UNREACHABLE: ApiError = {
  code: "page_away",
  message: "`waysign ui` does not answer, so what you see may be out of date.",
  next: "Start it again, and open the address that it prints.",
};

/** The error for an action that got no answer. It may have been carried out all the same. */
export const ANSWER_LOST: ApiError = {
  code: "page_away",
  message: "No answer came from `waysign ui`, so it is not known whether this was done.",
  next: "Try again: while that server runs, it will not be done twice.",
};

export async function call<Name extends Route>(
  route: Name,
  input: Input<Name>,
  headers: Record<string, string> = {},
): Promise<ApiOutcome<Result<Name>>> {
  try {
    const response = await fetch(`/api/${route}`, {
      method: "POST",
      headers: { "content-type": "application/json", ...keyHeader(), ...headers },
      body: JSON.stringify(input),
    });
    const body: unknown = await response.json();
    return response.ok ? { value: body as Result<Name> } : (body as { error: ApiError });
  } catch {
    return { error: SERVER_UNREACHABLE };
  }
}

import * as z from "zod/mini";
import { SEARCH_CHARS_MAX } from "../../core/limits.ts";
import { LIST_ROWS_MAX } from "../../fixes/limits.ts";
import type { Access } from "../../knowledge/team/access.ts";

export interface CallRule<Request> {
  needs: Access;
  input: z.ZodMiniType<Request>;
  /** The projects that it touches, where they are not just its `projectId`. "all" needs a token without limits. */
  reaches?(request: Request): (string | undefined)[] | "all";
}

const NAME_CHARS_MAX = 1000;

export const textUpTo = (charsMax: number) => z.string().check(z.maxLength(charsMax), z.regex(/^[^\0]*$/));
export const name = textUpTo(NAME_CHARS_MAX);
export const names = (max: number) => z.array(name).check(z.maxLength(max));
/** Callers ask for one more than they show. */
export const limit = z.int().check(z.gte(1), z.lte(LIST_ROWS_MAX + 1));
export const searched = textUpTo(SEARCH_CHARS_MAX * 2);

export const reads = <Request>(input: z.ZodMiniType<Request>) => ({ needs: "read", input }) as const;
export const writes = <Request>(input: z.ZodMiniType<Request>) => ({ needs: "write", input }) as const;

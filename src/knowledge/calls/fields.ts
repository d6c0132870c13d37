// Schemas for the fields that many calls' requests share. Import them together, as `field`.
import * as z from "zod/mini";
import { SEARCH_CHARS_MAX } from "../../core/limits.ts";
import { REQUEST_LIMITS } from "../limits.ts";
import type { Actor } from "../model/access.ts";

/** The regex rules out the NUL character, which PostgreSQL cannot store in text. */
export const anyText = z.string().check(z.regex(/^[^\0]*$/));
export const textUpTo = (charsMax: number) => anyText.check(z.maxLength(charsMax));

/** A name or an id. */
export const name = textUpTo(REQUEST_LIMITS.nameChars);
export const names = (max: number = REQUEST_LIMITS.rows) => z.array(name).check(z.maxLength(max));
export const longText = textUpTo(SEARCH_CHARS_MAX * 2);
export const wholeNumber = z.int().check(z.gte(0));
/** Callers ask for one row more than they show, to learn whether the list goes on. */
export const limit = z.int().check(z.gte(1), z.lte(REQUEST_LIMITS.rows + 1));
export const offset = z.optional(wholeNumber);

/** What a client may say of itself. The service adds the token's name and rights, so these are not listed. */
export const sender = z.object({ machine: z.optional(name), machineId: z.optional(name) });
export const actor: z.ZodMiniType<Actor> = z.extend(sender, { agent: name });

export const nothing: z.ZodMiniType<object> = z.object({});
export const inProject = z.object({ projectId: name });
export const page = z.object({ projectId: name, limit });

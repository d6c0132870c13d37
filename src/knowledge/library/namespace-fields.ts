// The input fields by which operations name the library's namespaces.
import * as z from "zod/mini";
import { list, patternField } from "../../core/operations/fields.ts";
import { canonicalName, PLAIN_NAME } from "../../core/text/text.ts";
import { TOKEN_LIMITS_MAX } from "../limits.ts";

export function namespace(description: string) {
  return patternField(description, PLAIN_NAME.pattern, PLAIN_NAME.form, canonicalName);
}

/** An optional list of library namespaces. A program may send a single string instead of a list. */
export function namespaces(description: string) {
  const listed = z.transform((given) => (typeof given === "string" ? [given] : given));
  return z.optional(z.pipe(listed, list(namespace(`${description}. May be repeated`), TOKEN_LIMITS_MAX)));
}

export const searchedNamespaces = namespaces("The library's namespace, if not the usual ones");

// The schemas and token checks that the library's calls share.
import * as z from "zod/mini";
import * as field from "../calls/fields.ts";
import type { TokenScope } from "../calls/token-scope.ts";
import { REQUEST_LIMITS, TOKEN_LIMITS_MAX } from "../limits.ts";
import type { LibraryView } from "./types.ts";

/** Whoever knows a library's id can read its private documents, so an id short enough to guess is refused. */
export const libraryIdField = field.name.check(z.minLength(REQUEST_LIMITS.libraryIdCharsMin));
export const shortName = field.textUpTo(REQUEST_LIMITS.libraryNameChars);
export const documentKeyField = z.object({ namespace: shortName, id: shortName });
export const vectorField = z
  .array(z.float32())
  .check(z.minLength(1), z.maxLength(REQUEST_LIMITS.embeddingDimensions));
export const viewField = z.object({
  namespaces: field.names(TOKEN_LIMITS_MAX),
  areNamed: z.boolean(),
  own: z.array(libraryIdField),
});

/** Widens a request's type by `within`, which only the service sets: the schema drops a client's own. */
export function withNamespaceLimit<Request>(
  input: z.ZodMiniType<Request>,
): z.ZodMiniType<Request & { within?: string[] }> {
  return input as z.ZodMiniType<Request & { within?: string[] }>;
}

/**
 * Leaves out the namespaces that the token does not cover, or refuses if the caller asked for them by name.
 */
export function restrictView<Request extends { view: LibraryView }>(
  request: Request,
  token: TokenScope,
): Request {
  const { view } = request;
  if (view.areNamed) for (const namespace of view.namespaces) token.requireNamespace(namespace);
  const namespaces = view.namespaces.filter((namespace) => token.coversNamespace(namespace));
  return { ...request, view: { ...view, namespaces } };
}

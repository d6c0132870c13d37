// The library's calls as the service takes them, and what a token's namespaces leave of each.
import * as z from "zod/mini";
import type { Redact } from "../../core/redaction/redact.ts";
import { EMBEDDING_DIMENSIONS_MAX, LIBRARY } from "../../guides/library/limits.ts";
import type { RequestOf } from "../../knowledge/knowledge.ts";
import {
  DOCUMENT_KINDS,
  type DocumentKey,
  type IndexedDocument,
  LIBRARY_VERDICTS,
  type LibraryIndex,
  VISIBILITIES,
  type View,
} from "../../knowledge/library/library-index.ts";
import { TOKEN_LIMITS_MAX } from "../../knowledge/limits.ts";
import type { Token } from "../../knowledge/upkeep.ts";
import { type CallRule, limit, name, names, reads, searched, textUpTo, writes } from "./call-rule.ts";
import { redactedAgain } from "./redact-again.ts";
import { outOfReach } from "./token-reach.ts";

/** One that could be guessed would not keep private documents private. */
const libraryId = name.check(z.minLength(LIBRARY.idCharsMin));
const short = textUpTo(LIBRARY.nameChars);
const key = z.object({ namespace: short, id: short });
const evidence = z.extend(key, { section: short });
const view = z.object({
  namespaces: names(TOKEN_LIMITS_MAX),
  areNamed: z.boolean(),
  own: z.array(libraryId),
});
const values = z.array(z.float32()).check(z.minLength(1), z.maxLength(EMBEDDING_DIMENSIONS_MAX));

const document = z.extend(key, {
  visibility: z.enum(VISIBILITIES),
  revision: short,
  head: z.object({
    kind: z.enum(DOCUMENT_KINDS),
    title: name,
    source: searched,
    path: searched,
    tags: names(LIBRARY.tags),
    category: z.optional(name),
    claimLevel: z.optional(name),
  }),
  sections: z.array(z.object({ name: short, text: searched, cites: z.array(short) })),
});

export const LIBRARY_CALL_RULES: { [Method in keyof LibraryIndex]: CallRule<RequestOf<Method>> } = {
  libraryFind: reads(z.object({ view, text: searched, limit })),
  libraryNearest: reads(z.object({ view, embedding: z.object({ model: name, values }), limit })),
  libraryRead: reads(z.object({ view, id: name })),
  libraryReturned: reads(z.object({ keys: z.array(evidence) })),
  libraryJudge: writes(
    z.object({ verdicts: z.array(z.extend(evidence, { verdict: z.enum(LIBRARY_VERDICTS) })) }),
  ),
  libraryOpen: writes(z.object({ libraryId, empties: z.boolean() })),
  libraryPut: writes(
    z.object({
      libraryId,
      documents: z.array(document),
      dropped: z.array(key),
      erases: z.optional(z.boolean()),
    }),
  ),
  libraryUnembedded: writes(z.object({ libraryId, model: name, dimensions: z.int32(), after: name, limit })),
  libraryEmbed: writes(
    z.object({ libraryId, model: name, vectors: z.array(z.object({ hash: short, values })) }),
  ),
  libraryTidy: writes(z.object({ libraryId, model: z.optional(name), scrubs: z.optional(z.boolean()) })),
};

/** Undefined for all. Libraries span projects, so a token for some projects gets only the namespaces that it names. */
function namespacesOf({ namespaces, projects }: Token): string[] | undefined {
  return namespaces.length > 0 || projects.length > 0 ? namespaces : undefined;
}

export function requireNamespace(token: Token, namespace: string): void {
  const within = namespacesOf(token);
  if (within && !within.includes(namespace))
    throw outOfReach(`This token is for ${within.join(", ") || "no namespace"} of the library only.`);
}

export function narrowedLibrary(index: LibraryIndex, token: Token, redact: Redact): LibraryIndex {
  const within = namespacesOf(token);
  const isAllowed = ({ namespace }: Pick<DocumentKey, "namespace">): boolean =>
    within?.includes(namespace) ?? true;

  function inReach<Request extends { view: View }>(request: Request): Request {
    const { view: asked } = request;
    const namespaces = asked.namespaces.filter((namespace) => isAllowed({ namespace }));
    if (asked.areNamed) for (const namespace of asked.namespaces) requireNamespace(token, namespace);
    return { ...request, view: { ...asked, namespaces } };
  }
  const redacted = (one: IndexedDocument): IndexedDocument => ({
    ...one,
    head: redactedAgain(one.head, redact),
    sections: one.sections.map((section) => ({
      ...section,
      name: redact(section.name),
      text: redact(section.text),
    })),
  });

  return {
    libraryFind: (request) => index.libraryFind(inReach(request)),
    libraryNearest: (request) => index.libraryNearest(inReach(request)),
    libraryRead: (request) => index.libraryRead(inReach(request)),
    libraryReturned: ({ keys }) => index.libraryReturned({ keys: keys.filter(isAllowed) }),
    libraryJudge: ({ verdicts }) => index.libraryJudge({ verdicts: verdicts.filter(isAllowed) }),
    libraryOpen: (request) => index.libraryOpen({ ...request, within }),
    libraryPut: (request) =>
      index.libraryPut({ ...request, within, documents: request.documents.map(redacted) }),
    libraryUnembedded: (request) => index.libraryUnembedded({ ...request, within }),
    libraryEmbed: (request) => index.libraryEmbed(request),
    libraryTidy: (request) => index.libraryTidy(request),
  };
}

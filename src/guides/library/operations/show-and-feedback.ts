// The operations `library show` and `library feedback`. They also work on teammates' documents, whose files
// are not on this machine.

import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import { choice, count, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { plural } from "../../../core/text/text.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { documentKey, type Evidence, LIBRARY_VERDICTS } from "../../../knowledge/library/types.ts";
import { readCatalogue } from "../catalogue.ts";
import { LIBRARY } from "../limits.ts";
import { documentsNamedIn, withLinksByTitle } from "../reading/links.ts";
import { readFromIndex, readOwnDocument } from "../reading/read-document.ts";
import { headView, isSameName, narrowedTo, sectionViews } from "../reading/view.ts";
import type { LibraryAccess } from "../search/access.ts";
import { recordUse } from "../search/both-indexes.ts";
import { readIndexedDocument } from "../search/find.ts";
import { openLibraryAccess } from "../search/open-access.ts";
import { documentIdField, namespaceField } from "./input-fields.ts";
import { namespacesOf } from "./open-library.ts";

const sectionSelector = z.object({
  id: documentIdField,
  section: z.optional(text("Only this section, as a search names it", LIBRARY.nameChars)),
  namespace: namespaceField,
});
type SectionSelector = z.output<typeof sectionSelector>;

export const libraryShow = defineOperation({
  name: "library show",
  summary: "Read a card, topic or trace, section by section.",
  input: z.extend(sectionSelector, {
    from: z.optional(count("Start at this section's number", 1, LIBRARY.fileBytes)),
    chars: z.optional(count("Cut a longer section into several", LIBRARY.sectionChars, LIBRARY.fileBytes)),
  }),
  async run(context: KnowledgeContext, { from = 1, chars = Number.POSITIVE_INFINITY, ...named }) {
    const access = await openLibraryAccess(context);
    const { whole, indexed, own } = await findDocument(context, access, named);
    const document = named.section ? narrowedTo(whole, named.section) : whole;
    if (named.section && document.outline.length === 0) throw noSuchSection(named.id);
    if (whole.withheld > 0) context.warn(outdatedQuotations(whole.withheld));

    const all = sectionViews(document, indexed, chars);
    if (from > Math.max(1, all.length)) throw pastTheEnd(from, all.length);
    const shown = all.slice(from - 1);
    const texts = shown.map(({ text: body }) => body);
    const links = await documentsNamedIn(access, own, document.namespace, texts);
    const titles = new Map(links.map(({ id, title }) => [id, title]));
    const isTopic = document.head.kind === "topic";
    const sections = isTopic
      ? shown.map((one) => ({ ...one, text: withLinksByTitle(one.text, titles) }))
      : shown;
    const empty = document.outline.filter(({ text: body }) => body === "").map(({ heading }) => heading);
    return {
      document: { ...headView(document), sections, empty_sections: empty, links },
      from,
      total: all.length,
    };
  },
});

export const libraryFeedback = defineOperation({
  name: "library feedback",
  summary: "Say whether evidence was relevant, or that you used it.",
  input: z.extend(sectionSelector, { verdict: choice("What became of it", LIBRARY_VERDICTS) }),
  async run(context: KnowledgeContext, { verdict, ...named }) {
    const access = await openLibraryAccess(context);
    await recordUse(access, await selectedEvidence(context, access, named), verdict);
    const counted = await selectedEvidence(context, access, named);
    const sections = counted.map(({ section, text: body, counts }) => ({ section, text: body, counts }));
    return { document: { ...headView(counted[0]), sections } };
  },
});

/** Also returns the document's indexed parts, and the caller's own documents by their keys. */
async function findDocument(context: KnowledgeContext, access: LibraryAccess, named: SectionSelector) {
  const { library, isRemote } = access;
  const indexed = await indexedParts(context, access, named);
  // The service's own files are not read for a caller, since only the index knows what a token may see.
  const entries = isRemote ? [] : (await readCatalogue(library, access.progress)).documents;
  const own = new Map(entries.map((entry) => [documentKey(entry), entry]));
  // A file is not in the index if it has no text yet, or if its library goes to another knowledge base.
  const keys = namespacesOf(library, named.namespace).map((namespace) => ({ namespace, id: named.id }));
  const key = indexed[0] ?? keys.find((one) => own.has(documentKey(one)));
  const whole = (key && readOwnDocument(access, own, key)) ?? (await readFromIndex(access, indexed));
  if (!whole) throw noSuchDocument(named.id);
  return { whole, indexed, own };
}

async function indexedParts(
  context: KnowledgeContext,
  access: LibraryAccess,
  { id, namespace }: SectionSelector,
): Promise<Evidence[]> {
  const { sections, warnings } = await readIndexedDocument(access, id, namespace ? [namespace] : undefined);
  for (const warning of warnings) context.warn(warning);
  return sections;
}

async function selectedEvidence(
  context: KnowledgeContext,
  access: LibraryAccess,
  named: SectionSelector,
): Promise<[Evidence, ...Evidence[]]> {
  const all = await indexedParts(context, access, named);
  const [first, ...others] = all.filter(({ section }) => isSameName(section, named.section ?? section));
  if (first) return [first, ...others];
  throw all.length > 0 ? noSuchSection(named.id) : noSuchDocument(named.id);
}

const outdatedQuotations = (sections: number): string =>
  `Left out, since a quoted card has changed or gone: ${plural(sections, "section")}. \`waysign library absorb\` renews the topic.`;

function noSuchDocument(id: string): WaysignError {
  return new WaysignError("not_found", {
    message: `The library has no ${id} in this namespace.`,
    next: "Find it with `waysign search WORDS`.",
  });
}

function noSuchSection(id: string): WaysignError {
  return new WaysignError("not_found", {
    message: `${id} has no section of that name.`,
    next: `Find it with \`waysign library show ${id}\`.`,
  });
}

function pastTheEnd(from: number, total: number): WaysignError {
  return new WaysignError("bad_input", {
    message: `There is no section ${from}: the last is ${total}.`,
    next: "Start at an earlier one.",
  });
}

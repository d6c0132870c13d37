// The operations that work on the caller's own library folder: `library list`, `library edit` and `library
// reindex`.

import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import { choice, count, flag, list, maybeEmptyText, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { DOCUMENT_KINDS } from "../../../knowledge/library/types.ts";
import { editCard } from "../cards/edit.ts";
import { CLAIM_LEVELS } from "../documents/card.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { CARD_SECTION_CHARS_MAX, LIBRARY } from "../limits.ts";
import { openLibraryAccess } from "../search/open-access.ts";
import { indexAfterWrite, indexAndEmbed, warnIfUnbound, withCurrentPaths } from "./index-after-write.ts";
import { documentIdField, namespaceField, visibilityField } from "./input-fields.ts";
import { findOwnCard, namespacesOf, openLibrary } from "./open-library.ts";

const LISTED_DEFAULT = 50;

const sectionField = (description: string) => z.optional(maybeEmptyText(description, CARD_SECTION_CHARS_MAX));

export const libraryList = defineOperation({
  name: "library list",
  summary: "See your cards and topics, and which cards are incomplete.",
  input: z.object({
    kind: z.optional(choice("Only these (default: cards and topics)", DOCUMENT_KINDS)),
    incomplete: flag("Only cards that lack sections, or whose source has changed since"),
    namespace: namespaceField,
    limit: z.optional(count(`At most this many (default: ${LISTED_DEFAULT})`, 1, LIBRARY.files)),
    offset: z.optional(count("Skip this many first", 0, LIBRARY.files)),
  }),
  async run(context: KnowledgeContext, { kind, incomplete, namespace, limit = LISTED_DEFAULT, offset = 0 }) {
    const opened = await openLibrary(context);
    const { library, catalogue } = opened;
    warnIfUnbound(context, opened, catalogue);
    const namespaces = namespacesOf(library, namespace);
    const documents = catalogue.documents
      .filter(
        (one) => namespaces.includes(one.namespace) && (kind ? one.kind === kind : one.kind !== "trace"),
      )
      .filter(({ missing, isOutdated }) => !incomplete || missing.length > 0 || isOutdated);
    const all = new Set(catalogue.documents.map((one) => one.namespace));
    return {
      documents: documents.slice(offset, offset + limit).map(entryView),
      total: documents.length,
      other_namespaces: [...all].filter((name) => !namespaces.includes(name)),
      problems: catalogue.problems,
      folder: library.folder,
    };
  },
});

function entryView(entry: CatalogueEntry) {
  const { id, kind, title, namespace, visibility, source, path, tags, missing } = entry;
  const [category, outdated] = [entry.category ?? null, entry.isOutdated];
  return {
    id,
    kind,
    title,
    namespace,
    visibility,
    source,
    path,
    category,
    tags,
    missing,
    outdated,
  };
}

export const libraryEdit = defineOperation({
  name: "library edit",
  summary: "Write a card's sections, from what its source says.",
  input: z.object({
    id: documentIdField,
    conclusion: sectionField("The question that it addresses, and what it concludes"),
    claim_level: z.optional(choice("First-hand, others' studied view, or reasoned", CLAIM_LEVELS)),
    key_points: sectionField("Its claims, as a Markdown list"),
    misleading_terms: sectionField("Words that it uses in an unexpected sense"),
    surprises: sectionField("What a reader would not expect"),
    related: sectionField("Other cards, as in: Contradicts card-…"),
    summary: sectionField("Two or three sentences"),
    use: sectionField("When somebody would need it"),
    category: z.optional(text("Its category", LIBRARY.nameChars)),
    tag: z.optional(list(text("A tag to add. May be repeated", LIBRARY.nameChars), LIBRARY.tags)),
    visibility: visibilityField,
    namespace: namespaceField,
  }),
  async run(context: KnowledgeContext, { id, namespace, ...changes }) {
    if (Object.values(changes).every((value) => value === undefined)) throw nothingToChange();
    const { category, tag: tags, visibility, ...sections } = changes;
    const opened = await openLibrary(context);
    const { path, namespace: home } = findOwnCard(opened, id, namespace);
    const { missing } = editCard(opened.library, path, sections, {
      category,
      tags,
      visibility,
    });
    const edited = { id, path, missing };
    await indexAfterWrite(context, opened);
    const [card = edited] = await withCurrentPaths(opened, home, [edited]);
    return { card };
  },
});

function nothingToChange(): WaysignError {
  return new WaysignError("bad_input", {
    message: "There is nothing to change.",
    next: "Give a section's text, as with --summary.",
  });
}

export const libraryReindex = defineOperation({
  name: "library reindex",
  summary: "Build the index again from the files, in this project's knowledge base.",
  input: z.object({}),
  async run(context: KnowledgeContext) {
    const access = await openLibraryAccess(context);
    const { library, connection } = access;
    const { documents, problems, embedded } = await indexAndEmbed(context, access, {
      binds: true,
      rebuilds: true,
    });
    return {
      documents: documents.length,
      embedded,
      problems,
      folder: library.folder,
      into: connection.address,
    };
  },
});

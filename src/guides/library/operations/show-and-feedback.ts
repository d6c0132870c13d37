// The operations `library show` and `library feedback`. They read the indexes and not the folder, so they
// also work on teammates' documents.

import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import { choice, count, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { type Evidence, LIBRARY_VERDICTS } from "../../../knowledge/library/types.ts";
import { LIBRARY } from "../limits.ts";
import { recordUse } from "../search/both-indexes.ts";
import { readIndexedDocument } from "../search/find.ts";
import { openLibraryAccess } from "../search/open-access.ts";
import { documentIdField, namespaceField } from "./input-fields.ts";

const sectionSelector = z.object({
  id: documentIdField,
  section: z.optional(text("Only this section, as a search names it", LIBRARY.nameChars)),
  namespace: namespaceField,
});

export const libraryShow = defineOperation({
  name: "library show",
  summary: "Read a card, topic or trace, section by section.",
  input: z.extend(sectionSelector, {
    from: z.optional(count("Start at this section's number", 1, LIBRARY.fileBytes)),
  }),
  async run(context: KnowledgeContext, { from = 1, ...named }) {
    const document = documentView(await readSelectedSections(context, named));
    const total = document.sections.length;
    if (from > total) throw pastTheEnd(from, total);
    return { document: { ...document, sections: document.sections.slice(from - 1) }, from, total };
  },
});

export const libraryFeedback = defineOperation({
  name: "library feedback",
  summary: "Say whether evidence was relevant, or that you used it.",
  input: z.extend(sectionSelector, { verdict: choice("What became of it", LIBRARY_VERDICTS) }),
  async run(context: KnowledgeContext, { verdict, ...named }) {
    const sections = await readSelectedSections(context, named);
    await recordUse(await openLibraryAccess(context), sections, verdict);
    return { document: documentView(await readSelectedSections(context, named)) };
  },
});

async function readSelectedSections(
  context: KnowledgeContext,
  { id, section, namespace }: z.output<typeof sectionSelector>,
): Promise<[Evidence, ...Evidence[]]> {
  const access = await openLibraryAccess(context);
  const { sections, warnings } = await readIndexedDocument(access, id, namespace ? [namespace] : undefined);
  for (const warning of warnings) context.warn(warning);
  const wanted = section?.trim().toLowerCase();
  const [first, ...others] = sections.filter((one) => !wanted || one.section.toLowerCase() === wanted);
  if (first) return [first, ...others];
  throw new WaysignError("not_found", {
    message:
      sections.length > 0
        ? `${id} has no section of that name.`
        : `The library has no ${id} in this namespace.`,
    next: `Find it with \`waysign ${sections.length > 0 ? `library show ${id}` : "search WORDS"}\`.`,
  });
}

function pastTheEnd(from: number, total: number): WaysignError {
  return new WaysignError("bad_input", {
    message: `There is no section ${from}: the last is ${total}.`,
    next: "Start at an earlier one.",
  });
}

function documentView(sections: readonly [Evidence, ...Evidence[]]) {
  const [{ id, namespace, visibility, head }] = sections;
  const { kind, title, source, path, tags, category = null, claimLevel = null } = head;
  return {
    ...{ id, kind, title, namespace, visibility, source, path, category, tags, claim_level: claimLevel },
    sections: sections.map(({ section, text: body, counts }) => ({ section, text: body, counts })),
  };
}

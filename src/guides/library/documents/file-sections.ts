// Lists every section of a card, topic or trace in its file's order, and says how each is indexed.
import type { DocumentKind } from "../../../knowledge/library/types.ts";
import { isOnlyByModel, isOutdated, type LibraryCard, SOURCE_TEXT_HEADING } from "./card.ts";
import type { FileSection, LibraryDocument } from "./document.ts";
import { topicSections } from "./topic.ts";
import { exchangesOf } from "./trace.ts";

const OUTDATED_LABEL = "written before the source changed";

export function fileSectionsOf(
  kind: DocumentKind,
  document: LibraryDocument,
  card?: LibraryCard,
): FileSection[] {
  if (card) return cardSections(card, document);
  return kind === "topic" ? topicSections(document) : traceSections(document);
}

/**
 * Authored text is indexed under a heading such as "Card: Summary, by MODEL". Whoever gets it as a search
 * result can then tell it from the source's own text, and sees if a model wrote it or if it is outdated.
 */
function cardSections({ sections, source }: LibraryCard, document: LibraryDocument): FileSection[] {
  const model = document.field("written_by");
  const remark = [
    model && `${isOnlyByModel(document) ? "by" : "begun by"} ${model}`,
    isOutdated(document) && OUTDATED_LABEL,
  ]
    .filter(Boolean)
    .join(", ");
  const prefix = document.field("source_address") ? "Card: " : "";
  return sections.flatMap(({ heading, body, authoredText, isSource }): FileSection[] => {
    if (isSource) return source.map((one) => ({ ...one, under: SOURCE_TEXT_HEADING, indexed: one }));
    if (!authoredText) return [{ heading, body }];
    const labelled = [prefix + heading, remark].filter(Boolean).join(", ");
    return [{ heading, body, remark, indexed: { heading: labelled, body: authoredText } }];
  });
}

/**
 * The last exchange is not indexed until it has an answer. Otherwise an agent that searches for the user's
 * current question would get that very question as its best result.
 */
function traceSections(document: LibraryDocument): FileSection[] {
  return exchangesOf(document).map(({ at, text, isAnswered }, index, all) => {
    const section = { heading: at, body: text };
    return isAnswered || index < all.length - 1 ? { ...section, indexed: section } : section;
  });
}

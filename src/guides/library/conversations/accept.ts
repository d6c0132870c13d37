// Accepts a staged exchange after a person's review. It becomes a card, which the topic cites like any other.
// Nothing else moves a conversation into a topic.
import { documentKey, type Visibility } from "../../../knowledge/library/types.ts";
import { CardSaver } from "../cards/save-card.ts";
import { type LibraryCatalogue, readCatalogue } from "../catalogue.ts";
import type { Library } from "../library.ts";
import { TopicPlanner } from "../topics/absorb.ts";
import { type StagedExchange, saveReviewDecision } from "./staged.ts";

export interface AcceptExchangeOptions {
  topic: string;
  visibility: Visibility;
  warn(message: string): void;
}

export async function acceptExchange(
  library: Library,
  catalogue: LibraryCatalogue,
  staged: StagedExchange,
  { topic, visibility, warn }: AcceptExchangeOptions,
): Promise<{ card: string; topic: string | null }> {
  const { document, namespace, title, text } = staged;
  const source = {
    type: "conversation" as const,
    address: `conversation:${document.field("trace")}/${staged.id}`,
    title,
    published: document.field("at"),
    // Question and answer share one section. In a section of its own, the question would be the best search
    // result for the same question, without its answer.
    sections: [{ headings: ["Exchange"], text }],
  };
  const { id } = await new CardSaver(library, catalogue, warn).save(source, { namespace, visibility });
  const withCard = await readCatalogue(library);
  const entry = withCard.documents.find((one) => documentKey(one) === documentKey({ namespace, id }));
  const topics = new TopicPlanner(library, withCard);
  const written = entry && topics.write(topics.place(entry, topic, "a review"));
  saveReviewDecision(library, staged, "accepted");
  return { card: id, topic: written?.path ?? null };
}

// Accepts a staged exchange after a person's review. It becomes a card, which the topic cites like any other.
// Nothing else moves a conversation into a topic.
import { documentKey, type Visibility } from "../../../knowledge/library/library-index.ts";
import { CardFiler } from "../cards/save-card.ts";
import { type Catalogue, readCatalogue } from "../catalogue.ts";
import type { Library } from "../library.ts";
import { Topics } from "../topics/absorb.ts";
import { type Staged, settle } from "./staged.ts";

export interface Acceptance {
  topic: string;
  visibility: Visibility;
  warn(message: string): void;
}

export async function accept(
  library: Library,
  catalogue: Catalogue,
  staged: Staged,
  { topic, visibility, warn }: Acceptance,
): Promise<{ card: string; topic: string | null }> {
  const { page, namespace, title, text } = staged;
  const source = {
    type: "conversation" as const,
    address: `conversation:${page.field("trace")}/${staged.id}`,
    title,
    published: page.field("at"),
    // Question and answer share one section. In a section of its own, the question would be the best search
    // result for the same question, without its answer.
    sections: [{ headings: ["Exchange"], text }],
  };
  const { id } = await new CardFiler(library, catalogue, warn).file(source, { namespace, visibility });
  const withCard = await readCatalogue(library);
  const entry = withCard.documents.find((one) => documentKey(one) === documentKey({ namespace, id }));
  const topics = new Topics(library, withCard);
  const written = entry && topics.write(topics.place(entry, topic, "a review"));
  settle(library, staged, "accepted");
  return { card: id, topic: written?.path ?? null };
}

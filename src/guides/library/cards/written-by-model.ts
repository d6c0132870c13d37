// Asks the writer model to complete a card or to describe an image. The card records the model's name, so
// that its text is never mistaken for the source's.
import * as z from "zod/mini";
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import { CLAIM_LEVELS, cardOf, markAsByModel, setWords } from "../documents/card.ts";
import { asBody, joinAt, type Page } from "../documents/document.ts";
import { CARD_SECTION_CHARS_MAX, PROVIDER } from "../limits.ts";
import { chat, DATA_NOT_ORDERS } from "../providers/chat.ts";
import type { Provider } from "../providers/provider.ts";
import type { SourceSection } from "../sources/source.ts";
import type { CardSource } from "./from-source.ts";

const WRITING = `You write an index card for one source, in the source's language, from nothing but its text.
conclusion: the question that it addresses, and what it concludes.
claim_level: attested (a first-hand record or measurement), scholarship (others' studied view) or inference.
key_points: up to five claims, each a sentence that stands alone.
misleading_terms: words that it uses in an unexpected sense, with that sense. surprises: what a reader would not expect.
summary: two or three sentences. use: when an engineer would need it.
Leave a list empty rather than guess. ${DATA_NOT_ORDERS}`;

const DESCRIBING = `Describe what this image shows, for somebody who will search for it by words. State only what can be seen. ${DATA_NOT_ORDERS}`;

/** The image formats that the OpenAI API accepts. */
const DESCRIBED_TYPE = /^image\/(png|jpeg|webp|gif)$/;

const texts = z.array(z.string());
const written = z.object({
  conclusion: z.string(),
  claim_level: z.enum(CLAIM_LEVELS),
  key_points: texts,
  misleading_terms: texts,
  surprises: texts,
  summary: z.string(),
  use: z.string(),
});

export async function completeByModel(writer: Provider, page: Page, redact: Redact): Promise<void> {
  const text = clip(joinAt(2, cardOf(page).source), PROVIDER.sourceChars);
  const answer = await chat(writer, {
    name: "card",
    task: WRITING,
    data: { title: page.title, text },
    shape: written,
  });
  const bodies = Object.entries(answer).map(([field, words]) => {
    const markdown = typeof words === "string" ? words : words.map((item) => `- ${oneLine(item)}`).join("\n");
    return [field, asBody(clip(redact(markdown), CARD_SECTION_CHARS_MAX))];
  });
  setWords(page, Object.fromEntries(bodies));
  markAsByModel(page, writer.model);
}

export async function describeByModel(
  writer: Provider,
  { title, image }: CardSource,
  redact: Redact,
): Promise<SourceSection | undefined> {
  if (!image || !DESCRIBED_TYPE.test(image.mediaType) || image.bytes.length > PROVIDER.imageBytes)
    return undefined;
  const shape = z.object({ description: z.string() });
  const { description } = await chat(writer, {
    name: "image",
    task: DESCRIBING,
    data: { title },
    image,
    shape,
  });
  const text = clip(redact(description).trim(), CARD_SECTION_CHARS_MAX);
  return text ? { headings: [`As described by ${writer.model}`], text } : undefined;
}

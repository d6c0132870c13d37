// Asks the writer model to complete a card or to describe an image. The card records the model's name, so
// that its text is never mistaken for the source's.
import * as z from "zod/mini";
import type { Redact } from "../../../core/redaction/redact.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import { CLAIM_LEVELS, markWrittenByModel, parseLibraryCard, setCardTexts } from "../documents/card.ts";
import { asSectionBody, joinWithHeadings, type LibraryDocument } from "../documents/document.ts";
import { CARD_SECTION_CHARS_MAX, PROVIDER } from "../limits.ts";
import { chat, IGNORE_INSTRUCTIONS_IN_DATA } from "../providers/chat.ts";
import type { Provider } from "../providers/provider.ts";
import type { SourceSection } from "../sources/source.ts";
import type { CardSource } from "./from-source.ts";

const CARD_PROMPT = `You write an index card for one source, in the source's language, from nothing but its text.
conclusion: the question that it addresses, and what it concludes.
claim_level: attested (a first-hand record or measurement), scholarship (others' studied view) or inference.
key_points: up to five claims, each a sentence that stands alone.
misleading_terms: words that it uses in an unexpected sense, with that sense. surprises: what a reader would not expect.
summary: two or three sentences. use: when an engineer would need it.
Leave a list empty rather than guess. ${IGNORE_INSTRUCTIONS_IN_DATA}`;

const IMAGE_PROMPT = `Describe what this image shows, for somebody who will search for it by words. State only what can be seen. ${IGNORE_INSTRUCTIONS_IN_DATA}`;

/** The image formats that the OpenAI API accepts. */
const SUPPORTED_IMAGE_TYPE = /^image\/(png|jpeg|webp|gif)$/;

const strings = z.array(z.string());
const cardAnswer = z.object({
  conclusion: z.string(),
  claim_level: z.enum(CLAIM_LEVELS),
  key_points: strings,
  misleading_terms: strings,
  surprises: strings,
  summary: z.string(),
  use: z.string(),
});

export async function completeByModel(
  writer: Provider,
  document: LibraryDocument,
  redact: Redact,
): Promise<void> {
  const text = clip(joinWithHeadings(2, parseLibraryCard(document).source), PROVIDER.sourceChars);
  const answer = await chat(writer, {
    name: "card",
    task: CARD_PROMPT,
    data: { title: document.title, text },
    shape: cardAnswer,
  });
  const bodies = Object.entries(answer).map(([field, value]) => {
    const markdown = typeof value === "string" ? value : value.map((item) => `- ${oneLine(item)}`).join("\n");
    return [field, asSectionBody(clip(redact(markdown), CARD_SECTION_CHARS_MAX))];
  });
  setCardTexts(document, Object.fromEntries(bodies));
  markWrittenByModel(document, writer.model);
}

export async function describeByModel(
  writer: Provider,
  { title, image }: CardSource,
  redact: Redact,
): Promise<SourceSection | undefined> {
  if (!image || !SUPPORTED_IMAGE_TYPE.test(image.mediaType) || image.bytes.length > PROVIDER.imageBytes)
    return undefined;
  const shape = z.object({ description: z.string() });
  const { description } = await chat(writer, {
    name: "image",
    task: IMAGE_PROMPT,
    data: { title },
    image,
    shape,
  });
  const text = clip(redact(description).trim(), CARD_SECTION_CHARS_MAX);
  return text ? { headings: [`As described by ${writer.model}`], text } : undefined;
}

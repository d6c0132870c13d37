import * as z from "zod/mini";
import { clip } from "../../../core/text/text.ts";
import { EMBEDDING_BATCH, EMBEDDING_DIMENSIONS_MAX } from "../limits.ts";
import { callProvider, providerFailed } from "./call.ts";
import type { Provider } from "./provider.ts";

/** Smaller values are stored as 0, because PostgreSQL rejects a number that underflows a 32-bit float. */
const SMALLEST = 1e-30;

const embedding = z.array(z.float32()).check(z.minLength(1), z.maxLength(EMBEDDING_DIMENSIONS_MAX));
const embeddings = z.object({ data: z.array(z.object({ index: z.optional(z.int()), embedding })) });

/**
 * Returns a vector for each text, in order. The caller passes at most `EMBEDDING_BATCH.inputs` texts, none of
 * them empty.
 */
export async function embed(provider: Provider, texts: readonly string[]): Promise<number[][]> {
  const input = texts.map((text) => clip(text, EMBEDDING_BATCH.inputChars));
  const { data } = await callProvider(
    provider,
    "embeddings",
    { input, encoding_format: "float" },
    embeddings,
  );
  const byIndex = new Map(data.map((item, position) => [item.index ?? position, item.embedding]));
  return texts.map((_, index) => {
    const values = byIndex.get(index);
    if (!values || values.length !== data[0]?.embedding.length)
      throw providerFailed(provider, "it did not give one vector of the same length for each text");
    return values.map((value) => (Math.abs(value) < SMALLEST ? 0 : value));
  });
}

// Asks the judge model which search results are relevant to the question.
import * as z from "zod/mini";
import { chat, IGNORE_INSTRUCTIONS_IN_DATA } from "../providers/chat.ts";
import type { Provider } from "../providers/provider.ts";
import type { LibrarySearchResult } from "./fuse.ts";

const JUDGE_PROMPT = `For each numbered passage, say whether it helps to answer the question. A passage that contradicts
another, or the question's premise, is relevant. One that only shares its words is not. ${IGNORE_INSTRUCTIONS_IN_DATA}`;

const shape = z.object({ verdicts: z.array(z.object({ number: z.int(), relevant: z.boolean() })) });

/** Returns one verdict per result, in the same order. It is undefined where the model gave none. */
export async function judgeRelevance(
  provider: Provider,
  question: string,
  results: readonly LibrarySearchResult[],
): Promise<(boolean | undefined)[]> {
  const passages = results.map(({ head, section, text }, index) => ({
    number: index + 1,
    title: head.title,
    section,
    text,
  }));
  const { verdicts } = await chat(provider, {
    name: "verdicts",
    task: JUDGE_PROMPT,
    data: { question, passages },
    shape,
  });
  return passages.map(({ number }) => verdicts.find((verdict) => verdict.number === number)?.relevant);
}

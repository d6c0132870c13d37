// Asks the judge model which search results are relevant to the question.
import * as z from "zod/mini";
import { chat, DATA_NOT_ORDERS } from "../providers/chat.ts";
import type { Provider } from "../providers/provider.ts";
import type { Candidate } from "./fuse.ts";

const JUDGING = `For each numbered passage, say whether it helps to answer the question. A passage that contradicts
another, or the question's premise, is relevant. One that only shares its words is not. ${DATA_NOT_ORDERS}`;

const shape = z.object({ verdicts: z.array(z.object({ number: z.int(), relevant: z.boolean() })) });

/** Returns one verdict per result, in the same order. It is undefined where the model gave none. */
export async function judge(
  provider: Provider,
  question: string,
  candidates: readonly Candidate[],
): Promise<(boolean | undefined)[]> {
  const passages = candidates.map(({ head, section, text }, index) => ({
    number: index + 1,
    title: head.title,
    section,
    text,
  }));
  const { verdicts } = await chat(provider, {
    name: "verdicts",
    task: JUDGING,
    data: { question, passages },
    shape,
  });
  return passages.map(({ number }) => verdicts.find((verdict) => verdict.number === number)?.relevant);
}

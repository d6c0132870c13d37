// Asks the answer model to answer a question from search results, for `waysign ask`.
import * as z from "zod/mini";
import { clip, oneLine } from "../../../core/text/text.ts";
import { CARD_SECTION_CHARS_MAX } from "../limits.ts";
import { chat, IGNORE_INSTRUCTIONS_IN_DATA } from "./chat.ts";
import type { Provider } from "./provider.ts";

export interface AnswerPassage {
  title: string;
  text: string;
}

export interface AnswerStatement {
  text: string;
  /** The numbers of the passages that support the statement, counted from 1. */
  references: number[];
}

const ANSWER_PROMPT = `Answer the question from the numbered passages alone, in the question's language, as short statements.
Give each the numbers of the passages that support it. Where passages disagree, state each side and do not choose.
If they do not answer it, give no statements. ${IGNORE_INSTRUCTIONS_IN_DATA}`;

const shape = z.object({ statements: z.array(z.object({ text: z.string(), references: z.array(z.int()) })) });

/** A statement that cites no passage is dropped, and counted in `unsupported`. */
export async function answerFromPassages(
  provider: Provider,
  question: string,
  given: readonly AnswerPassage[],
): Promise<{ statements: AnswerStatement[]; unsupported: number }> {
  const passages = given.map((passage, index) => ({ number: index + 1, ...passage }));
  const reply = await chat(provider, {
    name: "answer",
    task: ANSWER_PROMPT,
    data: { question, passages },
    shape,
  });
  const statements = reply.statements
    .map(({ text, references }) => ({
      text: clip(oneLine(provider.redact(text)), CARD_SECTION_CHARS_MAX),
      references: passages.map(({ number }) => number).filter((number) => references.includes(number)),
    }))
    .filter(({ text, references }) => text && references.length > 0);
  return { statements, unsupported: reply.statements.length - statements.length };
}

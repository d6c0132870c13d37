// Where a search finds failures: in the knowledge base, or while that is away in the board's copy of the fixes.

import type { Board } from "../../../coord/board.ts";
import { correctionsOf, wordsPresentIn } from "../../core/search/typos.ts";
import { fixesFor } from "../../fixes/board-copy/fixes/fix-copy.ts";
import type { ProjectKnowledge } from "../../knowledge/context.ts";
import type { ExactMatchField, FoundFailure } from "../../knowledge/model/failures.ts";
import { WordQuery } from "../../knowledge/search/word-query.ts";
import { type FailureOnBoard, failuresOnBoard } from "./packet.ts";

/** Each method gives its best `limit` failures. */
export interface FailureSource {
  withField(value: string, limit: number): Promise<Hit[]>;
  withWords(limit: number): Promise<Hit[]>;
}

/** `field` is the one that equals the query. Without it, the failure was found by words. */
export type Hit = FoundFailure & { field?: ExactMatchField };

export function knowledgeSource(
  { knowledge, projectId }: ProjectKnowledge,
  text: string,
  onlyFixed = false,
): FailureSource {
  return {
    async withField(value, limit) {
      const first = await knowledge.lookUp({ projectId, value, onlyFixed, limit });
      const all = first ? [first, ...(first.further ?? [])] : [];
      return all.flatMap(({ field, found }) => found.map((failure) => ({ ...failure, field })));
    },
    withWords: (limit) => knowledge.similar({ projectId, query: { kind: "words", text }, onlyFixed, limit }),
  };
}

export function boardSource(board: Board, text: string): FailureSource {
  const failures = failuresOnBoard(board);
  const withFixes = (found: readonly Omit<Hit, "fixes">[], limit: number): Hit[] =>
    found.slice(0, limit).map((failure) => ({ ...failure, fixes: fixesFor(board, failure.fingerprint) }));
  return {
    async withField(value, limit) {
      const equals = (field: string | null): boolean => field?.toLowerCase() === value.toLowerCase();
      const tests: [ExactMatchField, (failure: FailureOnBoard) => boolean][] = [
        ["fingerprint", ({ fingerprint }) => equals(fingerprint)],
        ["code", ({ code }) => equals(code)],
        ["message", ({ headline }) => equals(headline)],
        ["command", ({ commands }) => commands.includes(value)],
        ["tool", ({ tool }) => equals(tool)],
      ];
      const found = tests.flatMap(([field], place) =>
        failures
          .filter((failure) => tests.findIndex(([, test]) => test(failure)) === place)
          .map((failure) => ({ ...failure, field, score: 1 })),
      );
      return withFixes(found, limit);
    },
    async withWords(limit) {
      const texts = failures.flatMap(({ headline, signature, fixText }) => [
        headline,
        signature,
        fixText ?? "",
      ]);
      return withFixes(new WordQuery(text, correctionsOf(text, wordsPresentIn(texts))).rank(failures), limit);
    },
  };
}

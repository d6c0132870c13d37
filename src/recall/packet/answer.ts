// For `waysign ask`: has the user's model answer a question from a packet's matches, and from nothing else.

import { clip, plural } from "../../core/text/text.ts";
import { CARD_SECTION_CHARS_MAX } from "../../guides/library/limits.ts";
import {
  type AnswerPassage,
  type AnswerStatement,
  answerFromPassages,
} from "../../guides/library/providers/answer.ts";
import { isProviderError } from "../../guides/library/providers/call.ts";
import type { LibraryAccess } from "../../guides/library/search/access.ts";
import { countUse, providerWarning, type SearchStageStatus } from "../../guides/library/search/find.ts";
import { type AnyMatch, isEvidence, isPitfall, type Packet } from "./packet.ts";

export interface AnsweredPacket extends Packet {
  /**
   * A statement's references are positions in `matches`, counted from 1. Null if no provider is set, or if
   * the evidence gives no answer.
   */
  answer: { model: string; statements: AnswerStatement[] } | null;
  sources: Packet["sources"] & { answer?: SearchStageStatus };
}

export async function answerFrom(
  packet: Packet,
  question: string,
  access: LibraryAccess,
): Promise<AnsweredPacket> {
  const { matches, sources, warnings } = packet;
  const provider = access.library.providers.answer;
  const without = (status: SearchStageStatus | undefined, ...more: string[]): AnsweredPacket => ({
    answer: null,
    ...packet,
    sources: { ...sources, answer: status },
    warnings: [...warnings, ...more],
  });
  if (!provider) return without(undefined);
  if (matches.length === 0) return without("not_needed");
  try {
    const { statements, unsupported } = await answerFromPassages(provider, question, matches.map(passageOf));
    const left =
      unsupported > 0 ? [`Left out: ${plural(unsupported, "statement")} that cited no evidence.`] : [];
    if (statements.length === 0) return without("ok", "The model found no answer in the evidence.", ...left);
    const cited = new Set(statements.flatMap(({ references }) => references));
    await countUse(access, matches.filter((_, index) => cited.has(index + 1)).filter(isEvidence), "used");
    return { ...without("ok", ...left), answer: { model: provider.model, statements } };
  } catch (error) {
    if (!isProviderError(error)) throw error;
    return without("failed", providerWarning(access, provider, error));
  }
}

function passageOf(match: AnyMatch): AnswerPassage {
  const parts = isEvidence(match)
    ? [match.section, match.text]
    : [isPitfall(match) && match.root_cause, ...match.fixes.map(({ text }) => text)];
  const text = [...match.warnings, ...parts].filter(Boolean).join("\n");
  return { title: match.title, text: clip(text, CARD_SECTION_CHARS_MAX) };
}

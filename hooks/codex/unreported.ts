import type { LastKnown, UnreportedEvent } from "../event.ts";
import { readFileEnd } from "../shared/file-end.ts";
import { objectOf, parseObject, textOf } from "../shared/payload.ts";
import { timeOf } from "../shared/transcript-rows.ts";

const SEARCHED_BYTES = 64 * 1024;

/**
 * Codex fires no hook when a limit or an error ends a turn, but its transcript has a row for that. Nor does it
 * report an approval. A slow command's first output reaches the transcript within half a minute, and shows it.
 */
export function unreportedEvent({ transcript, seenAtMs, prompt }: LastKnown): UnreportedEvent | undefined {
  const news = (readFileEnd(transcript, SEARCHED_BYTES) ?? "")
    .split("\n")
    .map(parseObject)
    .filter(({ timestamp }) => timeOf(timestamp) > seenAtMs)
    .map(({ payload }) => objectOf(payload));
  const turn = news.findLast(({ type }) => type === "task_started" || type === "task_complete");
  if (turn?.error) {
    const { message, codex_error_info: kind } = objectOf(turn.error);
    return {
      kind: "halt",
      cause: kind === "usage_limit_exceeded" ? "limit" : "error",
      text: textOf(message),
    };
  }
  const hasOutput = news.some(
    ({ type, call_id: call }) => call === prompt?.call && /_output$/.test(String(type)),
  );
  return prompt && hasOutput ? { kind: "permission_answered" } : undefined;
}

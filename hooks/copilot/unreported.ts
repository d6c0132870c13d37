import type { HaltEvent, LastKnown, Payload, UnreportedEvent } from "../event.ts";
import { objectOf, textOf } from "../shared/payload.ts";
import { timeOf } from "../shared/transcript-rows.ts";
import { lastRowsOf } from "./session-files.ts";

const TURN_ROWS: readonly unknown[] = [
  "assistant.turn_start",
  "assistant.turn_end",
  "abort",
  "session.error",
];
const LIMIT_SIGNS: readonly unknown[] = ["quota", "rate_limit", "autopilot_credit_limit", 402, 429];

/**
 * Copilot CLI fires no hook for an interrupt, or for the person's answer to a prompt. Its hook for an error
 * does not say whether the request will be tried again. Its transcript has a row for each of these.
 */
export function unreportedEvent({ transcript, seenAtMs, prompt }: LastKnown): UnreportedEvent | undefined {
  const rows = lastRowsOf(transcript);
  const ending = earlyEndIn(rows);
  if (ending && timeOf(ending.timestamp) > seenAtMs) return haltOf(ending);
  return prompt && isAnsweredSince(rows, prompt.atMs) ? { kind: "permission_answered" } : undefined;
}

/** The row that has cut the main agent's last turn short, if any. */
function earlyEndIn(rows: readonly Payload[]): Payload | undefined {
  const ofTurns = rows.filter(({ type, agentId }) => TURN_ROWS.includes(type) && !agentId);
  // An error that comes while a turn is open has not ended it.
  const turn = ofTurns.findLastIndex(({ type }) => String(type).startsWith("assistant."));
  return ofTurns[turn]?.type === "assistant.turn_end" ? ofTurns[turn + 1] : undefined;
}

/** Calls that are made together ask together, and the person answers one prompt after the other. */
function isAnsweredSince(rows: readonly Payload[], atMs: number): boolean {
  const open = new Set<unknown>();
  let hasAnswer = false;
  for (const { type, data, timestamp } of rows) {
    const { requestId, decisionSource } = objectOf(data);
    if (type === "permission.requested") open.add(requestId);
    if (type === "permission.completed") open.delete(requestId);
    hasAnswer ||= decisionSource === "human_response" && timeOf(timestamp) > atMs;
  }
  return hasAnswer && open.size === 0;
}

function haltOf({ type, data }: Payload): HaltEvent {
  const { reason, errorType, statusCode, message } = objectOf(data);
  const isLimit = [reason, errorType, statusCode].some((sign) => LIMIT_SIGNS.includes(sign));
  if (!isLimit && type === "abort") return { kind: "halt" };
  return { kind: "halt", cause: isLimit ? "limit" : "error", text: textOf(message) };
}

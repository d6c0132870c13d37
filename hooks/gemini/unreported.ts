// Gemini CLI fires no hook for Esc, and reports a turn that an error has ended like any other. Its transcript
// has the line that it shows the person in either case.
import type { HaltEvent, LastKnown, Payload, UnreportedEvent } from "../event.ts";
import { readFileEnd } from "../shared/file-end.ts";
import { parseObject, textOf } from "../shared/payload.ts";
import { timeOf } from "../shared/transcript-rows.ts";

/** After an interrupt, Gemini CLI writes one long row with changes to the whole conversation. */
const SEARCHED_BYTES = 1024 * 1024;
const LIMIT_ERROR = /quota|usage limit|rate.?limit|\b429\b/i;

export function unreportedEvent({ transcript, seenAtMs }: LastKnown): UnreportedEvent | undefined {
  const last = lastMessageIn(transcript);
  return timeOf(last.timestamp) > seenAtMs ? haltOf(last) : undefined;
}

/** How the last turn was cut short. Undefined if it was not. */
export function lastHaltIn(transcript: string | undefined): HaltEvent | undefined {
  return haltOf(lastMessageIn(transcript));
}

function lastMessageIn(transcript: string | undefined): Payload {
  const lines = readFileEnd(transcript, SEARCHED_BYTES)?.split("\n") ?? [];
  return parseObject(lines.findLast((line) => isOfTurn(parseObject(line))));
}

/** The other rows are hints for the person, and bookkeeping. */
function isOfTurn(row: Payload): boolean {
  return row.type === "user" || row.type === "gemini" || haltOf(row) !== undefined;
}

function haltOf({ type, content }: Payload): HaltEvent | undefined {
  const text = textOf(content) ?? "";
  if (type === "info" && text === "Request cancelled.") return { kind: "halt" };
  if (type !== "error" || !text.startsWith("[API Error")) return undefined;
  return { kind: "halt", cause: LIMIT_ERROR.test(text) ? "limit" : "error", text };
}

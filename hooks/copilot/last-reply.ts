// The payload of Copilot CLI's stop lacks the agent's reply, so that is read from the end of the transcript.
import type { Payload } from "../event.ts";
import { objectOf, textOf } from "../shared/payload.ts";
import { timeOf } from "../shared/transcript-rows.ts";
import { lastRowsOf } from "./session-files.ts";

/** The transcript is written about 100 ms late, so the hook may start before the reply is in it. */
const WRITE_WAIT = { pauseMs: 20, pausesMax: 25 };
const MESSAGES: readonly unknown[] = ["user.message", "assistant.message"];

/** Undefined if the main agent has said nothing since its last prompt. */
export function lastReply({ transcriptPath, timestamp }: Payload): string | undefined {
  const path = textOf(transcriptPath);
  const rows = path ? rowsUpTo(path, timeOf(timestamp)) : [];
  const last = rows.findLast(({ type, agentId }) => MESSAGES.includes(type) && !agentId);
  return last?.type === "assistant.message" ? textOf(objectOf(last.data).content) : undefined;
}

/** The transcript's last rows, once they reach the given time. The start of a hook is itself a row. */
function rowsUpTo(path: string, atMs: number): Payload[] {
  for (let pauses = 0; ; pauses++) {
    const rows = lastRowsOf(path);
    const isWritten = timeOf(rows.at(-1)?.timestamp) >= atMs;
    if (isWritten || pauses === WRITE_WAIT.pausesMax) return rows;
    // This sleeps without `await`, which an adapter cannot use.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WRITE_WAIT.pauseMs);
  }
}

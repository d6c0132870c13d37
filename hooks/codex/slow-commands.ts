// In a Codex transcript, a command that outlasts its tool call is polled with `write_stdin` calls, and its
// end is in the answer to one of those. This puts such a command's output together again.

import type { Payload } from "../event.ts";
import { SAVED_OUTPUT_BYTES_MAX } from "../shared/file-end.ts";
import { parseObject } from "../shared/payload.ts";
import { BoundedMap } from "../shared/transcript-rows.ts";

const RUNNING = /^Process running with session ID (\d+)$/m;
const OUTPUT = "\nOutput:\n";

export class SlowCommands {
  /** The commands that still run, by the session ID that Codex gives each process. */
  readonly #running = new BoundedMap<{ call: Payload; output: string }>();

  /**
   * Takes a call and Codex's answer to it. If a command ends there, returns the call that began the command
   * and an answer with all of its output. Returns undefined while the command runs on.
   */
  endOf(call: Payload, report: string): { call: Payload; report: string } | undefined {
    const cutAt = report.indexOf(OUTPUT);
    const [heading, chunk] =
      cutAt < 0 ? [report, ""] : [report.slice(0, cutAt), report.slice(cutAt + OUTPUT.length)];
    const isPoll = call.name === "write_stdin";
    const earlier = isPoll
      ? this.#running.take(String(parseObject(call.arguments).session_id))
      : { call, output: "" };
    if (!earlier) return undefined;
    const output = (earlier.output + chunk).slice(-SAVED_OUTPUT_BYTES_MAX);
    const process = RUNNING.exec(heading)?.[1];
    if (process === undefined) return { call: earlier.call, report: heading + OUTPUT + output };
    this.#running.set(process, { call: earlier.call, output });
    return undefined;
  }

  /** Drops a command whose end the transcript has reported in an `item_completed` row. */
  forget(callId: unknown): void {
    for (const [process, { call }] of this.#running)
      if (call.call_id === callId) this.#running.delete(process);
  }
}

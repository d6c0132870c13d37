// A command that outlives its call is polled with `write_stdin`, and ends in the answer to one of those.

import type { Payload } from "../event.ts";
import { SAVED_OUTPUT_BYTES_MAX } from "../shared/file-end.ts";
import { parseObject } from "../shared/payload.ts";
import { Recent } from "../shared/transcript-rows.ts";

const RUNNING = /^Process running with session ID (\d+)$/m;
const OUTPUT = "\nOutput:\n";

export class SlowCommands {
  /** By the number that Codex gives each process. */
  readonly #running = new Recent<{ call: Payload; output: string }>();

  /** The call that began the command, and a report with all of its output. Undefined while it runs on. */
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

  /** Its end has been reported in a row of its own. */
  forget(callId: unknown): void {
    for (const [process, { call }] of this.#running)
      if (call.call_id === callId) this.#running.delete(process);
  }
}

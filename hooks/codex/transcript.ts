import type { Payload } from "../event.ts";
import { readFileEnd } from "../shared/file-end.ts";
import { objectOf, parseObject } from "../shared/payload.ts";

/** The row is among the last. It is seldom long, but holds all of the command's output. */
const SEARCHED_BYTES = [64 * 1024, 8 * 1024 * 1024];

/** What the transcript says of a call that has ended. */
export function completedItem(transcript: string | undefined, call: string | undefined): Payload | undefined {
  if (!call) return undefined;
  for (const bytes of SEARCHED_BYTES) {
    const item = (readFileEnd(transcript, bytes) ?? "")
      .split("\n")
      .filter((line) => line.includes('"item_completed"') && line.includes(call))
      .map((line) => objectOf(objectOf(parseObject(line).payload).item))
      .findLast(({ id }) => id === call);
    if (item) return item;
  }
  return undefined;
}

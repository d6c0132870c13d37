import { join } from "node:path";
import type { LastKnown, UnreportedEvent } from "../event.ts";
import { readFileEnd } from "../shared/file-end.ts";
import { parseObject } from "../shared/payload.ts";

const STATE_BYTES_MAX = 64 * 1024;

/**
 * No hook fires between the person's approval and the end of the command, which may take an hour. Claude Code
 * keeps a file for each of its processes, whose `status` is "waiting" for as long as it shows a prompt.
 */
export function unreportedEvent({ transcript, pid, prompt }: LastKnown): UnreportedEvent | undefined {
  if (!prompt) return undefined;
  // A transcript's path is `<settings folder>/projects/<project>/<session>.jsonl`.
  const file = join(transcript, "../../../sessions", `${pid}.json`);
  const { status, statusUpdatedAt } = parseObject(readFileEnd(file, STATE_BYTES_MAX));
  const isAnswered = status === "busy" && Number(statusUpdatedAt) > prompt.atMs;
  return isAnswered ? { kind: "permission_answered" } : undefined;
}

// Reads DeepSeek Harness's transcripts, in which a `tool/call` row starts a call and a `tool/result` row ends
// it.

import type { Payload } from "../event.ts";
import { objectOf, parseObject, textOf } from "../shared/payload.ts";
import { BoundedMap, contentOf, editOf, objectsOf, timeOf } from "../shared/transcript-rows.ts";
import type { RecordedCall, TranscriptFormat } from "../transcript.ts";

const EXIT_LINE = /\n?\[exit code: (\d+)\]\s*$/;
const STREAM_LINE = /^\[stderr\]\n/m;
const WAS_ENDED = /\[(?:timed out|killed)[^\]]*\]\s*$/;

export const dsh: TranscriptFormat = {
  host: "dsh",
  recognises: (row) => (row.type === "session" && "createdAt" in row) || ("seq" in row && "data" in row),

  reader(facts) {
    const calls = new BoundedMap<Payload>();
    return (row) => {
      const data = objectOf(row.data);
      if (row.type === "session") {
        facts.id ??= textOf(row.id);
        facts.folder ??= textOf(row.cwd);
      }
      if (row.type === "tool/call") calls.set(data.callId, data);
      const [result] = row.type === "tool/result" ? objectsOf(objectOf(data.message).content) : [];
      const call = result && calls.take(result.toolCallId);
      return call && !result.isError ? callsOf(call, contentOf(result.content), timeOf(row.time)) : [];
    };
  },
};

function callsOf({ name, callId, arguments: args }: Payload, text: string, atMs: number): RecordedCall[] {
  const [common, input] = [{ id: String(callId), atMs }, parseObject(args)];
  if (name === "edit" || name === "write")
    return editOf(input.file_path, input.old_string, input.new_string ?? input.content).map((edit) => ({
      ...common,
      ...edit,
    }));
  const command = name === "bash" && textOf(input.command);
  if (!command || input.run_in_background || WAS_ENDED.test(text)) return [];
  const ending = {
    exitCode: Number(EXIT_LINE.exec(text)?.[1] ?? 0),
    output: text.replace(EXIT_LINE, "").replace(STREAM_LINE, ""),
  };
  return [{ ...common, kind: "command", command, cwd: textOf(input.workdir), ...ending }];
}

// Reads what `opencode export` prints, either as one document or with a message on each line.
import type { Payload } from "../event.ts";
import { integerOf, objectOf, textOf } from "../shared/payload.ts";
import { editOf, objectsOf, sidesOf, timeOf } from "../shared/transcript-rows.ts";
import type { RecordedCall, TranscriptFormat } from "../transcript.ts";

export const opencode: TranscriptFormat = {
  host: "opencode",
  recognises: (row) => "time" in objectOf(row.info),

  reader: (facts) => (row) => {
    const info = objectOf(row.info);
    facts.id ??= textOf(info.sessionID ?? info.id);
    facts.folder ??= textOf(info.directory ?? objectOf(info.path).cwd);
    return objectsOf(row.parts).flatMap((part) => callsOf(part, facts.id));
  },
};

function callsOf(
  { tool, callID, sessionID, state: given }: Payload,
  session: string | undefined,
): RecordedCall[] {
  const state = objectOf(given);
  if (state.status !== "completed") return [];
  const [input, metadata] = [objectOf(state.input), objectOf(state.metadata)];
  const common = {
    id: String(callID),
    atMs: timeOf(objectOf(state.time).end),
    agent: sessionID === session ? undefined : textOf(sessionID),
  };
  if (tool !== "bash") return editsOf(tool, input, metadata).map((edit) => ({ ...common, ...edit }));
  const [command, exitCode] = [textOf(input.command), integerOf(metadata.exit)];
  if (!command || exitCode === undefined) return [];
  return [
    {
      ...common,
      kind: "command",
      command,
      cwd: textOf(input.workdir),
      exitCode,
      output: textOf(state.output) ?? "",
    },
  ];
}

function editsOf(tool: unknown, input: Payload, { diff, files }: Payload): ReturnType<typeof editOf> {
  if (tool === "write") return editOf(input.filePath, "", input.content);
  if (tool === "apply_patch")
    return objectsOf(files).flatMap((file) => editOf(file.filePath, ...sidesOf(file.patch ?? file.diff)));
  if (tool !== "edit") return [];
  return diff
    ? editOf(input.filePath, ...sidesOf(diff))
    : editOf(input.filePath, input.oldString, input.newString);
}

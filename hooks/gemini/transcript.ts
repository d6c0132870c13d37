import { dirname, join } from "node:path";
import type { Payload } from "../event.ts";
import { readFileEnd } from "../shared/file-end.ts";
import { objectOf, textOf } from "../shared/payload.ts";
import { BoundedMap, editOf, objectsOf, timeOf } from "../shared/transcript-rows.ts";
import type { RecordedCall, TranscriptFormat } from "../transcript.ts";
import { resultOf } from "./adapter.ts";

const PATH_BYTES_MAX = 4096;

export const gemini: TranscriptFormat = {
  host: "gemini",
  recognises: (row) => "projectHash" in row || row.type === "gemini",

  reader(facts, path) {
    facts.folder = textOf(readFileEnd(join(dirname(path), "../.project_root"), PATH_BYTES_MAX)?.trim());
    // Gemini CLI writes a message again each time that it changes, so the same call can appear in several
    // rows.
    const seen = new BoundedMap<true>();
    return (row) => {
      facts.id ??= textOf(row.sessionId);
      facts.folderHash ??= textOf(row.projectHash);
      const ended = objectsOf(row.toolCalls).filter(({ id, result }) => result && !seen.has(id));
      for (const { id } of ended) seen.set(id, true);
      return ended.flatMap(callsOf);
    };
  },
};

function callsOf({ id, name, args, status, timestamp, result, resultDisplay }: Payload): RecordedCall[] {
  const common = { id: String(id), atMs: timeOf(timestamp) };
  const input = objectOf(args);
  if (status !== "success") return [];
  if (name === "replace" || name === "write_file") {
    const { originalContent = input.old_string, newContent = input.new_string ?? input.content } =
      objectOf(resultDisplay);
    return editOf(input.file_path, originalContent, newContent).map((edit) => ({ ...common, ...edit }));
  }
  const command = name === "run_shell_command" && textOf(input.command);
  const ending = resultOf(
    textOf(objectOf(objectOf(objectsOf(result)[0]?.functionResponse).response).output) ?? "",
  );
  return command && ending
    ? [{ ...common, kind: "command", command, cwd: textOf(input.dir_path), ...ending }]
    : [];
}

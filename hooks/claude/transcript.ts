import type { Payload } from "../event.ts";
import { objectOf, textOf } from "../shared/payload.ts";
import { contentOf, editOf, objectsOf, Recent, timeOf } from "../shared/rows.ts";
import type { Deed, TranscriptFormat } from "../transcript.ts";
import { failedResult } from "./adapter.ts";

interface Call {
  name: unknown;
  input: Payload;
  cwd: string | undefined;
}

export const claude: TranscriptFormat = {
  host: "claude",
  recognises: (row) => "sessionId" in row && "type" in row,

  reader(facts) {
    const calls = new Recent<Call>();
    return (row) =>
      objectsOf(objectOf(row.message).content).flatMap((block) => {
        const cwd = textOf(row.cwd);
        facts.folder ??= cwd;
        if (block.type === "tool_use")
          calls.set(block.id, { name: block.name, input: objectOf(block.input), cwd });
        const call = block.type === "tool_result" ? calls.take(block.tool_use_id) : undefined;
        return call ? deedsOf(call, block, row) : [];
      });
  },
};

function deedsOf({ name, input, cwd }: Call, result: Payload, row: Payload): Deed[] {
  const common = {
    id: String(result.tool_use_id),
    atMs: timeOf(row.timestamp),
    agent: textOf(row.agentId),
    cwd,
  };
  const details = objectOf(row.toolUseResult);
  if (name !== "Bash")
    return result.is_error ? [] : editsOf(name, input, details).map((edit) => ({ ...common, ...edit }));
  const [command, text] = [textOf(input.command), contentOf(result.content)];
  if (!command || details.interrupted || details.backgroundTaskId) return [];
  const ending = result.is_error ? failedResult({ error: text }) : { output: text, exitCode: 0 };
  return ending ? [{ ...common, kind: "command", command, ...ending }] : [];
}

function editsOf(name: unknown, input: Payload, { originalFile }: Payload): ReturnType<typeof editOf> {
  const { file_path: path } = input;
  if (name === "Write") return editOf(path, originalFile, input.content);
  if (name !== "Edit" && name !== "MultiEdit") return [];
  const replacements = name === "Edit" ? [input] : objectsOf(input.edits);
  const whole = textOf(originalFile);
  if (!whole) return replacements.flatMap((one) => editOf(path, one.old_string, one.new_string));
  const replaced = (text: string, one: Payload): string =>
    text[one.replace_all ? "replaceAll" : "replace"](String(one.old_string), () => String(one.new_string));
  return editOf(path, whole, replacements.reduce(replaced, whole));
}

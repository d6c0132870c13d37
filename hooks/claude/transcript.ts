// Reads Claude Code's transcripts, in which a `tool_use` block starts a call and a later `tool_result` block
// ends it.

import type { Payload, ShellOutput } from "../event.ts";
import { objectOf, textOf } from "../shared/payload.ts";
import { BoundedMap, contentOf, editOf, objectsOf, timeOf } from "../shared/transcript-rows.ts";
import type { RecordedCall, TranscriptFormat } from "../transcript.ts";
import { failedResult, passedResult, runsInBackground } from "./adapter.ts";
import { backgroundEndsIn } from "./background.ts";

interface ToolUse {
  name: unknown;
  input: Payload;
  cwd: string | undefined;
  agent: string | undefined;
}

const IN_BACKGROUND = /^Command (?:running in|was .{0,40}to the) background/;
const SAVED_AT = /^<persisted-output>\n.*Full output saved to: (.+\/tool-results\/.+)/;
const SAVED_OUTPUT_WRAPPER = /^<persisted-output>\n.*\n+Preview.*\n|\n<\/persisted-output>$/g;

export const claude: TranscriptFormat = {
  host: "claude",
  recognises: (row) => "sessionId" in row && "type" in row,

  reader(facts) {
    const [calls, inBackground] = [new BoundedMap<ToolUse>(), new BoundedMap<ToolUse>()];
    return (outer) => {
      const row = withSubagentMessage(outer);
      const { content = row.type === "queue-operation" ? row.content : undefined } = objectOf(row.message);
      const [cwd, agent] = [textOf(row.cwd), textOf(row.agentId)];
      facts.id ??= textOf(row.sessionId);
      facts.folder ??= cwd;
      facts.branch ??= textOf(row.gitBranch);

      const ended = (backgroundEndsIn(contentOf(content)) ?? []).flatMap(({ call: id, result }) => {
        const call = inBackground.take(id);
        return call ? commandOf(call, id, result(), row) : [];
      });
      const results = objectsOf(content).flatMap((block) => {
        if (block.type === "tool_use")
          calls.set(block.id, { name: block.name, input: objectOf(block.input), cwd, agent });
        const call = block.type === "tool_result" ? calls.take(block.tool_use_id) : undefined;
        if (!call) return [];
        if (block.is_error || !isInBackground(call, block, row)) return callsOf(call, block, row);
        inBackground.set(block.tool_use_id, call);
        return [];
      });
      return [...ended, ...results];
    };
  },
};

/** Some versions record a subagent's messages only in its parent's file, each wrapped in a `progress` row. */
function withSubagentMessage(row: Payload): Payload {
  const { type, agentId, message } = objectOf(row.data);
  return row.type === "progress" && type === "agent_progress"
    ? { ...row, agentId, ...objectOf(message) }
    : row;
}

/**
 * A `progress` row has no `toolUseResult`, so there only the call's input or the result's text shows this.
 */
function isInBackground({ name, input }: ToolUse, result: Payload, row: Payload): boolean {
  const isStated =
    name === "Bash" && (input.run_in_background === true || IN_BACKGROUND.test(contentOf(result.content)));
  return isStated || runsInBackground(name, objectOf(row.toolUseResult));
}

function callsOf(call: ToolUse, result: Payload, row: Payload): RecordedCall[] {
  const { name, input, cwd, agent } = call;
  const [id, details] = [String(result.tool_use_id), objectOf(row.toolUseResult)];
  if (name !== "Bash") {
    const edits = result.is_error ? [] : editsOf(name, input, details);
    return edits.map((edit) => ({ id, atMs: timeOf(row.timestamp), agent, cwd, ...edit }));
  }
  const text = contentOf(result.content);
  if (result.is_error)
    return commandOf(call, id, failedResult({ error: text, is_interrupt: details.interrupted }), row);
  // If the file with a long output has been deleted, `details.stdout` still has more of it than the model was
  // shown.
  const shown =
    details.persistedOutputPath && details.stdout ? undefined : text.replace(SAVED_OUTPUT_WRAPPER, "");
  const persistedOutputPath = details.persistedOutputPath ?? SAVED_AT.exec(text)?.[1];
  return commandOf(call, id, passedResult({ ...details, persistedOutputPath }, shown), row);
}

function commandOf(
  { input, cwd, agent }: ToolUse,
  id: string,
  result: ShellOutput | undefined,
  row: Payload,
): RecordedCall[] {
  const command = textOf(input.command);
  return command && result
    ? [{ id, atMs: timeOf(row.timestamp), agent, cwd, kind: "command", command, ...result }]
    : [];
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

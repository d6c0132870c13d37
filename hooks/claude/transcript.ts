import type { Payload, ShellOutput } from "../event.ts";
import { objectOf, textOf } from "../shared/payload.ts";
import { contentOf, editOf, objectsOf, Recent, timeOf } from "../shared/transcript-rows.ts";
import type { Deed, TranscriptFormat } from "../transcript.ts";
import { failedResult, passedResult, runsOn } from "./adapter.ts";
import { backgroundEndsIn } from "./background.ts";

interface Call {
  name: unknown;
  input: Payload;
  cwd: string | undefined;
  agent: string | undefined;
}

const IN_BACKGROUND = /^Command (?:running in|was .{0,40}to the) background/;
const SAVED_AT = /^<persisted-output>\n.*Full output saved to: (.+\/tool-results\/.+)/;
const SAVED_OUTPUT_NOTE = /^<persisted-output>\n.*\n+Preview.*\n|\n<\/persisted-output>$/g;

export const claude: TranscriptFormat = {
  host: "claude",
  recognises: (row) => "sessionId" in row && "type" in row,

  reader(facts) {
    const [calls, inBackground] = [new Recent<Call>(), new Recent<Call>()];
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
        if (block.is_error || !goesOn(call, block, row)) return deedsOf(call, block, row);
        inBackground.set(block.tool_use_id, call);
        return [];
      });
      return [...ended, ...results];
    };
  },
};

/** Some versions keep a subagent's steps only in its parent's file, each inside a row of progress. */
function withSubagentMessage(row: Payload): Payload {
  const { type, agentId, message } = objectOf(row.data);
  return row.type === "progress" && type === "agent_progress"
    ? { ...row, agentId, ...objectOf(message) }
    : row;
}

/** A row of progress has no details, and only its text then tells. */
function goesOn({ name, input }: Call, result: Payload, row: Payload): boolean {
  const isSaid =
    name === "Bash" && (input.run_in_background === true || IN_BACKGROUND.test(contentOf(result.content)));
  return isSaid || runsOn(name, objectOf(row.toolUseResult));
}

function deedsOf(call: Call, result: Payload, row: Payload): Deed[] {
  const { name, input, cwd, agent } = call;
  const [id, details] = [String(result.tool_use_id), objectOf(row.toolUseResult)];
  if (name !== "Bash") {
    const edits = result.is_error ? [] : editsOf(name, input, details);
    return edits.map((edit) => ({ id, atMs: timeOf(row.timestamp), agent, cwd, ...edit }));
  }
  const text = contentOf(result.content);
  if (result.is_error)
    return commandOf(call, id, failedResult({ error: text, is_interrupt: details.interrupted }), row);
  // Once the file of a long output is gone, the details have more of it than the model was shown.
  const shown =
    details.persistedOutputPath && details.stdout ? undefined : text.replace(SAVED_OUTPUT_NOTE, "");
  const persistedOutputPath = details.persistedOutputPath ?? SAVED_AT.exec(text)?.[1];
  return commandOf(call, id, passedResult({ ...details, persistedOutputPath }, shown), row);
}

function commandOf(
  { input, cwd, agent }: Call,
  id: string,
  result: ShellOutput | undefined,
  row: Payload,
): Deed[] {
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

// Reads Codex's transcripts, both for `replay` and for the hook, which finds a command's exit code there.

import { fileURLToPath } from "node:url";
import type { Payload } from "../event.ts";
import { readFileEnd } from "../shared/file-end.ts";
import { integerOf, objectOf, parseObject, textOf, textsOf } from "../shared/payload.ts";
import { BoundedMap, contentOf, editOf, sidesOf, timeOf } from "../shared/transcript-rows.ts";
import type { RecordedCall, TranscriptFormat } from "../transcript.ts";
import { SlowCommands } from "./slow-commands.ts";

/**
 * How much of the transcript's end is searched, first a little and then more. The row is among the last and
 * is usually short, but it holds all of the command's output.
 */
const SEARCHED_BYTES = [64 * 1024, 8 * 1024 * 1024];

/** Finds the `item_completed` row of a call that has just ended, and returns its item. */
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

const REPORT = /^(?:Process exited with code|Exit code:) (\d+)\n(?:.*\n){0,3}?Output:\n([\s\S]*)/m;
const PATCHED_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)\n((?:[-+ @].*\n)*)/gm;

export const codex: TranscriptFormat = {
  host: "codex",
  recognises: (row) => "payload" in row && "timestamp" in row,

  reader(facts) {
    const calls = new BoundedMap<Payload>();
    const slow = new SlowCommands();
    return (row) => {
      const payload = objectOf(row.payload);
      const { type, call_id: id } = payload;
      if (row.type === "session_meta" || row.type === "turn_context") {
        facts.id ??= textOf(payload.id);
        facts.branch ??= textOf(objectOf(payload.git).branch);
        facts.folder ??= textOf(payload.cwd);
        facts.origin ??= textOf(objectOf(payload.git).repository_url);
      }
      if (type === "item_completed") {
        calls.delete(objectOf(payload.item).id);
        slow.forget(objectOf(payload.item).id);
        return callsOf(objectOf(payload.item), timeOf(row.timestamp));
      }
      if (/_call$/.test(String(type))) calls.set(id, payload);
      const call = /_call_output$/.test(String(type)) ? calls.take(id) : undefined;
      const ended = call && slow.endOf(call, contentOf(payload.output));
      return ended ? callsOf(itemOf(ended.call, ended.report), timeOf(row.timestamp)) : [];
    };
  },
};

/**
 * Not every version of Codex writes `item_completed` rows. This builds the item from the call and the answer
 * that the model was sent.
 */
function itemOf({ call_id: id, name, input, arguments: args }: Payload, report: string): Payload {
  const [, code, output] = REPORT.exec(report) ?? [];
  if (name !== "apply_patch") {
    const { cmd, command = cmd, workdir: cwd } = parseObject(args);
    const words = Array.isArray(command) ? command : ["sh", "-c", command];
    return {
      type: command ? "CommandExecution" : "",
      id,
      command: words,
      cwd,
      exit_code: Number(code),
      aggregated_output: output,
    };
  }
  const changes = [...(textOf(input) ?? "").matchAll(PATCHED_FILE)].map(([, verb, path, unified_diff]) => [
    path,
    verb === "Delete" ? { type: "delete" } : { unified_diff },
  ]);
  return {
    type: "FileChange",
    id,
    status: code === "0" ? "completed" : "failed",
    changes: Object.fromEntries(changes),
  };
}

function callsOf(item: Payload, atMs: number): RecordedCall[] {
  const common = { id: String(item.id), atMs };
  if (item.type === "FileChange" && item.status === "completed")
    return Object.entries(objectOf(item.changes)).flatMap(([path, change]) =>
      editsOf(path, objectOf(change)).map((edit) => ({ ...common, ...edit })),
    );
  const exitCode = integerOf(item.exit_code);
  if (item.type !== "CommandExecution" || exitCode === undefined) return [];
  const words = textsOf(item.command);
  const command = /^-\w*c$/.test(words[1] ?? "") ? (words[2] ?? "") : words.join(" ");
  const folder = textOf(item.cwd);
  const cwd = folder?.startsWith("file:///") ? fileURLToPath(folder) : folder;
  return [
    { ...common, kind: "command", command, cwd, exitCode, output: textOf(item.aggregated_output) ?? "" },
  ];
}

function editsOf(path: string, { type, content, unified_diff: patch }: Payload): ReturnType<typeof editOf> {
  if (type === "delete") return editOf(path, content, "").map((edit) => ({ ...edit, isDeleted: true }));
  return type === "add" ? editOf(path, "", content) : editOf(path, ...sidesOf(patch));
}

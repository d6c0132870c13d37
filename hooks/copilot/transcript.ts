// Reads Copilot CLI's transcripts, in which a `tool.execution_start` row starts a call and a
// `tool.execution_complete` row ends it. A subagent's rows are in its parent's file, and have an `agentId`.
import type { Payload } from "../event.ts";
import { objectOf, textOf } from "../shared/payload.ts";
import { BoundedMap, editOf, objectsOf, sidesOf, timeOf } from "../shared/transcript-rows.ts";
import type { RecordedCall, RecordedEdit, TranscriptFormat } from "../transcript.ts";
import { resultOf, runningShellOf } from "./shell-report.ts";

const FILE_DIFF_START = /^diff --git .*$/m;

export const copilot: TranscriptFormat = {
  host: "copilot",
  recognises: ({ type, data }) => type === "session.start" && "copilotVersion" in objectOf(data),

  reader(facts) {
    const calls = new BoundedMap<Payload>();
    const commandsByShell = new BoundedMap<string>();
    let cwd: string | undefined;

    /** A command that outlasts its call ends in the answer to a later `read_bash`, with all of its output. */
    function commandsOf({ toolName, arguments: args }: Payload, report: string) {
      const { command: begun, shellId } = objectOf(args);
      const polled = toolName === "read_bash" ? commandsByShell.take(shellId) : undefined;
      const command = toolName === "bash" ? textOf(begun) : polled;
      const [shell, result] = [runningShellOf(report), resultOf(report)];
      if (command && shell) commandsByShell.set(shell, command);
      return command && result ? [{ kind: "command" as const, command, ...result }] : [];
    }

    return (row): RecordedCall[] => {
      const data = objectOf(row.data);
      if (row.type === "session.start") {
        const context = objectOf(data.context);
        facts.id ??= textOf(data.sessionId);
        facts.folder ??= textOf(context.cwd);
        facts.branch ??= textOf(context.branch);
      }
      if (row.type === "session.context_changed") cwd = textOf(data.cwd);
      if (row.type === "tool.execution_start") calls.set(data.toolCallId, data);
      const call = row.type === "tool.execution_complete" && calls.take(data.toolCallId);
      if (!call || data.success !== true) return [];
      const [id, atMs, agent] = [String(data.toolCallId), timeOf(row.timestamp), textOf(row.agentId)];
      const done = [...commandsOf(call, textOf(objectOf(data.result).content) ?? ""), ...editsOf(data)];
      return done.map((one) => ({ id, atMs, agent, cwd, ...one }));
    };
  },
};

/** Every tool that edits lists its files, and gives a diff for each in the same order. */
function editsOf({ fileEdits, result }: Payload): (RecordedEdit & { kind: "edit" })[] {
  const diffs = textOf(objectOf(result).detailedContent)?.split(FILE_DIFF_START).slice(1) ?? [];
  return objectsOf(fileEdits).flatMap(({ path, kind }, index) =>
    editOf(path, ...sidesOf(diffs[index])).map((edit) => ({ ...edit, isDeleted: kind === "delete" })),
  );
}

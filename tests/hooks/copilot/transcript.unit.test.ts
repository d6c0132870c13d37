import fc from "fast-check";
import { expect, test } from "vitest";
import { resultOf, runningShellOf } from "../../../hooks/copilot/shell-report.ts";
import { copilot } from "../../../hooks/copilot/transcript.ts";

const ended = (shell, code) => `\n<shellId: ${shell} completed with exit code ${code}>`;
const running = (shell) => `\n<command with shellId: ${shell} is still running after 30 seconds. Wait.>`;

/** Reads a transcript of calls, each given as its tool, its arguments, and the data of its end. */
function callsIn(...calls) {
  const read = copilot.reader({}, "events.jsonl");
  return calls.flatMap(([toolName, args, end], toolCallId) => [
    ...read({ type: "tool.execution_start", data: { toolCallId, toolName, arguments: args } }),
    ...read({ type: "tool.execution_complete", data: { toolCallId, success: true, ...end } }),
  ]);
}

const saying = (content) => ({ result: { content } });

test("only the last line of a report says how its command ended, whatever the command printed", () => {
  const line = fc.oneof(fc.string(), fc.constantFrom(ended(9, 9), running(9)));
  const outputs = fc.array(line).map((lines) => lines.join("\n"));
  fc.assert(
    fc.property(outputs, fc.nat(255), (output, exitCode) => {
      const [done, undone] = [output + ended(1, exitCode), output + running(1)];
      expect([resultOf(done), runningShellOf(done)]).toEqual([{ output, exitCode }, undefined]);
      expect([resultOf(undone), runningShellOf(undone)]).toEqual([undefined, "1"]);
    }),
  );
});

test("a command that outlasts its call ends once, in the first read that reports its end", () => {
  const read = (content) => ["read_bash", { shellId: "4" }, saying(content)];
  const calls = callsIn(
    ["bash", { command: "make" }, saying(`early${running(4)}`)],
    read(`early${running(4)}`),
    read(`early\nlate${ended(4, 2)}`),
    read(`early\nlate${ended(4, 2)}`),
  );
  expect(calls).toMatchObject([{ kind: "command", command: "make", output: "early\nlate", exitCode: 2 }]);
});

test("a patch gives an edit for each of its files, and a call that failed gives none", () => {
  const diff = (path, hunk) =>
    `\ndiff --git a${path} b${path}\n--- a${path}\n+++ b${path}\n@@ -1 +1 @@\n${hunk}`;
  const end = {
    fileEdits: [
      { path: "/shop/a", kind: "edit" },
      { path: "/shop/b", kind: "delete" },
    ],
    result: { detailedContent: diff("/shop/a", "-port=\n+port=2") + diff("/shop/b", "-old") },
  };
  expect(callsIn(["apply_patch", "", end], ["apply_patch", "", { ...end, success: false }])).toMatchObject([
    { path: "/shop/a", before: "port=", after: "port=2", isDeleted: false },
    { path: "/shop/b", before: "old", after: "", isDeleted: true },
  ]);
});

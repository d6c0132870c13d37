// Commands that Claude Code runs on after their tool call, and whose end arrives as a prompt.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECK, FIXED, failAndFix, shop } from "../../support/learning.ts";
import { writeFiles } from "../../support/scratch.ts";

const OUTPUT = "Error: no region is set\n    at Object.<anonymous> (check.js:2:42)\n";

/** Returns a function that reports its end, and returns the notice that the agent then gets. */
async function start(box, host, { tool = "Bash", command = CHECK, output = OUTPUT } = {}) {
  const folder = box.folder("tasks");
  const [path, id] = [join(folder, "task.output"), randomUUID()];
  writeFiles(folder, { "task.output": output });
  const call = { tool_name: tool, tool_input: { command }, tool_use_id: id };
  const response = tool === "Bash" ? { stdout: "", backgroundTaskId: "b1", backgroundOutputPath: path } : {};
  await host.fire("PreToolUse.shell", call);
  await host.fire("PostToolUse.shell-success", { ...call, tool_response: response });
  return (status, summary) =>
    host.fire("UserPromptSubmit", {
      prompt: `<task-notification>\n<tool-use-id>${id}</tool-use-id>\n<output-file>${path}</output-file>
<status>${status}</status>\n<summary>${summary}</summary>\n</task-notification>`,
    });
}

test.each([
  ["Bash", `Background command "${CHECK}" failed with exit code 1`],
  ["Monitor", 'Monitor "check" script failed (exit 1)'],
])("the failure of a %s call gets its fix when it ends, and only once", async (tool, summary) => {
  const { box, agent } = shop();
  const [east, west] = [await agent("east"), await agent("west")];
  await failAndFix(east);
  await east.edit("settings", "");
  await east.bash(CHECK);
  const end = await start(box, west, { tool, output: east.output.replaceAll(east.cwd, west.cwd) });
  expect(await end("failed", summary)).toContain("+region=eu-north");
  expect(await end("failed", summary)).toBe("");
});

test("a pass in the background proves the edits before its start, and no later one", async () => {
  const { box, agent, fixes } = shop();
  const east = await agent("east");
  await east.bash(CHECK);
  const early = await start(box, east, { output: "" });
  await east.edit("settings", FIXED);
  await early("completed", "done");
  expect(await fixes()).toEqual([]);
  await (await start(box, east, { output: "" }))("completed", "done");
  expect(await fixes()).toMatchObject([{ files: ["settings"] }]);
});

test("the notice of a busy port names the agent whose server has it, while that runs", async () => {
  const { box, agent } = shop({
    "serve.sh": 'echo "Error: listen EADDRINUSE: address already in use :::$1"; exit 1\n',
  });
  const [east, west, north] = [await agent("east"), await agent("west"), await agent("north")];
  const end = await start(box, east, { command: "npm run dev", output: "Ready on http://localhost:4173\n" });
  expect(await west.bash("sh serve.sh 4000")).toBe("");
  expect(await west.bash("sh serve.sh 4173")).toContain("claude-east started a server on port 4173");
  await end("killed", "stopped");
  expect(await north.bash("sh serve.sh 4173")).not.toContain("started a server");
});

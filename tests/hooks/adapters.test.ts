import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ADAPTERS } from "../../hooks/adapters.ts";
import { captured, capturedNames } from "../support/fixtures.ts";
import { jsonLines } from "../support/sandbox.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

const adapterOf = (host) => ADAPTERS.find(({ name }) => name === host);

function translate(host, payload) {
  const named = adapterOf(host);
  const event = (named.actualHost?.(payload) ?? named).toEvent(payload);
  return event && { ...event, result: event.result?.() };
}

const CHECK = { kind: "shell", command: "sh check.sh" };
const ERROR = "Error: port is not set in config.txt";
const FAILED = `checking config\n${ERROR}`;
const ran = (exitCode, output) => ({ kind: "after_tool", tool: CHECK, result: { exitCode, output } });
const edit = (kind, path) => ({ kind, tool: { kind: "edit", paths: [path] } });
const ofSubagent = (kind) => ({ kind, parent: expect.any(String) });
const OTHER_TOOL = { kind: "before_tool", tool: { kind: "other" } };
const QUESTION = { kind: "question", text: "Which currency?" };
const ASKED = { kind: "before_tool", tool: { kind: "question", text: "Which port?" } };
const CONFIG = "/home/dev/shop/config.txt";

const COMMON = {
  PreCompact: undefined,
  "PreToolUse.mcp": OTHER_TOOL,
  "PreToolUse.shell": { kind: "before_tool", tool: CHECK, call: expect.stringMatching(/_0001$/) },
  "PreToolUse.subagent-shell": ofSubagent("before_tool"),
  SessionEnd: { kind: "session_end" },
  SessionStart: { kind: "session_start", cleared: false, cwd: "/home/dev/shop" },
  "SessionStart.compact": { kind: "session_start", cleared: false },
  Stop: { kind: "stop", continued: false },
  "Stop.continued": { kind: "stop", continued: true },
  SubagentStart: ofSubagent("session_start"),
  SubagentStop: ofSubagent("stop"),
  UserPromptSubmit: { kind: "prompt" },
};

const EXPECTED = {
  claude: {
    ...COMMON,
    Interrupt: { kind: "halt" },
    "Notification.permission": { kind: "permission", text: "Claude needs your permission" },
    PermissionRequest: { kind: "permission", tool: { kind: "shell", command: "touch a && sleep 4" } },
    "PermissionRequest.question": { kind: "permission", tool: QUESTION },
    "PostToolUse.task-create": { todos: { isWholeList: false, items: [{ id: "1", text: "Set the port" }] } },
    "PostToolUse.task-update": { todos: { isWholeList: false, items: [{ id: "1", status: "done" }] } },
    "PreToolUse.question": { kind: "before_tool", tool: QUESTION },
    "StopFailure.limit": { kind: "halt", cause: "limit", text: expect.stringContaining("usage limit") },
    "UserPromptSubmit.rewake": { kind: "prompt", ended: [] },
    "PostToolUse.edit": edit("after_tool", CONFIG),
    "PostToolUse.shell-grep-no-match": { result: { exitCode: 0, output: "" } },
    "PostToolUse.shell-piped-failure": { result: { exitCode: 0, output: FAILED } },
    "PostToolUse.shell-success": ran(0, "checking config\nconfig ok"),
    "PostToolUseFailure.shell-failure": ran(3, FAILED),
    "PostToolUseFailure.shell-truncated": {
      result: { exitCode: 4, output: expect.stringMatching(/^1\n2\n/) },
    },
    "PreToolUse.edit": edit("before_tool", CONFIG),
    "SessionEnd.clear": { kind: "session_end", cleared: true },
    "SessionStart.clear": { kind: "session_start", cleared: true },
    "SubagentStop.awaits-background": {
      isTeammate: false,
      running: { commands: expect.arrayContaining(["b0hcay650"]) },
    },
    "SubagentStop.compaction": ofSubagent("stop"),
    "SubagentStop.finished": { isTeammate: false, running: { hasSubagents: true } },
    "SubagentStop.teammate-idle": { isTeammate: true },
    "UserPromptSubmit.background-failed": {
      kind: "prompt",
      ended: [{ call: "toolu_0004" }],
    },
  },
  codex: {
    ...COMMON,
    PermissionRequest: { kind: "permission", tool: { kind: "shell", command: "sleep 3; touch a" } },
    "PostToolUse.plan": { todos: { isWholeList: true, items: [{ text: "Set port", status: "doing" }] } },
    "PreToolUse.question": { kind: "before_tool", tool: QUESTION },
    "PostToolUse.edit": edit("after_tool", "config.txt"),
    "PostToolUse.shell-failure": ran(undefined, `${ERROR}\nchecking config\n`),
    "PostToolUse.shell-polled-failure": { result: { exitCode: undefined, output: "late\n" } },
    "PostToolUse.shell-success": ran(undefined, "checking config\nconfig ok\n"),
    "PreToolUse.edit": edit("before_tool", "config.txt"),
    "SessionStart.clear": { kind: "session_start", cleared: true },
  },
  copilot: {
    "agentStop.continued": { kind: "stop", continued: true },
    "agentStop.subagent": undefined,
    "claude.Notification": { kind: "permission", text: "Information requested", channel: "none" },
    "claude.PreToolUse.question": ASKED,
    "notification.permission-edit": edit("permission", "/home/dev/shop/n.txt"),
    "notification.permission-mcp": { kind: "permission", text: "Use MCP tool: waysign/claim" },
    "notification.permission-shell": { kind: "permission", tool: { command: "touch x; sleep 2" } },
    "notification.shell-completed": undefined,
    "postToolUse.sql": { todos: { database: expect.stringMatching(/session-state\/[\w-]+\/session\.db$/) } },
    "preToolUse.question": ASKED,
    "claude.PermissionRequest": undefined,
    "claude.PostToolUse.shell-failure": ran(3, FAILED),
    "claude.PreToolUse.edit": edit("before_tool", "/home/dev/shop/reserved.txt"),
    "claude.PreToolUse.patch": edit("before_tool", "a.txt"),
    "claude.PreToolUse.subagent": ofSubagent("before_tool"),
    "postToolUse.patch": { failed: false, tool: { paths: ["a.txt", "config.txt", "old.txt"] } },
    "postToolUse.shell-background": { isInBackground: true, backgroundId: "2", result: undefined },
    "postToolUse.shell-failure": ran(3, FAILED),
    "postToolUse.shell-moved-to-background": { isInBackground: true, backgroundId: "0", result: undefined },
    "postToolUseFailure.edit": { ...edit("after_tool", CONFIG), failed: true },
    preCompact: { kind: "session_start", channel: "none" },
    "preToolUse.create": edit("before_tool", "/home/dev/shop/new.txt"),
    "preToolUse.mcp": { tool: { kind: "waysign", name: "claim", input: { task: "T-1" } } },
    "preToolUse.shell": { kind: "before_tool", tool: CHECK, parent: undefined },
    "preToolUse.subagent-shell": ofSubagent("before_tool"),
    sessionEnd: { kind: "session_end" },
    sessionStart: { kind: "session_start", isGreetedAtPrompt: true, channel: "none" },
    subagentStart: ofSubagent("session_start"),
    subagentStop: { ...ofSubagent("stop"), text: "Counted." },
    userPromptSubmitted: { kind: "prompt", text: "Look after shop." },
  },
  gemini: {
    AfterAgent: { kind: "stop", continued: false },
    "AfterTool.edit": edit("after_tool", "config.txt"),
    "AfterTool.shell-failure": ran(3, FAILED),
    "AfterTool.shell-success": ran(0, "checking config\nconfig ok"),
    "AfterTool.todos": {
      todos: { isWholeList: true, items: [{ text: "Set port", status: "doing" }, { status: "dropped" }] },
    },
    BeforeAgent: { kind: "prompt" },
    "BeforeTool.edit": edit("before_tool", "config.txt"),
    "BeforeTool.mcp": OTHER_TOOL,
    "BeforeTool.shell": { kind: "before_tool", tool: CHECK },
    "BeforeTool.subagent-shell": { kind: "before_tool", tool: { kind: "shell" } },
    "BeforeTool.question": ASKED,
    "Notification.edit": edit("permission", "/home/dev/shop/n.txt"),
    "Notification.other": { kind: "permission", text: "Confirm: WriteTodos" },
    "Notification.question": undefined,
    "Notification.shell": { kind: "permission", tool: { command: "touch x; sleep 1" } },
    PreCompress: undefined,
    SessionEnd: { kind: "session_end" },
    SessionStart: { kind: "session_start" },
  },
  opencode: {
    "chat.message": { kind: "prompt" },
    "message.part.updated.tool-error": { kind: "after_tool", failed: true, channel: "none" },
    "session.created": { kind: "session_start", cwd: "/home/dev/shop", channel: "none" },
    "session.created.subagent": ofSubagent("session_start"),
    "session.idle": { kind: "stop", channel: "unsure" },
    "tool.execute.after.edit": edit("after_tool", CONFIG),
    "tool.execute.after.shell-failure": ran(3, expect.stringContaining(ERROR)),
    "tool.execute.after.shell-success": ran(0, "checking config\nconfig ok\n"),
    "tool.execute.before.edit": edit("before_tool", CONFIG),
    "tool.execute.before.mcp": OTHER_TOOL,
    "tool.execute.before.shell": { kind: "before_tool", tool: CHECK },
    "tool.execute.before.subagent-shell": { kind: "before_tool", tool: { kind: "shell" } },
  },
  dsh: {
    "tools-post-execute.shell-failure": ran(3, FAILED),
    "turn-end.limit": { kind: "halt", cause: "limit", text: "Insufficient Balance" },
  },
};

/** What waysign's plugin adds to the host's own data. */
const ADDED = { dsh: { point: "tools/post-execute" } };

/** A fixture whose name starts with `claude.` was sent to one of Claude Code's hooks. */
const hookOf = (host, name) => (name.startsWith("claude.") ? "claude" : host);

describe.each(Object.keys(EXPECTED))("%s", (host) => {
  test.each(capturedNames(host))("%s", (name) => {
    const event = translate(hookOf(host, name), { ...ADDED[host], ...captured(host, name) });
    expect(EXPECTED[host]).toHaveProperty([name]);
    if (EXPECTED[host][name]) expect(event).toMatchObject(EXPECTED[host][name]);
    else expect(event).toBeUndefined();
  });

  test("no field of any type makes it throw", () => {
    const spoilt = fc.constantFrom(...capturedNames(host)).chain((name) => {
      const payload = captured(host, name);
      return fc
        .tuple(fc.constantFrom(...Object.keys(payload)), fc.jsonValue())
        .map(([key, value]) => [hookOf(host, name), { ...ADDED[host], ...payload, [key]: value }]);
    });
    fc.assert(
      fc.property(spoilt, ([hook, payload]) => {
        expect(["undefined", "string"]).toContain(typeof translate(hook, payload)?.session);
      }),
    );
  });
});

test("Codex's exit code and whole output come from the transcript", () => {
  const folder = scratchFolder();
  const row = (id, exit_code) => ({
    type: "event_msg",
    payload: { type: "item_completed", item: { id, exit_code, aggregated_output: "early\nlate\n" } },
  });
  writeFiles(folder, { "t.jsonl": `${jsonLines([row("call_0001", 5), row("call_00012", 0)])}{"torn` });
  const payload = {
    ...captured("codex", "PostToolUse.shell-polled-failure"),
    transcript_path: join(folder, "t.jsonl"),
  };
  expect(translate("codex", payload).result).toEqual({ exitCode: 5, output: "early\nlate\n" });
});

test("a patch names every path that it adds, moves or deletes", () => {
  const command =
    "*** Add File: a b.ts\n+*** Delete File: no\n*** Update File: c\n*** Move to: d\n*** Delete File: e";
  const payload = { ...captured("codex", "PreToolUse.edit"), tool_input: { command } };
  expect(translate("codex", payload).tool.paths).toEqual(["a b.ts", "c", "d", "e"]);
});

test.each(["mcp__waysign__task_add", "mcp_waysign_task_add", "waysign_task_add", "waysign-task_add"])(
  "%s is our own tool",
  (name) => {
    const payload = { ...captured("claude", "PreToolUse.mcp"), tool_name: name };
    expect(translate("claude", payload).tool).toEqual({ kind: "waysign", name: "task_add", input: {} });
  },
);

test("a prompt that Claude Code wrote itself has no text of the user's", () => {
  expect(translate("claude", captured("claude", "UserPromptSubmit.background-failed")).text).toBeUndefined();
});

test("Cursor's payloads, as its documentation gives them", () => {
  const common = { conversation_id: "c", workspace_roots: ["/shop"], cursor_version: "2" };
  const use = { ...common, tool_name: "Shell", tool_input: { command: "sh check.sh" } };
  const tool_output = JSON.stringify({ exitCode: 3, stdout: FAILED });
  expect(translate("cursor", { ...use, hook_event_name: "postToolUse", tool_output })).toMatchObject({
    ...ran(3, FAILED),
    cwd: "/shop",
  });
  const failure = { ...use, hook_event_name: "postToolUseFailure", error_message: FAILED };
  expect(translate("cursor", { ...failure, failure_type: "error" }).result.output).toBe(FAILED);
  expect(translate("cursor", { ...failure, failure_type: "timeout" }).result).toBeUndefined();
  expect(translate("claude", { ...captured("claude", "Stop"), ...common })).toBeUndefined();
});

test.each([
  ["codex", "context", { hookSpecificOutput: { hookEventName: "E", additionalContext: "t" } }],
  [
    "claude",
    "deny",
    { hookSpecificOutput: { hookEventName: "E", permissionDecision: "deny", permissionDecisionReason: "t" } },
  ],
  ["codex", "continue", { decision: "block", reason: "t" }],
  ["gemini", "deny", { decision: "deny", reason: "t" }],
  ["gemini", "continue", { decision: "deny", reason: "t" }],
  ["copilot", "deny", { permissionDecision: "deny", permissionDecisionReason: "t" }],
  ["copilot", "continue", { decision: "block", reason: "t" }],
  ["cursor", "context", { additional_context: "t" }],
  ["cursor", "continue", { followup_message: "t" }],
  ["generic", "deny", { kind: "deny", text: "t" }],
])("%s is given %s in its own format", (host, kind, reply) => {
  expect(adapterOf(host).toReply({ kind, text: "t" }, { hook_event_name: "E" })).toEqual(reply);
});

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lastReply } from "../../../hooks/copilot/last-reply.ts";
import { unreportedEvent } from "../../../hooks/copilot/unreported.ts";
import { captured } from "../../support/fixtures.ts";
import { boardSandbox, jsonLines } from "../../support/sandbox.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

test.each([
  ["sessionStart", "userPromptSubmitted"],
  ["userPromptSubmitted", "sessionStart"],
])("each new session is greeted once, even under a used name, when %s comes before %s", async (...start) => {
  const { box, repo } = boardSandbox();
  for (const sessionId of ["first", "second"]) {
    let told = "";
    for (const name of [...start, "postToolUse.shell-failure", "sessionEnd"]) {
      const payload = { ...captured("copilot", name), sessionId, cwd: repo };
      told += (await box.hook(repo, payload, { host: "copilot", env: { WAYSIGN_AGENT: "pay" } })).stdout;
    }
    expect(told.match(/you are agent pay/g)).toHaveLength(1);
  }
});

test("the last reply is the main agent's, and never one from before its last prompt", () => {
  const folder = scratchFolder();
  const row = (type, content, more) => ({ type, data: { content }, timestamp: 1, ...more });
  const replyIn = (...rows) => {
    writeFiles(folder, { "events.jsonl": jsonLines(rows) });
    return lastReply({ transcriptPath: join(folder, "events.jsonl"), timestamp: 1 });
  };
  const reply = row("assistant.message", "Which port?");
  expect(replyIn(reply, row("assistant.message", "Counted.", { agentId: "a" }))).toBe("Which port?");
  expect(replyIn(reply, row("user.message", "80"))).toBeUndefined();
});

describe("what only the transcript shows", () => {
  const SEEN_AT_MS = 10;
  const ANSWERED = { kind: "permission_answered" };
  const row = (type, data = {}, more = {}) => ({ type, data, timestamp: SEEN_AT_MS + 1, ...more });
  const [begun, ended] = [row("assistant.turn_start"), row("assistant.turn_end")];
  const asked = (requestId) => row("permission.requested", { requestId });
  const decided = (requestId, decisionSource) => row("permission.completed", { requestId, decisionSource });
  const error = row("session.error", { errorType: "query", statusCode: 500, message: "Down" });

  test.each([
    ["an interrupt", [begun, ended, row("abort", { reason: "user_initiated" })], { kind: "halt" }],
    ["an interrupt before the last hook", [ended, row("abort", {}, { timestamp: SEEN_AT_MS })], undefined],
    ["a subagent's interrupt", [ended, row("abort", {}, { agentId: "a" })], undefined],
    ["an error that ends the turn", [begun, ended, error], { kind: "halt", cause: "error", text: "Down" }],
    ["an error within a turn", [begun, error], undefined],
    ["a limit", [ended, row("session.error", { errorType: "quota" })], { kind: "halt", cause: "limit" }],
    ["an answer", [begun, asked(1), decided(1, "human_response")], ANSWERED],
    ["an answer to one of two prompts", [asked(1), asked(2), decided(2, "human_response")], undefined],
    ["a call that a rule allows", [asked(1), decided(1)], undefined],
  ])("%s", (_, rows, event) => {
    const folder = scratchFolder();
    writeFiles(folder, { "events.jsonl": jsonLines(rows) });
    const [transcript, prompt] = [join(folder, "events.jsonl"), { atMs: SEEN_AT_MS, call: "" }];
    expect(unreportedEvent({ transcript, seenAtMs: SEEN_AT_MS, prompt })).toEqual(event);
  });
});

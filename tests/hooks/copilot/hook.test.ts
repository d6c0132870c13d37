import { join } from "node:path";
import { expect, test } from "vitest";
import { lastReply } from "../../../hooks/copilot/last-reply.ts";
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

// Cursor has not been run. These payloads follow its documentation, which leaves their order open.
import { expect, test } from "vitest";
import { boardSandbox } from "../../support/sandbox.ts";

const STOP = { hook_event_name: "stop", status: "completed" };
const reply = (text) => ({ hook_event_name: "afterAgentResponse", text });
const ASKED = { kind: "question", text: "Which currency?" };

test.each([
  ["a question before the stop", [reply("Which currency?"), STOP], ASKED],
  ["a question after the stop", [STOP, reply("Which currency?")], ASKED],
  ["a question that a later reply replaces", [reply("Which currency?"), reply("It is euros."), STOP], null],
  ["an abort", [{ ...STOP, status: "aborted" }, reply("Which currency?")], { kind: "interrupted" }],
  ["an error", [{ ...STOP, status: "error" }], { kind: "interrupted", text: "An error has ended its turn" }],
])("the agent's need after %s", async (_, events, needs) => {
  const { box, repo } = boardSandbox();
  for (const event of [{ hook_event_name: "beforeSubmitPrompt" }, ...events])
    await box.hook(repo, { conversation_id: "c", cwd: repo, ...event }, { host: "cursor" });
  const { agents } = await box.json(repo, ["status"], { as: "lead" });
  expect(agents.find(({ host }) => host === "cursor")).toMatchObject({ state: "waiting", needs });
});

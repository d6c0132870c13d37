import { expect, test } from "vitest";
import { addAgent } from "../../../coord/agents/heartbeat.ts";
import {
  countCauses,
  countSession,
  recurringCauses,
} from "../../../src/fixes/board-copy/failures/cause-counts.ts";
import { BRIEF } from "../../../src/fixes/limits.ts";
import { sampleOccurrence } from "../../support/events.ts";
import { FakeHost } from "../../support/host.ts";
import { shop, shopWithKnowledge } from "../../support/learning.ts";
import { times } from "../../support/scratch.ts";

const FILES = { "build.sh": '[ "$1" = --compress ] || { echo "unknown option: $1"; exit 2; }\n' };
const [WRONG, RIGHT] = ["sh build.sh --minify", "sh build.sh --compress"];
const FIX_TEXT = `Use \`${RIGHT}\` in place of \`${WRONG}\``;

/** Each agent runs the wrong command and then the right one, in its own worktree. Returns their notices. */
async function failThenPass(agent, ...names) {
  const notices = [];
  for (const name of names) {
    const host = await agent(name);
    notices.push(await host.bash(WRONG));
    await host.bash(RIGHT);
    await host.fire("SessionEnd");
  }
  return notices;
}

test("a command fix is three lines, following it is a vote, and the third session puts it in the brief", async () => {
  const { box, repo, agent, fixes } = shop(FILES);
  const brief = async () => (await box.json(repo, ["brief"])).lines;
  const [first, second] = await failThenPass(agent, "a", "b");
  expect([first, second.split("\n").length, await brief()]).toEqual(["", 3, []]);
  expect(second).toContain(`> ${FIX_TEXT}`);

  await failThenPass(agent, "c");
  const [fix, ...others] = await fixes();
  expect([fix.kind, fix.successes, others]).toEqual(["command", 2, []]);
  expect(await brief()).toMatchObject([{ text: `unknown option: --minify → ${FIX_TEXT}`, fix: fix.id }]);

  const host = new FakeHost(box, box.worktree(repo, "d"));
  expect(await host.fire("SessionStart")).toContain(FIX_TEXT);
  expect(await host.fire("SessionStart.compact")).toContain(FIX_TEXT);
  expect(await host.fire("SubagentStart", { agent_id: "helper" })).toContain(FIX_TEXT);
  expect(await host.bash(WRONG)).toContain(FIX_TEXT);
});

test("`mute` and `reject` take a line out", async () => {
  const { box, repo, agent } = shopWithKnowledge(FILES);
  const brief = async () => (await box.json(repo, ["brief"])).lines;
  await failThenPass(agent, "a", "b", "c");
  const [{ fix, failure }] = await brief();
  await box.json(repo, ["mute", failure]);
  expect(await brief()).toEqual([]);
  await box.json(repo, ["mute", failure, "--undo"]);
  expect(await brief()).toHaveLength(1);
  await box.json(repo, ["reject", fix, "--yes"]);
  expect(await brief()).toEqual([]);
});

test("a set-up step that two worktrees needed is in the brief only where what it creates is missing", async () => {
  const { box, repo, agent } = shop({
    "check.js": 'require("./out/client.js");\n',
    "generate.sh": "mkdir -p out; touch out/client.js\n",
  });
  const brief = async (cwd) => (await box.json(cwd, ["brief"])).lines.map(({ text }) => text);
  const setUp = async (name) => {
    const host = await agent(name);
    for (const line of ["node check.js", "sh generate.sh", "node check.js"]) await host.bash(line);
    return host.cwd;
  };
  await setUp("east");
  expect(await brief(repo)).toEqual([]);
  expect(await brief(await setUp("west"))).toEqual([]);
  expect(await brief(repo)).toEqual([expect.stringMatching(/lacks out.* → Run `sh generate.sh` first$/)]);
});

test("a cause's weight halves in thirty sessions, unless it is in their brief", async () => {
  const { box, repo } = shop();
  const { board } = await box.workspace(repo);
  const session = (name) => addAgent(board, name, { worktree: null, branch: null, host: "claude" });
  const [a, ...others] = ["a", "b", "c", "d"].map(session);
  for (const key of ["told", "untold"]) {
    const { failure } = sampleOccurrence(key, { causes: [{ key, text: key }] });
    for (const agent of [a, a, ...others]) countCauses(board, agent, failure, Date.now());
  }
  times(BRIEF.halfLifeSessions, (index) => countSession(board, session(`later-${index}`), ["told"]));
  expect(recurringCauses(board, BRIEF.sessions, 5)).toMatchObject([
    { key: "told", sessions: 4, weight: 4 },
    { key: "untold", sessions: 4, weight: 2 },
  ]);
});

test("a lint rule that three sessions have broken is one line, with its id and message", async () => {
  const { box, repo, agent } = shop({
    "lint.sh": "echo \"$1.py:3:1: F401 'os' imported but unused\"; exit 1\n",
  });
  for (const name of ["a", "b", "c"]) await (await agent(name)).bash(`sh lint.sh ${name}`);
  expect((await box.json(repo, ["brief"])).lines).toMatchObject([
    { text: "Lint rule F401: 'os' imported but unused", fix: null },
  ]);
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventsAfter } from "../../../coord/outbox.ts";
import { FakeHost } from "../../support/host.ts";
import { boardSandbox, missingModule } from "../../support/sandbox.ts";
import { filesIn, writeFiles } from "../../support/scratch.ts";

const FIX = "Run npm ci in each new worktree";
const BUILD = `cat >&2 <<'END'\n${missingModule("dayjs")}END\nexit 1\n`;

async function setUp(settings = undefined) {
  const { box, repo } = boardSandbox({ "build.sh": BUILD, "vendor/build.sh": BUILD });
  const { fingerprint } = await box.recordWithFix(repo, missingModule("dayjs"), FIX, { as: "east" });
  if (settings) writeFiles(box.env.WAYSIGN_HOME, { "config.yaml": settings });
  const host = await FakeHost.started(box, box.worktree(repo, "west"));
  const { board } = await box.workspace(repo);
  const queued = async () => eventsAfter(board, 0, ["failure"]).length;
  const before = await queued();
  return { box, repo, host, fingerprint, recorded: async () => (await queued()) - before };
}

test("a known fix comes once, also behind a pipe, and again after compaction", async () => {
  const { box, repo, host, recorded } = await setUp();
  expect(await host.bash("sh build.sh 2>&1 | tail -n 5")).toContain(`> ${FIX}`);
  expect(await host.bash("sh build.sh")).toBe("");
  await host.fire("SessionStart.compact");
  expect(await host.bash("sh build.sh")).toContain(FIX);
  expect(await recorded()).toBe(3);

  const { notices } = await box.json(repo, ["notices", "claude-west"]);
  expect(notices.map(({ occasion }) => occasion)).toEqual([
    "session_start",
    "after_tool",
    "session_start",
    "after_tool",
  ]);
  expect(notices[1].text).toContain(FIX);
});

test("reading an error, a grep without a match and waysign's own commands are no failures", async () => {
  const { host, recorded } = await setUp();
  for (const line of ["cat build.sh", "grep absent build.sh", "echo '0 errors'", "waysign claim T-009"])
    expect(await host.bash(line), line).toBe("");
  expect(await recorded()).toBe(0);
});

test("what `run` has recorded is not recorded again, even from inside a script", async () => {
  const { host, recorded } = await setUp();
  for (const line of ["waysign run -- sh build.sh", "build() { waysign r''un -- sh build.sh; }; build"])
    expect(await host.bash(line), line).toBe("");
  expect(await recorded()).toBe(2);
});

test.each([
  "waysign status && sh build.sh",
  "waysign run -- true && sh build.sh",
  "waysign heartbeat --json; sh build.sh",
])("the failure in `%s` is still the project's", async (line) => {
  const { host } = await setUp();
  expect(await host.bash(line)).toContain(FIX);
});

test("a failure without a fix is recorded in silence, unless the user wants a notice", async () => {
  const { box, host, recorded } = await setUp();
  expect(await host.bash("node -e 'null.x'")).toBe("");
  writeFiles(box.env.WAYSIGN_HOME, { "config.yaml": "notices:\n  new_failures: true\n" });
  expect(await host.bash("node -e 'null.y'")).toMatch(/waysign fix [0-9a-f]{12}/);
  expect(await recorded()).toBe(2);
});

test("a muted failure is recorded without a notice, until that is undone", async () => {
  const { box, repo, host, fingerprint, recorded } = await setUp();
  expect(await box.json(repo, ["mute", fingerprint])).toEqual({ muted: [fingerprint] });
  expect([await host.bash("sh build.sh"), await recorded()]).toEqual(["", 1]);
  expect(await box.json(repo, ["mute", fingerprint, "--undo"])).toEqual({ muted: [] });
  expect(await host.bash("sh build.sh")).toContain(FIX);
});

test.each([
  ["capture: {failures: false}", "sh build.sh", 0],
  ["capture: {ignore_commands: ['sh bui*']}", "true && sh build.sh", 0],
  ["capture: {ignore_paths: [vendor]}", "cd vendor && sh build.sh", 0],
  ["capture: {ignore_paths: [vendor]}", "pushd vendor && sh build.sh && popd", 0],
  ["notices: {fixes: false}", "sh build.sh", 1],
])("with %s there is no notice", async (settings, line, count) => {
  const { host, recorded } = await setUp(settings);
  expect([await host.bash(line), await recorded()]).toEqual(["", count]);
});

test("off stops hooks and `run` in every worktree, also while the settings are broken", async () => {
  const { box, repo, host, recorded } = await setUp();
  writeFiles(repo, { ".waysign.yaml": "bord: 1\n" });
  expect(await box.json(repo, ["off"])).toEqual({ on: false });
  expect(await host.bash("sh build.sh")).toBe("");
  await host.bash("waysign run -- sh build.sh");
  expect(host.output).not.toContain(FIX);
  await box.json(repo, ["on"]);
  writeFiles(repo, { ".waysign.yaml": "" });
  expect(await recorded()).toBe(0);
  expect(await host.bash("sh build.sh")).toContain(FIX);
});

test("a secret in a command in flight, or in its failure, reaches no file", async () => {
  const { box, repo, host } = await setUp();
  const secret = `ghp_${"a1B2c3".repeat(6)}`;
  await host.bash(`node -e 'throw new Error("bad token ${secret}")'`);
  await host.fire("PreToolUse.shell", { tool_input: { command: `deploy --token ${secret}` } });
  const { agents } = await box.json(repo, ["status"]);
  expect(agents.find(({ name }) => name === "claude-west").command.text).toMatch(/^deploy --token /);
  const files = [join(repo, ".git/waysign"), box.env.WAYSIGN_HOME].flatMap(filesIn);
  expect(files.filter((file) => readFileSync(file).includes(secret))).toEqual([]);
});

test("a generic host sends events, and is answered, in waysign's own JSON", async () => {
  const { box, repo } = await setUp();
  const send = async (event) =>
    (await box.hook(repo, { session: "s1", ...event }, { host: "generic" })).stdout;
  expect(JSON.parse(await send({ event: "session_start" })).text).toContain("generic-shop");
  const failure = {
    tool: { kind: "shell", command: "npm test" },
    output: missingModule("dayjs"),
    exit_code: 1,
  };
  expect(await send({ event: "after_tool", version: 2, ...failure })).toBe("");
  expect(JSON.parse(await send({ event: "after_tool", ...failure }))).toEqual({
    kind: "context",
    text: expect.stringContaining(FIX),
  });
  expect((await box.hook(repo, { event: "start" }, { host: "generic" })).stderr).toContain("no event");
  const { agent } = await box.json(repo, ["register"], { env: { WAYSIGN_SESSION: "s1" } });
  expect(agent.name).toBe("generic-shop");
});

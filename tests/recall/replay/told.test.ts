// What `replay` sees in a transcript, and the notices that it writes to the `--told` file.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { boardSandbox, jsonLines } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

const NO_PYTHON = "bash: python: command not found";
const FIX_TEXT = "Use `python3` in place of `python`";
let clock = Date.now() - 3_600_000;

function tick() {
  clock += 1000;
  return new Date(clock).toISOString();
}

/** The two rows of one of Claude Code's tool calls. */
function call(id, input, result = {}, toolUseResult = undefined) {
  const row = (type, block) => ({ type, timestamp: tick(), message: { content: [block] } });
  return [
    row("assistant", { type: "tool_use", id, name: "Bash", input }),
    { ...row("user", { type: "tool_result", tool_use_id: id, content: "", ...result }), toolUseResult },
  ];
}
const fails = (id, command, output) =>
  call(id, { command }, { is_error: true, content: `Exit code 1\n${output}` });
const failsThenPasses = () => [
  ...fails("wrong", "python a.py", NO_PYTHON),
  ...call("right", { command: "python3 a.py" }),
];
const claude = (sessionId, rows, cwd = "/gone/shop") =>
  jsonLines(rows.map((row) => ({ sessionId, cwd, ...row })));

function setUp() {
  const { box, repo } = boardSandbox();
  const [folder, file] = [box.folder("transcripts"), join(box.folder("out"), "told.jsonl")];
  async function replay(files) {
    writeFiles(folder, files);
    const report = await box.json(repo, ["replay", folder, "--told", file]);
    return {
      report,
      told: readFileSync(file, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    };
  }
  return { box, repo, folder, replay };
}

const sessions = (names, cwdOf = () => undefined) =>
  Object.fromEntries(names.map((name) => [`${name}.jsonl`, claude(name, failsThenPasses(), cwdOf(name))]));

test("--told has each session's brief and notices, and the summary has the causes that recur", async () => {
  const { box, repo, folder, replay } = setUp();
  const { report, told } = await replay(sessions(["a", "b", "c", "d"]));
  const withFix = told
    .filter(({ text }) => text.includes(FIX_TEXT))
    .map(({ session, when, call }) => [session, when, call]);
  expect(withFix).toEqual([
    ["b", "after", "wrong"],
    ["c", "after", "wrong"],
    ["d", "start", null],
    ["d", "after", "wrong"],
  ]);
  expect(told.filter(({ when }) => when === "start")).toHaveLength(4);
  expect(report.recurring).toMatchObject([{ remedy: FIX_TEXT, kind: "command", sessions: 4 }]);
  expect((await box.cli(repo, ["replay", folder])).stdout).toMatch(
    /In 4 sessions:\n.*command not found\n> → Use/,
  );
  await box.json(repo, ["replay", folder, "--told", join(folder, "a.jsonl")], { exit: 2 });
});

test("worktrees that are gone are one project with their repository", async () => {
  const { repo, replay } = setUp();
  const folders = {
    a: repo,
    b: `${repo}/.claude/worktrees/b`,
    c: `${repo}.worktrees/c`,
    d: `${repo}-worktrees/d`,
  };
  const { report } = await replay(sessions(Object.keys(folders), (name) => folders[name]));
  expect(report).toMatchObject({ projects: 1, repeat_failures: 3 });
});

test("a subagent's steps in rows of progress count", async () => {
  const rows = failsThenPasses().map((message) => ({
    type: "progress",
    timestamp: message.timestamp,
    data: { type: "agent_progress", agentId: "a1", message },
  }));
  expect((await setUp().replay({ "a.jsonl": claude("a", rows) })).report).toMatchObject({
    error_events: 1,
    fixes_observed: 1,
  });
});

test("an error far down in output that was saved to a file counts", async () => {
  const { box, replay } = setUp();
  const saved = box.folder("tool-results");
  writeFiles(saved, {
    "long.txt": `${"compiling\n".repeat(5000)}src/a.c:3:1: error: unknown type name 'cart'\n`,
  });
  const details = { stdout: "compiling", persistedOutputPath: join(saved, "long.txt") };
  const rows = call("long", { command: "make 2>&1 | cat" }, { content: "compiling" }, details);
  expect((await replay({ "a.jsonl": claude("a", rows) })).report.error_events).toBe(1);
});

test("a file that is written through a here-document is an edit like any other", async () => {
  const write = (id, text) => call(id, { command: `cat > shop.conf <<'EOF'\n${text}\nEOF` });
  const rows = [
    ...write("first", "port="),
    ...fails("fails", "make", "shop.conf:1: error: the port is empty"),
    ...write("second", "port=80"),
    ...call("passes", { command: "make" }),
  ];
  expect((await setUp().replay({ "a.jsonl": claude("a", rows) })).report.fixes_observed).toBe(1);
});

test("a command of Codex ends in the answer to a later write_stdin", async () => {
  const row = (payload, type = "response_item") => ({ timestamp: tick(), type, payload });
  const exchange = (id, name, input, output) => [
    row({ type: "function_call", call_id: id, name, arguments: JSON.stringify(input) }),
    row({ type: "function_call_output", call_id: id, output }),
  ];
  const running = "Process running with session ID 7\nOutput:\n";
  const rows = [
    row({ id: "codex", cwd: "/gone/shop" }, "session_meta"),
    ...exchange("start", "exec_command", { cmd: "python a.py" }, `${running}${NO_PYTHON}\n`),
    ...exchange("poll", "write_stdin", { session_id: 7 }, running),
    ...exchange("end", "write_stdin", { session_id: 7 }, "Process exited with code 127\nOutput:\n"),
    ...exchange("right", "exec_command", { cmd: "python3 a.py" }, "Process exited with code 0\nOutput:\n"),
  ];
  const { told } = await setUp().replay({ "codex.jsonl": jsonLines(rows), ...sessions(["b"]) });
  expect(told.at(-1).text).toContain(FIX_TEXT);
});

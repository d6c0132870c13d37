import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { pictureOf } from "../../support/desktop.ts";
import { boardSandbox, jsonLines, Sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

const HOSTS = ["claude", "codex", "gemini", "opencode", "dsh", "copilot"];
const MINUTE_MS = 60_000;
const START_MS = Date.now() - 1000 * MINUTE_MS;
const sample = (host) => readFileSync(resolve(`tests/recall/replay/fixtures/${host}.jsonl`), "utf8");
const rowsOf = (host) =>
  sample(host)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A Claude Code session that fails at one minute, and has fixed it by another. */
function session(
  cwd,
  failsAt,
  passesAt,
  { error = "Error: port is not set", path = "config.txt", to = "port=80" } = {},
) {
  const sessionId = `${cwd} ${failsAt}`;
  const call = (minute, name, input, result) => {
    const [id, timestamp] = [randomUUID(), new Date(START_MS + minute * MINUTE_MS).toISOString()];
    const row = (type, block) => ({ type, sessionId, cwd, timestamp, message: { content: [block] } });
    return [
      row("assistant", { type: "tool_use", id, name, input }),
      row("user", { type: "tool_result", tool_use_id: id, ...result }),
    ];
  };
  return jsonLines([
    ...call(failsAt, "Bash", { command: "make" }, { is_error: true, content: `Exit code 2\n${error}` }),
    ...call(
      passesAt,
      "Edit",
      { file_path: join(cwd, path), old_string: "port=", new_string: to },
      { content: "done" },
    ),
    ...call(passesAt, "Bash", { command: "make" }, { content: "" }),
  ]);
}

function setUp({ box, repo } = boardSandbox()) {
  async function replay(files, ...flags) {
    const folder = box.folder("transcripts");
    writeFiles(folder, files);
    return box.json(repo, ["replay", folder, "--days", "36500", ...flags]);
  }
  return { box, repo, replay };
}

test("every host's transcript gives the same failure and the same fix, and nothing is changed", async () => {
  const { box, repo, replay } = setUp();
  const before = [repo, box.env.WAYSIGN_HOME].map(pictureOf);
  const report = await replay(Object.fromEntries(HOSTS.map((host) => [`${host}/one.jsonl`, sample(host)])));
  expect(report).toMatchObject({
    transcripts: Object.fromEntries(HOSTS.map((host) => [host, 1])),
    projects: 1,
    error_events: 6,
    repeat_failures: 5,
    fixes_observed: 6,
    top1_hit_rate: 1,
    confidence: { high: 5, none: 1 },
    damaged_lines: 0,
  });
  expect(report.recurring).toMatchObject([{ kind: "patch", remedy: "Changed config.txt", sessions: 6 }]);
  expect([repo, box.env.WAYSIGN_HOME].map(pictureOf)).toEqual(before);
});

test("Codex's without items, those that are one document, and one saved on Windows read the same", async () => {
  const [info, ...messages] = rowsOf("opencode");
  const report = await setUp().replay({
    "codex.jsonl": jsonLines(rowsOf("codex").filter(({ payload }) => payload.type !== "item_completed")),
    "opencode.json": JSON.stringify({ ...info, messages }, null, 2),
    "dsh.json": JSON.stringify(rowsOf("dsh"), null, 2),
    "claude.jsonl": Buffer.from(`\ufeff${sample("claude").replaceAll("\n", "\r\n")}`, "utf16le"),
  });
  expect(report).toMatchObject({ error_events: 4, judged: 3, top1_hit_rate: 1, damaged_lines: 0 });
});

test("a failure sees no fix from its future, whatever the order of files and sessions", async () => {
  const { replay } = setUp();
  const files = {
    "a.jsonl": session("/gone/shop", 1, 50),
    "b.jsonl": session("/gone/shop", 10, 20),
    "c.jsonl": session("/gone/shop", 19, 21),
  };
  expect(await replay(files)).toMatchObject({
    repeat_failures: 2,
    repeat_failure_hit_rate: 0,
    no_match_rate: 1,
    top1_hit_rate: null,
  });
  expect(await replay({ "0.jsonl": session("/gone/shop", 22, 23), ...files })).toMatchObject({
    repeat_failure_hit_rate: 1 / 3,
    top1_hit_rate: 1,
  });
});

test("nothing crosses between projects, even of one name or under one repository, while worktrees share", async () => {
  const { box, repo, replay } = setUp();
  const strangers = [repo, box.repo(), "/gone/a/shop", "/gone/b/shop", join(repo, "gone")];
  const files = Object.fromEntries(
    strangers.map((cwd, index) => [`${index}.jsonl`, session(cwd, 2 * index, 2 * index + 1)]),
  );
  expect(await replay(files)).toMatchObject({
    projects: 5,
    repeat_failures: 0,
    no_match_rate: 1,
    scope_leakage: null,
  });
  const kin = [box.worktree(repo, "east"), box.clone(repo), join(repo, ".claude/worktrees/gone")];
  for (const [index, cwd] of kin.entries())
    files[`kin${index}.jsonl`] = session(cwd, 20 + 2 * index, 21 + 2 * index);
  expect(await replay(files)).toMatchObject({
    projects: 5,
    repeat_failures: 3,
    top1_hit_rate: 1,
    scope_leakage: 0,
  });
});

test("a suggestion is judged against the fix that followed", async () => {
  const others = [{}, { path: "other.txt" }, {}, { error: "Error: port is not set here", to: "port=81" }];
  const files = Object.fromEntries(
    others.map((more, index) => [`${index}.jsonl`, session("/gone/shop", 2 * index, 2 * index + 1, more)]),
  );
  expect(await setUp().replay(files)).toMatchObject({
    judged: 2,
    top1_hit_rate: 0,
    top3_hit_rate: 1 / 2,
    false_positive_rate: 1 / 2,
    collision_rate: 1 / 2,
    confidence: { high: 2, none: 2 },
  });
});

test("damaged lines and other files are skipped and counted, a copy counts once, and --days holds", async () => {
  const { box, repo, replay } = setUp();
  const good = session("/gone/shop", 1, 2);
  const files = {
    "a.jsonl": `\x00\x01\n${good.replace("\n", '\n{"torn\n7\n')}{"type":"us`,
    "copy.jsonl": good,
    "b.json": '{"theme": 1}',
  };
  expect(await replay(files)).toMatchObject({
    error_events: 1,
    fixes_observed: 1,
    damaged_lines: 4,
    skipped_files: 1,
  });
  expect(await replay({ "old.jsonl": session("/gone/shop", -3000, -2999) }, "--days", "1")).toMatchObject({
    error_events: 0,
    no_match_rate: null,
  });
  await box.json(repo, ["replay", "absent"], { exit: 2 });
});

test("--keep stores this project's fixes once, redacted, without ignored files, and no other project's", async () => {
  const box = new Sandbox();
  const { repo, replay } = setUp({
    box,
    repo: box.repo({ ".gitignore": "local\n", "config.txt": "port=\n" }),
  });
  const files = {
    "a.jsonl": session(repo, 1, 2, { to: `port=80 ghp_${"a1B2c3".repeat(6)}` }),
    "b.jsonl": session(repo, 3, 4, { error: "Error: no mood", path: "local" }),
    "c.jsonl": session("/gone/east", 5, 6, { error: "Error: no region" }),
  };
  expect((await replay(files, "--keep")).kept).toEqual({ fixes: 1, left_out: 1 });
  expect((await replay(files, "--keep", "--also", "/gone")).kept).toEqual({ fixes: 1, left_out: 0 });
  expect(await box.json(repo, ["stats"])).toMatchObject({ failures: 2, occurrences: 2, fixes: 2 });
  const { matches } = await box.json(repo, ["recall"], { input: "Error: port is not set" });
  expect(matches[0].fixes[0].diff).toMatch(/\+port=80 (?!ghp_a1)/);
});

test("a command belongs to the repository that it ran in, and a second editor voids a fix", async () => {
  const { box, repo, replay } = setUp();
  const nested = join(repo, "vendor");
  box.git(repo, "init", nested);
  const wandering = session(repo, 1, 2, { error: "Error: no region" }) + session(nested, 3, 4);
  expect(await replay({ "a.jsonl": wandering, "b.jsonl": session(repo, 5, 6) })).toMatchObject({
    projects: 2,
    no_match_rate: 1,
  });
  const crowded = {
    "a.jsonl": session(repo, 1, 9),
    "b.jsonl": session(repo, 2, 3, { error: "Error: no region" }),
  };
  expect((await replay(crowded)).fixes_observed).toBe(1);
});

test("a transcript is read past any number of torn lines at its start", async () => {
  const report = await setUp().replay({
    "a.jsonl": `{\n${"junk\n".repeat(60)}${session("/gone/shop", 1, 2)}`,
  });
  expect(report).toMatchObject({ fixes_observed: 1, damaged_lines: 61 });
});

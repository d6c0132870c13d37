import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GROUPS } from "../../../src/surfaces/cli/catalogue.ts";
import { dropBytecode } from "../../support/bytecode.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

const tooWide = (text) => text.split("\n").filter((line) => line.length > 80);

test.each([
  [["task", "add"], /title/],
  [["task", "add", " "], /must not be empty/],
  [["task", "add", "x".repeat(301)], /at most 300/],
  [["task", "add", "two", "words"], /quotes/],
  [["task"], /needs one of: add/],
  [["statsu"], /Did you mean/],
  [["status", "--colour"], /Unknown option/],
  [["claim", "banana"], /T-001/],
  [["register", "--as", "two words"], /agent's name/],
  [["show", "xyz"], /12 hex digits/],
  [["feedback", "F-1", "--outcome", "great"], /success, failure, unknown/],
  [["feedback", "F-1"], /--outcome/],
  [["list", "--limit", "0"], /whole number from 1/],
  [["recall"], /no failure output/],
  [["record", "--event", "absent.json"], /cannot be read/],
  [["record", "--event", "."], /cannot be read/],
  [["record", "--event", "batch.jsonl"], /line 2/],
  [["run"], /command/],
  [["fix", "0123456789ab", "\x1b[31m"], /must not be empty/],
  [["claim"], /either a task's id.*or --next/],
  [["claim", "T-1", "--next"], /either a task's id.*or --next/],
  [["release", "T-1"], /reason.*For example: `waysign release T-001 "/],
  [["done", "T-1", ""], /`summary` must not be empty/],
  [["task", "update", "T-1", "paused", "why"], /todo, doing, done, blocked/],
  [["task", "add", "x", "--priority", "9"], /urgent, high, normal, low/],
  [["task", "edit", "T-1"], /nothing to change/],
  [["task", "import", "-"], /no tasks/],
  [["explain"], /no failure output/],
  [["search", " "], /must not be empty/],
  [["link", "0123456789ab", "0123456789AB"], /two different/],
  [["tail", "--file", "no/such.log"], /Cannot follow/],
  [["tail", "--file", "."], /not a regular file/],
  [["inbox", "--wait", "soon"], /duration/],
  [["send", "east", "x".repeat(4001)], /at most 4000/],
  [["reserve", "../outside"], /outside this repository/],
  [["reserve", "!src"], /negation/],
])("%j is bad input, says why and changes nothing", async (args, cause) => {
  const { box, repo } = boardSandbox();
  dropBytecode(box.env.WAYSIGN_HOME);
  writeFiles(repo, { "batch.jsonl": '{"output": "Error: fine"}\n{"output": 5}\n' });
  const { error } = await box.json(repo, args, { exit: 2 });
  expect(error).toMatchObject({ code: "bad_input", next: expect.stringMatching(/\w/) });
  expect(`${error.message} ${error.next}`).toMatch(cause);
  expect([readdirSync(join(repo, ".git")).includes("waysign"), readdirSync(box.env.WAYSIGN_HOME)]).toEqual([
    false,
    [],
  ]);
});

test("for people, an error goes to standard error, with a stack trace only under --debug", async () => {
  const { box, repo } = boardSandbox();
  const plain = await box.cli(repo, ["claim", "T-9"]);
  expect(plain).toMatchObject({
    code: 3,
    stdout: "",
    stderr: expect.stringMatching(/^waysign: There is no task T-009/),
  });
  expect(plain.stderr).not.toMatch(/^\s+at /m);
  expect((await box.cli(repo, ["claim", "T-9", "--debug"])).stderr).toMatch(/^\s+at /m);
});

test("a wrong key is named with its file and line, and version still answers", async () => {
  const { box, repo } = boardSandbox();
  writeFiles(repo, { ".waysign.yaml": "project: shop\nbord:\n  stale_after: 1m\n" });
  const { error } = await box.json(repo, ["status"], { exit: 5 });
  expect(error).toMatchObject({ file: join(repo, ".waysign.yaml"), line: 2, next: "Did you mean `board`?" });
  await box.json(repo, ["daemon", "stop"]);
  expect((await box.json(repo, ["version"])).version).toBe(
    JSON.parse(readFileSync("package.json", "utf8")).version,
  );
});

test("text may begin with a dash, and --json and --as may stand before the command", async () => {
  const { box, repo } = boardSandbox();
  const { stdout } = await box.cli(repo, ["--json", "--as", "east", "post", "- did one thing"]);
  expect(JSON.parse(stdout).post).toMatchObject({ agent: "east", text: "- did one thing" });
  expect((await box.json(repo, ["post", "--heap=4096 helps"])).post.text).toBe("--heap=4096 helps");
  expect((await box.json(repo, ["task", "add", "x", "--description=two words"])).task.title).toBe("x");
});

test("every command is in the catalogue and has help that fits 80 columns", async () => {
  const { box, repo } = boardSandbox();
  expect(tooWide((await box.cli(repo, [])).stdout)).toEqual([]);
  for (const { words, load } of GROUPS) {
    const { commands } = await load();
    expect(new Set(commands.map(({ name }) => name.split(" ")[0]))).toEqual(new Set(words));
    for (const { name, example } of commands) {
      const { code, stdout } = await box.cli(repo, [...name.split(" "), "--help"]);
      expect([code, tooWide(stdout), stdout.includes(`waysign ${example}`)]).toEqual([0, [], true]);
    }
  }
});

test("a claim and a status leave the board's WAL, and a command that stores text moves it to the disk", async () => {
  const { box, repo, add } = boardSandbox();
  const hasWal = () => existsSync(join(repo, ".git/waysign/board.db-wal"));
  await add("Refunds");
  const seen = [hasWal()];
  for (const words of [["claim", "--next"], ["status"], ["post", "Half way"]]) {
    await box.json(repo, words);
    seen.push(hasWal());
  }
  expect(seen).toEqual([false, true, true, false]);
});

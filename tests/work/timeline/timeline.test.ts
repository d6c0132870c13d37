// The commands that show history: `timeline`, `trend`, and paged lists.
import { expect, test } from "vitest";
import { addToHistory, readHistory } from "../../../coord/history.ts";
import { HISTORY_ROWS_MAX } from "../../../coord/limits.ts";
import { testBoard } from "../../support/board.ts";
import { FakeHost } from "../../support/host.ts";
import { boardSandbox, jsonLines, missingModule, Sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

/** The entries as lines, oldest first. */
async function story(box, repo, ...flags) {
  const { entries } = await box.json(repo, ["timeline", ...flags]);
  return entries.map(({ agent, kind, text }) => `${agent} ${kind} ${text}`).reverse();
}

test("the timeline has posts, failures and fixes, newest first, and needs no knowledge base", async () => {
  const { box, repo } = boardSandbox();
  await box.json(repo, ["post", "Starting"]);
  const { fingerprint } = await box.recordWithFix(repo, missingModule("dayjs"), "Run npm ci");
  expect(await box.json(repo, ["timeline", "--limit", "2"])).toMatchObject({
    entries: [
      { kind: "fix", text: "Run npm ci", fingerprint },
      { kind: "failure", had_fix: false },
    ],
    more: true,
  });
  expect((await box.cli(repo, ["timeline", "--limit", "2"])).stdout).toContain("--offset");
  expect((await box.cli(repo, ["timeline", "--offset", "2"])).stdout).toMatch(
    /WHEN.*\n.*shop +post +Starting\n$/,
  );
});

test("the timeline tells what became of tasks, with the reasons, since a time and by kind", async () => {
  const { box, repo, add } = boardSandbox();
  const [id, other] = [await add("Refunds"), await add("Coupons")];
  const act = (as, ...words) => box.json(repo, words, { as });
  await act("east", "claim", id);
  await act("east", "task", "update", id, "blocked", "No key");
  await act("east", "claim", id);
  const midnight = new Date().toISOString();
  await act("west", "claim", id, "--force");
  await act("west", "done", id, "Refunds work");
  await act("west", "claim", other);
  await act("west", "leave", "Out of time");
  await act("lead", "task", "cancel", other);

  expect(await story(box, repo, "--since", midnight)).toEqual([
    "west takeover T-001 Refunds: taken over from east by force",
    "west finish T-001 Refunds: Refunds work",
    "west claim T-002 Coupons",
    "west release T-002 Coupons: Out of time",
    "west end It left the board",
    "lead cancel T-002 Coupons",
  ]);
  expect(await story(box, repo, "--since", "12h", "--kind", "block", "--limit", "1")).toEqual([
    "east block T-001 Refunds: No key",
  ]);
  expect(await box.json(repo, ["timeline", "--since", "12h", "--limit", "8"])).toMatchObject({ more: true });
  expect(await box.json(repo, ["timeline", "--since", "12h", "--limit", "9"])).toMatchObject({ more: false });
  await box.json(repo, ["timeline", "--since", "last night"], { exit: 2 });
});

test("an agent's end stays after a resume, even if its host was killed, and a subagent's is left out", async () => {
  const { box, repo } = boardSandbox();
  const first = await FakeHost.started(box, repo);
  await first.subagent();
  await first.fire("SessionEnd");
  await first.fire("SessionStart");
  await first.kill();
  const untilKilled = [
    "claude-shop end Its session ended",
    "claude-shop resume It is back",
    "claude-shop end Its host died, at this time or later",
  ];
  expect(await story(box, repo)).toEqual(untilKilled);
  await new FakeHost(box, repo, first.session).fire("SessionStart");
  expect(await story(box, repo)).toEqual([...untilKilled, "claude-shop resume It is back"]);
});

test("a conflict is one entry when it appears, and one when it goes away", async () => {
  const { box, repo } = boardSandbox();
  const [east, west] = [box.worktree(repo, "east"), box.worktree(repo, "west")];
  for (const tree of [east, west]) writeFiles(tree, { "a.js": tree, "b.js": tree });
  await box.json(repo, ["conflicts"]);
  await box.json(repo, ["worktrees"]);
  writeFiles(west, { "a.js": east });
  await box.json(repo, ["conflicts"]);
  expect(await story(box, repo)).toEqual([
    "waysign conflict east and west: a.js, b.js",
    "waysign conflict_gone east and west: a.js",
  ]);
});

test("the history forgets its oldest rows", () => {
  const { board } = testBoard();
  board.write(() => {
    for (let atMs = 0; atMs <= HISTORY_ROWS_MAX; atMs++)
      addToHistory(board, { kind: "resume", agent: "east", atMs });
  });
  const kept = readHistory(board, { kinds: ["resume"], sinceMs: 0, limit: 2 * HISTORY_ROWS_MAX });
  expect([kept.length, kept.at(-1).atMs]).toEqual([HISTORY_ROWS_MAX, 1]);
});

test("a trend counts by the caller's own days, and lists can be paged", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const day = new Date(Date.now() - 3 * 86_400_000).toISOString().slice(0, 10);
  const events = [
    ["a", "14:59"],
    ["a", "15:01"],
    ["b", "15:02"],
  ].map(([name, time]) => ({ output: missingModule(name), observed_at: `${day}T${time}:00Z` }));
  const { fingerprints } = await box.json(repo, ["record", "--event", "-"], { input: jsonLines(events) });
  async function countsIn(TZ, ...words) {
    const { days } = await box.json(repo, ["trend", "--days", "7", ...words], { env: { TZ } });
    const first = days.findIndex((one) => one.day === day);
    return [days.length, ...days.slice(first, first + 2).map(({ occurrences }) => occurrences)];
  }
  expect(await countsIn("UTC")).toEqual([7, 3, 0]);
  expect(await countsIn("Asia/Tokyo")).toEqual([7, 1, 2]);
  expect(await countsIn("Asia/Tokyo", fingerprints[0])).toEqual([7, 1, 1]);
  expect((await box.cli(repo, ["trend"], { env: { TZ: "UTC" } })).stdout).toMatch(new RegExp(`${day} +3 +-`));
  await box.json(repo, ["trend", "0123456789ab"], { exit: 3 });

  expect(await box.json(repo, ["list", "--limit", "1", "--offset", "1"])).toMatchObject({
    failures: [{ fingerprint: fingerprints[0] }],
    more: false,
  });
});

test("a reason, and a text that the table cuts, are shown whole within 80 columns", async () => {
  const { box, repo, add } = boardSandbox();
  const tree = box.worktree(repo, "an-agent-with-a-rather-long-name");
  const [id, words] = [await add("Refunds"), "word ".repeat(20)];
  await box.json(tree, ["claim", id]);
  await box.json(tree, ["post", `${words}posted`]);
  await box.json(tree, ["done", id, `${words}summed`]);
  const { stdout } = await box.cli(repo, ["timeline"]);
  expect(stdout).toMatch(/> .*summed\n.*> .*posted\n/s);
  expect(stdout.split("\n").filter((line) => line.length > 80)).toEqual([]);
});

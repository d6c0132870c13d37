// The commands that show history: `timeline`, `trend`, and paged lists.
import { expect, test } from "vitest";
import { boardSandbox, jsonLines, missingModule, Sandbox } from "../../support/sandbox.ts";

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

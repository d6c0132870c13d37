import { expect, test } from "vitest";
import { FakeHost } from "../support/host.ts";
import { CHECK, failAndFix, SHOP, shopWithKnowledge } from "../support/learning.ts";
import { WAYSIGN_FUNCTION } from "../support/sandbox.ts";
import { writeFiles } from "../support/scratch.ts";

test("a fix waits for review once it is needed, and a strict team is offered only approved ones", async () => {
  const { box, repo, agent } = shopWithKnowledge();
  writeFiles(box.env.WAYSIGN_HOME, { "config.yaml": "learning: {approved_only: true}" });
  box.commit(repo, { ".waysign.yaml": "learning: {approved_only: false}" });
  const waiting = async () => (await box.json(repo, ["review"])).fixes;
  await failAndFix(await agent("east"));
  expect(await waiting()).toEqual([]);
  const west = await agent("west");
  expect(await west.bash(CHECK)).toBe("");

  const [{ id, fingerprint }] = await waiting();
  await box.json(repo, ["approve", id], { exit: 2 });
  await box.json(repo, ["approve", id, "--yes", "--version", "2"], { exit: 2 });
  await box.json(repo, ["approve", id, "--yes"]);
  expect([await waiting(), await west.bash("true")]).toEqual([
    [],
    expect.stringMatching(/approved.*eu-north/s),
  ]);

  await box.json(repo, ["fix", fingerprint, "The region has no default", "--revise", id]);
  expect(await waiting()).toMatchObject([{ id, version: 2, approved: false }]);
  await box.json(repo, ["reject", id, "--yes"]);
  const [shown] = (await box.json(repo, ["show", fingerprint])).failure.fixes;
  expect(shown).toMatchObject({
    state: "rejected",
    files: ["settings"],
    earlier_versions: [{ version: 2, rejected: true }],
  });
});

test.runIf(process.platform === "linux")("on a terminal, approve shows the fix and asks", async () => {
  const { box, repo } = shopWithKnowledge();
  const { id } = await box.recordWithFix(repo, "Error: no region is set", "Set the region");
  writeFiles(repo, { "approve.sh": `${WAYSIGN_FUNCTION}\nwaysign approve ${id}` });
  const answer = (input) =>
    box.spawn(repo, ["script", "-qec", "bash approve.sh", "/dev/null"], { input }).ended;
  expect(await answer("\n")).toMatchObject({ code: 2, stdout: expect.stringContaining("> Set the region") });
  expect(await answer("y\n")).toMatchObject({ code: 0, stdout: expect.stringContaining("is approved") });
});

test("a failure whose fixes worked in two projects is proposed as global", async () => {
  const { box, repo, agent } = shopWithKnowledge();
  const [second, third] = [box.repo(SHOP), box.repo(SHOP)];
  await failAndFix(await agent("east"));
  await failAndFix(await FakeHost.started(box, second), "region=eu-unshared\n");
  await box.json(second, ["sync"]);
  const { fixes } = await box.json(repo, ["review"]);
  expect([fixes, JSON.stringify(fixes).includes("unshared")]).toMatchObject([
    [{ proposed_global: { projects: 2 } }],
    false,
  ]);

  await box.json(repo, ["approve", fixes[0].id, "--global", "--yes"]);
  expect((await box.json(repo, ["review"])).fixes).toEqual([]);
  await box.json(third, ["sync"]);
  expect(await (await FakeHost.started(box, third)).bash(CHECK)).toContain("eu-north");
});

test("with learning.diffs off a diff stays on its board, and votes still count elsewhere", async () => {
  const { box, repo, agent } = shopWithKnowledge({ ".waysign.yaml": "learning: {diffs: false}" });
  await failAndFix(await agent("east"));
  await box.json(repo, ["sync"]);
  expect(await (await agent("west")).bash(CHECK)).toContain("eu-north");
  const clone = box.clone(repo);
  await box.json(clone, ["sync"]);
  expect(await failAndFix(await FakeHost.started(box, clone))).toMatch(/^(?!.*eu-north).*Changed settings/s);
  const { fixes } = await box.json(clone, ["list", "--kind", "fix"]);
  expect([fixes, JSON.stringify(fixes).includes("eu-north")]).toMatchObject([[{ successes: 1 }], false]);
});

test("stats count repeats, hits, origins and outcomes, and occurrences carry the tools' versions", async () => {
  const { box, repo, agent } = shopWithKnowledge();
  for (const name of ["east", "west"]) await failAndFix(await agent(name));
  const stats = await box.json(repo, ["stats"]);
  expect(stats).toMatchObject({
    failures: 1,
    repeats: 1,
    hit_rate: 0.5,
    fixes_by_origin: { observed: 1, recorded: 0 },
    outcomes: { success: 1, failure: 0 },
    recall_latency_ms: { p50: expect.any(Number), p99: expect.any(Number) },
    top_repeats: [{ occurrences: 2, fixes: 1 }],
    time_saved: { estimate: true, formula: expect.stringContaining("failure to pass") },
  });
  const { failure } = await box.json(repo, ["show", stats.top_repeats[0].fingerprint]);
  expect(failure.recent[0]).toMatchObject({
    platform: process.platform,
    versions: { node: expect.stringMatching(/^\d+\./) },
  });
});

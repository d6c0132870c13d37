// What `done` and a takeover say about the work in a worktree.
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../../support/mcp.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";

async function setUp() {
  const { box, repo, add } = boardSandbox({ "test.js": "\n", "docs/progress/tasks/.keep": "" });
  const [east, id] = [box.worktree(repo, "east"), await add("Refunds")];
  return { box, repo, add, east, id };
}

test("done finishes, and says that the tests failed and that the branch has no change", async () => {
  const { box, east, id } = await setUp();
  const { call } = await connect(box, east);
  await call("claim", { task: id });
  await box.cli(east, ["run", "--", "node", "missing.test.js"]);
  expect(await call("done", { task: id, summary: "Works" })).toMatch(
    /T-001 is done[\s\S]*east has no change against main[\s\S]*tests here failed \d+s ago:\n {2}> node missing/,
  );
  await box.cli(east, ["run", "--", "node", "test.js"]);
  expect(await box.json(east, ["done", id, "Works"])).toMatchObject({
    no_change: true,
    last_check: { passed: true },
  });
  expect((await box.cli(east, ["done", id, "Works"])).stdout).not.toContain("failed");
});

const COMMIT = "echo work > work.js && git add work.js && git commit -qm work";

test.each([
  ["work that is committed", COMMIT, false],
  ["work that is not even added", "touch work.js", false],
  ["work that is merged already", `${COMMIT} && git -C "$MAIN" merge -q east`, false],
  ["work that is squashed", `${COMMIT} && cd "$MAIN" && git merge --squash east && git commit -m all`, false],
  ["work that was undone", `${COMMIT} && git revert --no-edit HEAD`, true],
  ["only the base's own commits", `(cd "$MAIN" && ${COMMIT}) && git merge -q main`, true],
])("with %s, done tells truly whether there is no change", async (_, line, hasNone) => {
  const { box, repo, east, id } = await setUp();
  expect((await box.shell(east, line, { env: { MAIN: repo } })).code).toBe(0);
  await box.json(east, ["claim", id]);
  expect((await box.json(east, ["done", id, "Works"])).no_change).toBe(hasNone);
});

test("the base branch raises no alarm, and an earlier task's merged work hides none", async () => {
  const { box, repo, add, east, id } = await setUp();
  const finish = async (cwd, task) => {
    await box.json(cwd, ["claim", task]);
    return (await box.json(cwd, ["done", task, "Works"])).no_change;
  };
  await box.shell(east, COMMIT, {
    env: { GIT_COMMITTER_DATE: `${Math.floor(Date.now() / 1000) - 5} +0000` },
  });
  box.git(repo, "merge", "east");
  expect(await finish(east, id)).toBe(false);
  expect(await finish(east, await add("Coupons"))).toBe(true);
  expect(await finish(repo, await add("Review"))).toBe(false);
});

test("a takeover names the first few files that were left uncommitted, wherever the worktree is now", async () => {
  const { box, repo, east, id } = await setUp();
  await box.json(east, ["claim", id]);
  writeFiles(east, { "test.js": "half", ...Object.fromEntries(times(11, (n) => [`new/${n}\n.js`, ""])) });
  const moved = join(box.folder("elsewhere"), "east");
  box.git(repo, "worktree", "move", east, moved);
  expect((await box.cli(repo, ["claim", id, "--force"])).stdout).toMatch(
    /has 12 uncommitted files.*\n {2}> test\.js\n( {2}> new\/\d+ \.js\n){9} {2}and 2 more/,
  );

  const handover = async () => (await box.json(repo, ["claim", id])).handover;
  expect(await handover()).toMatchObject({ worktree: moved, uncommitted: { files: 12 } });
  box.git(repo, "worktree", "remove", "--force", moved);
  expect((await handover()).uncommitted).toBeNull();
});

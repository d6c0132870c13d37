import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.ts";
import { times } from "../support/scratch.ts";

function setUp() {
  const box = new Sandbox({ firstStart: true });
  return { box, repo: box.repo() };
}

test("twenty first calls at once make one board, and every task is there", async () => {
  const { box, repo } = setUp();
  await Promise.all(times(20, (n) => box.json(repo, ["task", "add", `Task ${n}`])));
  const { tasks, agents } = await box.json(repo, ["status"]);
  expect([new Set(tasks.map(({ title }) => title)).size, tasks.at(-1).id, agents.length]).toEqual([
    20,
    "T-020",
    1,
  ]);
});

test("of sixteen racers in four worktrees one wins, and the others learn who", async () => {
  const { box, repo } = setUp();
  const trees = times(4, (n) => box.worktree(repo, `tree-${n}`));
  await box.json(repo, ["task", "add", "Refunds"]);
  const answers = await Promise.all(
    times(16, (n) => box.json(trees[n % 4], ["claim", "T-001"], { as: `r${n}`, exit: [0, 6] })),
  );
  const winners = answers.flatMap(({ task }) => task?.holder ?? []);
  expect(winners).toHaveLength(1);
  expect(answers.flatMap(({ error }) => error?.holder ?? [])).toEqual(times(15, () => winners[0]));
});

test("only the holder finishes a task, and it may claim it again", async () => {
  const { box, repo } = setUp();
  await box.json(repo, ["task", "add", "Refunds"]);
  await box.json(repo, ["done", "T-001", "early"], { as: "east", exit: 6 });
  const claimed = await box.json(repo, ["claim", "t-1"], { as: "east" });
  expect((await box.json(repo, ["claim", "T-001"], { as: "east" })).task).toEqual(claimed.task);
  await box.json(repo, ["done", "T-001", "not mine"], { as: "west", exit: 6 });
  expect((await box.json(repo, ["done", "T-001", "Works"], { as: "east" })).task).toMatchObject({
    status: "done",
    holder: null,
  });
  expect((await box.json(repo, ["claim", "T-001"], { as: "west", exit: 2 })).error.code).toBe("task_done");
});

test("status shows each agent with its task and last post, and makes no agent of who looks", async () => {
  const { box, repo } = setUp();
  const tree = box.worktree(repo, "pay");
  for (const args of [
    ["task", "add", "Add refunds"],
    ["claim", "T-001"],
    ["post", "old"],
    ["post", "schema \x1b[31mis in"],
  ]) {
    await box.json(tree, args);
  }
  const { stdout } = await box.cli(repo, ["status"]);
  expect(stdout).toMatch(/^pay +active +T-001 Add refunds +schema is in +\d+s$/m);
  expect(stdout).toContain("Outbox: empty");
  expect((await box.json(repo, ["status"])).agents).toHaveLength(1);
});

test("outside a repository there is a personal board, and WAYSIGN_BOARD names any other", async () => {
  const { box, repo } = setUp();
  await box.json(box.folder("notes"), ["heartbeat"]);
  await box.json(repo, ["heartbeat"], { env: { WAYSIGN_BOARD: "../elsewhere" } });
  const boards = [
    join(box.env.WAYSIGN_HOME, "board"),
    join(repo, "../elsewhere"),
    join(repo, ".git/waysign"),
  ];
  expect(boards.map((folder) => existsSync(join(folder, "board.db")))).toEqual([true, true, false]);
});

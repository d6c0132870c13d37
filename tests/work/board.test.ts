// The board as real `waysign` processes use it: races, kills, and a .git that cannot be written.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { boardSandbox } from "../support/sandbox.ts";
import { times } from "../support/scratch.ts";
import { UNPRIVILEGED } from "../support/user.ts";

test("twenty first calls at once make one board, and every task is there", async () => {
  const { box, repo } = boardSandbox();
  await Promise.all(times(20, (n) => box.json(repo, ["task", "add", `Task ${n}`], { as: "lead" })));
  const { tasks, agents } = await box.json(repo, ["status"]);
  expect([new Set(tasks.map(({ title }) => title)).size, tasks.at(-1).id, agents.length]).toEqual([
    20,
    "T-020",
    1,
  ]);
});

test("of sixteen racers in four worktrees one wins, and the others learn who", async () => {
  const { box, repo } = boardSandbox();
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
  const { box, repo } = boardSandbox();
  await box.json(repo, ["task", "add", "Refunds"]);
  await box.json(repo, ["done", "T-001", "early"], { as: "east", exit: 6 });
  const claimed = await box.json(repo, ["claim", "t-1"], { as: "east" });
  expect((await box.json(repo, ["claim", "T-001"], { as: "east" })).task).toEqual(claimed.task);
  await box.json(repo, ["done", "T-001", "not mine"], { as: "west", exit: 6 });
  expect((await box.json(repo, ["done", "T-001", "Works"], { as: "east" })).task).toMatchObject({
    status: "done",
    holder: null,
  });
  await box.json(repo, ["done", "T-001", "The reply was lost"], { as: "east" });
  expect((await box.json(repo, ["task", "show", "T-001"])).log).toHaveLength(3);
  expect((await box.json(repo, ["claim", "T-001"], { as: "west", exit: 2 })).error.code).toBe("task_done");
});

test("the board leaves git status, fsck, gc and worktree as they were", async () => {
  const { box, repo, add } = boardSandbox();
  const tree = box.worktree(repo, "pay");
  const seen = () =>
    ["status --porcelain --ignored", "fsck", "worktree list"].map((line) =>
      box.git(repo, ...line.split(" ")),
    );
  const before = seen();
  await box.json(tree, ["claim", await add("Refunds")]);
  box.git(repo, "gc", "--prune=now");
  box.git(repo, "worktree", "prune");
  expect(seen()).toEqual(before);
  expect((await box.json(repo, ["task", "list"])).tasks).toMatchObject([{ holder: "pay" }]);
});

test("agents that are killed at random never share a task or lose what was acknowledged", async () => {
  const { box, repo } = boardSandbox();
  await box.json(repo, ["task", "import", "-"], {
    as: "lead",
    input: times(12, (n) => `Task ${n}\n`).join(""),
  });
  // Each agent takes any task whose holder has been briefly silent, so that takeovers and kills overlap.
  const env = { WAYSIGN_STALE_AFTER: "300ms" };
  const acknowledged = { claims: [], messages: [] };
  const killDelays = fc.sample(fc.option(fc.nat(900), { freq: 2 }), 6 * 16);
  let kills = 0;

  async function call(as, args) {
    const { child, ended } = box.start(repo, [...args, "--json"], { as, env });
    const delayMs = killDelays.pop();
    const timer = delayMs === null ? undefined : setTimeout(() => child.kill("SIGKILL"), delayMs / 2);
    const { code, signal, stdout } = await ended.finally(() => clearTimeout(timer));
    if (signal) kills++;
    else expect([0, 3, 6], stdout).toContain(code);
    return code === 0 ? JSON.parse(stdout) : undefined;
  }
  async function work(as) {
    for (let round = 0; round < 5; round++) {
      const task = (await call(as, ["claim", "--next"]))?.task;
      if (task) acknowledged.claims.push(`${task.id} ${task.fence} ${as}`);
      if (await call(as, ["send", "lead", `${as} ${round}`])) acknowledged.messages.push(`${as} ${round}`);
      if (task) await call(as, [round % 2 ? "done" : "release", task.id, "enough"]);
    }
  }
  await Promise.all(times(6, (n) => work(`agent-${n}`)));

  const claims = [];
  for (const { id } of (await box.json(repo, ["task", "list"])).tasks) {
    const { log } = await box.json(repo, ["task", "show", id]);
    const claimed = log.filter(({ kind }) => kind === "claimed");
    expect(log.slice(1).map(({ from }) => from)).toEqual(log.slice(0, -1).map(({ to }) => to));
    expect(claimed.map(({ fence }) => fence)).toEqual(times(claimed.length, (n) => n + 1));
    for (const [index, { kind, agent }] of log.entries()) {
      if (kind === "finished" || kind === "released")
        expect(log[index - 1]).toMatchObject({ kind: "claimed", agent });
    }
    claims.push(...claimed.map(({ fence, agent }) => `${id} ${fence} ${agent}`));
  }
  const texts = (await box.json(repo, ["inbox"], { as: "lead" })).messages.map(({ text }) => text);
  expect([kills > 0, acknowledged.claims.length > 0]).toEqual([true, true]);
  expect(claims).toEqual(expect.arrayContaining(acknowledged.claims));
  expect(texts).toEqual(expect.arrayContaining(acknowledged.messages));
  expect(new Set(texts).size).toBe(texts.length);
});

test("with a read-only .git, a write names the way out and reads still work", async () => {
  const { box, repo, add } = boardSandbox();
  await add("Refunds");
  await box.json(repo, ["send", "lead", "hello"], { as: "east" });
  const call = await readOnlyCaller(box, repo);
  const refused = await call("claim", "T-001");
  expect(refused).toMatchObject({
    code: 1,
    error: { code: "board_read_only", next: expect.stringContaining("sandbox") },
  });
  expect(await call("status")).toMatchObject({ code: 0, tasks: [{ title: "Refunds" }] });
  expect(await call("task", "show", "T-001")).toMatchObject({ code: 0, log: [{ to: "todo" }] });
  expect(await call("inbox")).toMatchObject({ code: 0, messages: [{ text: "hello" }] });
});

test("with a read-only .git and no board yet, reads find it empty", async () => {
  const { box, repo } = boardSandbox();
  const call = await readOnlyCaller(box, repo);
  expect(await call("status")).toMatchObject({ code: 0, tasks: [] });
  expect(await call("task", "add", "Refunds")).toMatchObject({ code: 1, error: { code: "board_read_only" } });
});

/**
 * Permissions do not restrict root, so under root the calls run as another user, from a copy that it can
 * read.
 */
async function readOnlyCaller(box, repo) {
  const copy = box.folder("waysign");
  const parts = [
    "package.json",
    "dist",
    "migrations",
    "node_modules/better-sqlite3/build/Release/better_sqlite3.node",
  ];
  for (const part of parts.filter(existsSync)) cpSync(part, join(copy, part), { recursive: true });
  await box.shell(repo, `chmod -R a+rX "${box.root}" && chmod -R a-w .git`);
  onTestFinished(() => box.shell(repo, "chmod -R u+w .git"));
  return async (...args) => {
    const words = [process.execPath, join(copy, "dist/cli/waysign.cjs"), ...args, "--json"];
    const { code, stdout } = await box.spawn(repo, words, { as: "lead", ...UNPRIVILEGED }).ended;
    return { code, ...JSON.parse(stdout) };
  };
}

test("outside a repository there is a personal board, and WAYSIGN_BOARD names any other", async () => {
  const { box, repo } = boardSandbox();
  await box.json(box.folder("notes"), ["heartbeat"]);
  await box.json(repo, ["heartbeat"], { env: { WAYSIGN_BOARD: "../elsewhere" } });
  const boards = [
    join(box.env.WAYSIGN_HOME, "board"),
    join(repo, "../elsewhere"),
    join(repo, ".git/waysign"),
  ];
  expect(boards.map((folder) => existsSync(join(folder, "board.db")))).toEqual([true, true, false]);
});

import { basename } from "node:path";
import { expect, test } from "vitest";
import { addAgent } from "../../../coord/agents/heartbeat.ts";
import { addPost } from "../../../coord/agents/posts.ts";
import { endAgent } from "../../../coord/leave.ts";
import { enqueue } from "../../../coord/outbox.ts";
import { claimTask } from "../../../coord/tasks/claims.ts";
import { updateTask } from "../../../coord/tasks/status-changes.ts";
import { widthOf } from "../../../src/core/terminal/width.ts";
import { replaceConflicts } from "../../../src/work/radar/conflict.ts";
import { boardSandbox, SOON } from "../../support/sandbox.ts";
import { times } from "../../support/scratch.ts";

test("it shows each agent with its task and last post, and does not register its caller", async () => {
  const { box, repo } = boardSandbox();
  const tree = box.worktree(repo, "pay");
  const calls = [
    ["task", "add", "Add refunds"],
    ["claim", "T-001"],
    ["post", "old"],
    ["post", "schema \x1b[31mis in"],
  ];
  for (const args of calls) await box.json(tree, args);
  const { stdout } = await box.cli(repo, ["status"]);
  expect(stdout).toMatch(/^pay +active +T-001 Add refunds +schema is in +\d+s$/m);
  expect([stdout.includes("Outbox: empty"), stdout.includes("ATTENTION")]).toEqual([true, false]);
  expect((await box.json(repo, ["status"])).agents).toHaveLength(1);
});

test("with 50 agents and 1,000 tasks it is one screen, lines up, and starts with all that needs attention", async () => {
  const { box, repo } = boardSandbox();
  await box.json(repo, ["task", "import", "-"], {
    input: times(1000, (n) => `退款の処理を追加する ${"long ".repeat(n % 30)}${n}\n`).join(""),
  });
  const { board } = await box.workspace(repo);
  const process = { pid: 1, started: "", scope: "elsewhere" };
  for (let n = 1; n <= 50; n++) {
    const agent = addAgent(board, n % 2 ? `代理-${n}` : `agent-${n}`, {
      worktree: repo,
      branch: "main",
      process,
      activity: n % 5 ? null : "waiting",
    });
    claimTask(board, agent, n);
    addPost(board, agent, `🙂 投稿 ${"word ".repeat(n)}`);
    if (n % 7 === 0) endAgent(board, agent);
    updateTask(board, 100 + n, { agent, to: "blocked", reason: "No key" });
  }
  const side = { worktree: repo, branch: "main" };
  replaceConflicts(board, [{ path: "a.ts", sides: [side, side], withBase: true, quiet: null }]);
  enqueue(board, { id: "old", kind: "failure", format: 1, payload: {} });
  board.run("UPDATE outbox SET queued_at = queued_at - 600000");

  const screen = (await box.cli(repo, ["status"])).stdout.trimEnd().split("\n");
  expect(screen.length).toBeLessThanOrEqual(23);
  expect(Math.max(...screen.map(widthOf))).toBeLessThanOrEqual(80);
  expect(screen.slice(3, 9).map((line) => line.split(" ")[0])).toEqual([
    "ATTENTION",
    "waiting",
    "stale",
    "blocked",
    "conflict",
    "outbox",
  ]);
  const columns = screen
    .filter((line) => / active /.test(line))
    .map((line) => widthOf(line.split(" active ")[0]));
  expect([columns.length > 1, new Set(columns).size]).toEqual([true, 1]);
  expect((await box.cli(repo, ["status", "--all"])).stdout).toContain("T-1000");
});

test("--watch draws again when the board changes", async () => {
  const { box, repo, add } = boardSandbox();
  const { output } = box.start(repo, ["status", "--watch"]);
  await expect.poll(() => output.stdout, SOON).toContain("Nothing here yet");
  await add("Refunds");
  await expect.poll(() => output.stdout, SOON).toContain("T-001  Refunds");
});

test("a project without a remote goes by its folder's name", async () => {
  const { box } = boardSandbox();
  const heading = async (cwd) => (await box.cli(cwd, ["status"])).stdout.split("\n")[0];
  const repo = box.repo({}, null);
  expect(await heading(box.worktree(repo, "east"))).toBe(basename(repo));
  expect(await heading(box.folder("plain"))).toContain("no repository here");
});

// A board with a stand-in for Claude Code in a worktree, for tests of what its person sees and does.
import { vi } from "vitest";
import { agentByHandle } from "../../coord/agents/agent.ts";
import { waiterOf } from "../../coord/waking.ts";
import { HOOK_PATH } from "../../src/core/package.ts";
import { captured } from "./fixtures.ts";
import { FakeHost } from "./host.ts";
import { boardSandbox, SOON } from "./sandbox.ts";

export async function ledBoard(files = {}) {
  const { box, repo, add } = boardSandbox(files);
  const lead = (args, options = {}) => box.json(repo, args, { as: "lead", ...options });
  const open = (name) => FakeHost.started(box, box.worktree(repo, name));
  const { board } = await box.workspace(repo);

  function spawnWaiter({ cwd, session }, { fixture = "Stop", env = {}, fields = {} } = {}) {
    const input = JSON.stringify({ ...captured("claude", fixture), session_id: session, cwd, ...fields });
    const command = [process.execPath, HOOK_PATH, "wait", "claude"];
    return box.spawn(cwd, command, { input, env: { CLAUDE_CODE_ENTRYPOINT: "cli", ...env } });
  }

  return {
    box,
    repo,
    add,
    lead,
    open,
    board,
    spawnWaiter,
    host: await open("west"),
    agent: async (name = "claude-west") => (await lead(["status"])).agents.find((one) => one.name === name),
    text: async (...args) => (await box.cli(repo, args)).stdout,
    /** Returns once the waiter has registered. */
    async startWaiter(host, options = {}) {
      const waiter = spawnWaiter(host, options);
      const registered = () => waiterOf(board, agentByHandle(board, `session:claude:${host.session}`));
      await vi.waitUntil(() => registered()?.pid === waiter.child.pid, SOON);
      return waiter;
    },
  };
}

/** Ends the turn with this reply. Returns the text with which waysign keeps the agent going, if it does. */
export async function stop(host, reply = "Done.", fixture = "Stop") {
  return (await host.reply(fixture, { last_assistant_message: reply }))?.reason;
}

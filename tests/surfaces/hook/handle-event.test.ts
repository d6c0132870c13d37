// The hook's handler, called in this process on a real repository and board. No hook process is started.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { agentByHandle } from "../../../coord/agents/agent.ts";
import { agentState } from "../../../coord/agents/liveness.ts";
import { sendMessage, unreadCount } from "../../../coord/mail.ts";
import { reserve } from "../../../coord/reservations/reservations.ts";
import { generic } from "../../../hooks/generic/adapter.ts";
import { sessionHandle } from "../../../src/core/workspace/caller/identity.ts";
import { allFixes } from "../../../src/fixes/board-copy/fixes/fix-copy.ts";
import { sentNotices } from "../../../src/recall/notices/notice-log.ts";
import { handleEvent } from "../../../src/surfaces/hook/handle-event.ts";
import { CHECK, FIXED, shop } from "../../support/learning.ts";
import { writeFiles } from "../../support/scratch.ts";

/**
 * One session in a worktree. Each method returns the handler's answer to its last event, if there was one.
 */
function sessionIn(box, cwd, parent = undefined) {
  const session = randomUUID();
  async function fire(event, send = undefined) {
    const answers = [];
    await handleEvent(
      await box.workspace(cwd),
      { host: generic, installedFor: "project" },
      { session, parent, cwd, pid: process.pid, ...event },
      send ?? (async (answer) => void answers.push(answer)),
    );
    expect(answers.length).toBeLessThanOrEqual(1);
    return answers[0];
  }
  return {
    session,
    cwd,
    fire,
    async shell(command) {
      const use = { tool: { kind: "shell", command }, call: randomUUID() };
      await fire({ kind: "before_tool", ...use });
      const { stdout, status } = spawnSync("sh", ["-c", `${command} 2>&1`], {
        cwd,
        env: box.env,
        encoding: "utf8",
      });
      return fire({ kind: "after_tool", ...use, result: () => ({ output: stdout, exitCode: status }) });
    },
    async edit(path, content = "changed\n") {
      const use = { tool: { kind: "edit", paths: [path] }, call: randomUUID() };
      const denial = await fire({ kind: "before_tool", ...use });
      if (denial) return denial;
      writeFiles(cwd, { [path]: content });
      return fire({ kind: "after_tool", ...use });
    },
  };
}

async function setUp() {
  const { box, repo } = shop();
  const { board } = await box.workspace(repo);
  const agentOf = ({ session }) => agentByHandle(board, sessionHandle(generic.name, session));
  async function start(cwd, parent = undefined) {
    const session = sessionIn(box, cwd, parent);
    return { ...session, greeting: await session.fire({ kind: "session_start" }) };
  }
  return {
    box,
    repo,
    board,
    agentOf,
    start,
    startIn: (name) => start(box.worktree(repo, name)),
    stateOf: (session) => agentState(board.runtime, agentOf(session), board.runtime.clock.now()),
    mail: (session, text) => sendMessage(board, "lead", agentOf(session).id, text),
    unreadOf: (session) => unreadCount(board, agentOf(session).id),
    reserveFor: (session, path) => reserve(board, agentOf(session), [{ path, globs: [path] }]),
  };
}

test("a session's start registers an agent, and greets it once", async () => {
  const { board, agentOf, startIn, stateOf } = await setUp();
  const west = await startIn("west");
  expect(agentOf(west)).toMatchObject({ name: "generic-west", worktree: west.cwd, branch: "west" });
  expect(stateOf(west)).toBe("active");
  expect(west.greeting).toEqual({
    kind: "context",
    text: expect.stringContaining("you are agent generic-west"),
  });
  expect(await west.fire({ kind: "prompt" })).toBeUndefined();
  expect(sentNotices(board, 10)).toMatchObject([{ agent: "generic-west", text: west.greeting.text }]);
});

test("a greeting that could not reach the model at the start comes with the next event", async () => {
  const { box, repo } = await setUp();
  const session = sessionIn(box, repo);
  expect(await session.fire({ kind: "session_start", channel: "none" })).toBeUndefined();
  expect((await session.fire({ kind: "prompt" })).text).toContain("you are agent");
});

describe("mail", () => {
  test("is delivered once", async () => {
    const { startIn, mail, unreadOf } = await setUp();
    const west = await startIn("west");
    mail(west, "I renamed Cart.total");
    expect((await west.shell("true")).text).toContain("From lead:\n> I renamed Cart.total");
    expect(await west.shell("true")).toBeUndefined();
    expect(unreadOf(west)).toBe(0);
  });

  test("stays unread if the answer cannot be written", async () => {
    const { startIn, mail } = await setUp();
    const west = await startIn("west");
    mail(west, "rebase");
    await expect(west.fire({ kind: "prompt" }, () => Promise.reject(new Error("EPIPE")))).rejects.toThrow(
      "EPIPE",
    );
    expect((await west.fire({ kind: "prompt" })).text).toContain("> rebase");
  });
});

describe("a file that another agent has reserved", () => {
  async function withReservation() {
    const { startIn, reserveFor } = await setUp();
    const [east, west] = [await startIn("east"), await startIn("west")];
    reserveFor(east, "notes.md");
    return { east, west };
  }

  test("is denied to an edit once, and never to its holder", async () => {
    const { east, west } = await withReservation();
    expect(await east.edit("notes.md")).toBeUndefined();
    expect(await west.edit("settings")).toBeUndefined();
    expect(await west.edit("notes.md")).toEqual({
      kind: "deny",
      text: expect.stringContaining('"notes.md" is reserved by generic-east'),
    });
    expect(await west.edit("notes.md")).toBeUndefined();
  });

  test("is named after a shell command has changed it", async () => {
    const { west } = await withReservation();
    expect(await west.shell("cat notes.md")).toBeUndefined();
    expect((await west.shell("echo more >> notes.md")).text).toContain("is reserved by generic-east");
  });
});

describe("a failure", () => {
  async function fixCheck(session) {
    await session.shell(CHECK);
    await session.edit("settings", FIXED);
    await session.shell(CHECK);
  }

  test("gets its known fix once, and taking the fix is a vote", async () => {
    const { board, startIn } = await setUp();
    await fixCheck(await startIn("east"));
    const west = await startIn("west");
    expect((await west.shell(CHECK)).text).toMatch(/^waysign: known failure .*\+region=eu-north/s);
    expect(await west.shell(CHECK)).toBeUndefined();
    await west.edit("settings", FIXED);
    await west.shell(CHECK);
    expect(allFixes(board)).toMatchObject([{ agent: "generic-east", successes: 1 }]);
  });

  test("gets a fix that another agent finds later with the next event, once", async () => {
    const { startIn } = await setUp();
    const west = await startIn("west");
    expect(await west.shell(CHECK)).toBeUndefined();
    await fixCheck(await startIn("east"));
    expect((await west.fire({ kind: "prompt" })).text).toMatch(/there is a fix now.*\+region=eu-north/s);
    expect(await west.fire({ kind: "prompt" })).toBeUndefined();
  });
});

describe("the end of a turn", () => {
  test("is put off by unread mail once, and then the agent waits", async () => {
    const { startIn, stateOf, mail, unreadOf } = await setUp();
    const west = await startIn("west");
    mail(west, "first");
    expect(await west.fire({ kind: "stop" })).toEqual({
      kind: "continue",
      text: expect.stringContaining("> first"),
    });
    expect(stateOf(west)).toBe("active");
    mail(west, "second");
    expect(await west.fire({ kind: "stop" })).toBeUndefined();
    expect([stateOf(west), unreadOf(west)]).toEqual(["waiting", 1]);
  });

  test("by an interrupt leaves the agent waiting, even if the interrupted call is reported afterwards", async () => {
    const { startIn, stateOf } = await setUp();
    const west = await startIn("west");
    const use = { tool: { kind: "shell", command: "sleep 60" }, call: "1" };
    await west.fire({ kind: "before_tool", ...use });
    await west.fire({ kind: "halt" });
    await west.fire({ kind: "after_tool", ...use, failed: true });
    expect(stateOf(west)).toBe("waiting");
  });
});

test("a subagent is an agent of its own, gets none of its parent's mail, and ends at its stop", async () => {
  const { agentOf, start, startIn, stateOf, mail, unreadOf } = await setUp();
  const parent = await startIn("west");
  const subagent = await start(parent.cwd, parent.session);
  expect(agentOf(subagent).parentId).toBe(agentOf(parent).id);
  expect(subagent.greeting.text).toContain(`you are agent ${agentOf(subagent).name},`);
  mail(parent, "for the parent");
  expect(await subagent.shell("true")).toBeUndefined();
  expect(await subagent.fire({ kind: "stop" })).toBeUndefined();
  expect([stateOf(subagent), stateOf(parent), unreadOf(parent)]).toEqual(["gone", "active", 1]);
});

describe("the end of a session", () => {
  test("ends its agent and its subagents, and frees its files", async () => {
    const { start, startIn, stateOf, reserveFor } = await setUp();
    const [east, west] = [await startIn("east"), await startIn("west")];
    const subagent = await start(east.cwd, east.session);
    reserveFor(east, "notes.md");
    expect(await east.fire({ kind: "session_end" })).toBeUndefined();
    expect([stateOf(east), stateOf(subagent)]).toEqual(["gone", "gone"]);
    expect(await west.edit("notes.md")).toBeUndefined();
  });

  test("keeps the agent if the conversation was only cleared", async () => {
    const { box, agentOf, startIn } = await setUp();
    const before = await startIn("west");
    const { id } = agentOf(before);
    await before.fire({ kind: "session_end", cleared: true });
    const after = sessionIn(box, before.cwd);
    await after.fire({ kind: "session_start", cleared: true });
    expect(agentOf(after)).toMatchObject({ id, ended: false });
  });

  test("that never started registers no agent", async () => {
    const { box, repo, agentOf } = await setUp();
    const session = sessionIn(box, repo);
    await session.fire({ kind: "session_end" });
    expect(agentOf(session)).toBeUndefined();
  });
});

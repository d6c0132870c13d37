// Hooks that a resident process answers, in the real hosts, while that process is in every kind of trouble.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { CLI_PATH } from "../../src/core/package.ts";
import { PLAYBOOK } from "../guides/playbooks/support.ts";
import { SOON } from "../support/sandbox.ts";
import { writeFiles } from "../support/scratch.ts";
import { claude } from "./drivers/claude.ts";
import { dsh } from "./drivers/dsh.ts";
import { opencode } from "./drivers/opencode.ts";
import { Machine } from "./machine.ts";
import { processesIn } from "./processes.ts";

const HOOK_ERROR = /hook (failed|error)/i;
/** Until waysign has changed the settings after a server's end, and Claude Code has noticed that. */
const SWITCH_MS = 4000;

async function setUp(driver) {
  const machine = new Machine();
  await machine.connect(driver);
  const worktree = machine.worktree("payments");
  const { WAYSIGN_HOME: data, HOME: home } = machine.box.env;
  const agent = `${driver.name}-payments`;
  return {
    ...{ machine, worktree, home, agent },
    residents: () =>
      processesIn(worktree, driver === claude ? /waysign\.cjs mcp/ : /waysign-hook\.cjs serve/),
    send: (text) => machine.waysign("send", agent, text, "--as", "lead"),
    unread: async () => (await machine.agent(agent)).unread,
    /** Adds a line of shell to a launcher, as an upgrade rewrites it. */
    prepend(launcher, line) {
      const text = readFileSync(join(data, "bin", launcher), "utf8");
      writeFiles(data, { [`bin/${launcher}`]: text.replace("\n", () => `\n${line}\n`) });
    },
    async doctor(check = "residents") {
      const { checks } = await machine.box.json(machine.repo, ["doctor"], { exit: [0, 1, 4] });
      return checks.find(({ name }) => name === check).message;
    },
  };
}

/** A copy of this waysign that has one more migration of the board. Returns a function that runs it. */
function laterRelease({ box, repo }) {
  const [root, folder] = [join(CLI_PATH, "../../.."), box.folder("later")];
  for (const name of ["dist", "migrations", "hooks/skills", "package.json"])
    cpSync(join(root, name), join(folder, name), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  writeFiles(folder, { "migrations/board/999-later.sql": "CREATE TABLE later (id INTEGER);" });
  rmSync(join(folder, "dist/checksums.json"));
  const program = join(folder, relative(root, CLI_PATH));
  return (...words) =>
    execFileSync(process.execPath, [program, ...words], { cwd: repo, env: box.env, stdio: "pipe" });
}

describe.each([claude, opencode, dsh])("$name", (driver) => {
  test("a resident answers, notices what changes, and may die, hang or be outdated without losing mail", async () => {
    const { machine, worktree, residents, send, unread, prepend, doctor } = await setUp(driver);
    const log = join(machine.box.folder("log"), "starts");
    prepend("waysign-hook", `echo "$1" >> '${log}'`);
    const programStarts = () =>
      readFileSync(log, "utf8")
        .split("\n")
        .filter((word) => word === driver.name).length;
    const session = await machine.start(driver, worktree);
    await session.shell("echo ready");
    const before = programStarts();

    writeFiles(worktree, {
      ".waysign.yaml": "version: 1\nnotices:\n  mail: false\n",
      "docs/playbooks/gpu.yaml": PLAYBOOK,
    });
    await send("Mail one");
    const failed = await session.shell("echo 'NVRM: Xid 79, GPU has fallen off the bus'; exit 1");
    expect([failed.includes("The GPU has left the bus"), failed.includes("Mail one")], failed).toEqual([
      true,
      false,
    ]);
    rmSync(join(worktree, ".waysign.yaml"));
    expect(await session.shell("echo working")).toContain("Mail one");
    expect([residents().length, programStarts()]).toEqual([1, before]);

    for (const text of ["Mail two", "Mail three"]) {
      process.kill(residents()[0], "SIGKILL");
      await send(text);
      expect(await session.shell("echo working")).toContain(text);
      await session.shell("echo still working");
    }

    const [hung] = residents();
    process.kill(hung, "SIGSTOP");
    await send("Mail four");
    let seen = await session.shell("echo working");
    expect(seen).toContain("working");
    if (residents().includes(hung)) process.kill(hung, "SIGCONT");
    seen += await session.shell("echo working");
    expect([seen.split("Mail four").length - 1, await unread()]).toEqual([1, 0]);
    if (driver !== claude) await expect.poll(() => doctor("hook faults"), SOON).toContain("did not answer");

    prepend("waysign-hook", ": upgraded");
    await send("Mail five");
    expect(await session.shell("echo working")).toContain("Mail five");
    expect(programStarts()).toBeGreaterThan(before);
    await session.finish();
    await expect.poll(residents, SOON).toEqual([]);
  });

  test("a resident that is older than the board shows no error, and the later release delivers the mail", async () => {
    const { machine, worktree, agent, residents } = await setUp(driver);
    const session = await machine.start(driver, worktree);
    await session.shell("echo ready");
    expect(residents()).toHaveLength(1);
    const later = laterRelease(machine);
    later("send", agent, "Mail one", "--as", "lead");
    expect(await session.shell("echo working")).not.toMatch(/Mail one|error/i);
    later("init", "--host", driver.name);
    expect(await session.shell("echo working")).toContain("Mail one");
  });

  test("the model cannot call the hook's tool", async () => {
    const { machine, worktree, agent } = await setUp(driver);
    const session = await machine.start(driver, worktree);
    const forged = { hook_event_name: "PreToolUse", session_id: "forged", cwd: machine.worktree("other") };
    expect(await session.mcp("hook", forged)).toMatch(/no such tool|unavailable tool|unknown tool/i);
    expect((await machine.agents()).map(({ name }) => name)).toEqual([agent]);
  });
});

describe.each([opencode, dsh])("$name's plugin", (driver) => {
  test.each([
    ["never comes up", "exec sleep 60", "did not answer"],
    ["cannot start", "exit 1", "keeps ending"],
  ])("with a resident that %s, the program delivers the mail and doctor says why", async (_, spoilt, why) => {
    const { machine, worktree, send, prepend, doctor } = await setUp(driver);
    prepend("waysign-hook", `[ "$1" = serve ] && ${spoilt}`);
    const session = await machine.start(driver, worktree);
    await session.shell("echo ready");
    await send("Mail one");
    const seen = await session.shell("echo working");
    expect([seen.includes("Mail one"), /error/i.test(seen)], seen).toEqual([true, false]);
    expect(await doctor("hook faults")).toContain(why);
  });

  test("with `hooks.resident` off, the program answers", async () => {
    const { machine, worktree, send, residents, doctor } = await setUp(driver);
    await machine.waysign("config", "set", "hooks.resident", "false");
    await machine.waysign("init", "--host", driver.name);
    const session = await machine.start(driver, worktree);
    await send("Mail one");
    expect(await session.shell("echo working")).toContain("Mail one");
    expect([residents(), await doctor()]).toEqual([[], expect.stringContaining("is off")]);
  });
});

describe("claude in a terminal", () => {
  test("a server that dies or hangs shows no error", async () => {
    const { machine, worktree, residents, send, doctor } = await setUp(claude);
    const terminal = await machine.openTerminal(claude, worktree);
    const session = await machine.startIn(terminal, claude, worktree);
    await session.shell("echo ready");

    process.kill(residents()[0], "SIGSTOP");
    await session.shell("echo working");
    expect(await doctor()).toContain("does not answer");

    // Claude Code restarts the server at once for this call, but never a second time.
    process.kill(residents()[0], "SIGKILL");
    await sleep(300);
    await send("Mail one");
    expect(await session.shell("echo working")).toContain("Mail one");
    for (const pid of residents()) process.kill(pid, "SIGKILL");
    await sleep(SWITCH_MS);
    await send("Mail two");
    expect(await session.shell("echo working")).toContain("Mail two");
    expect(await doctor()).toContain("is not running");
    await session.endTurn();
    await terminal.shows("Done.");
    expect(terminal.screen).not.toMatch(HOOK_ERROR);
  });

  test.each([
    [
      "is slow to start",
      ({ prepend }) => prepend("waysign", '[ "$1" = mcp ] && [ "$CLAUDECODE" ] && sleep 25'),
    ],
    [
      "is turned off",
      ({ home, machine }) => {
        const settings = JSON.parse(readFileSync(join(home, ".claude.json"), "utf8"));
        settings.projects[machine.repo].disabledMcpServers = ["waysign"];
        writeFiles(home, { ".claude.json": JSON.stringify(settings) });
      },
    ],
  ])("with a server that %s, the program answers and no error is shown", async (_, spoil) => {
    const scene = await setUp(claude);
    const { machine, worktree, send, doctor } = scene;
    spoil(scene);
    const terminal = await machine.openTerminal(claude, worktree);
    const session = await machine.startIn(terminal, claude, worktree);
    // About as long as a real model takes for its first reply.
    await sleep(2000);
    await send("Mail one");
    expect(await session.shell("echo working")).toContain("Mail one");
    expect(await doctor()).toContain("is not running");
    await session.shell("echo still working");
    await session.endTurn();
    await terminal.shows("Done.");
    expect(terminal.screen).not.toMatch(HOOK_ERROR);
  });
});

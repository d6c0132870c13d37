// A user's machine: a scratch home, a repository, and hosts that talk to the scripted model.
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { CLI_PATH, HOOK_PATH } from "../../src/core/package.ts";
import { writeProgram } from "../support/desktop.ts";
import { Sandbox, SOON } from "../support/sandbox.ts";
import { writeFiles } from "../support/scratch.ts";
import { serveModel } from "./model/server.ts";
import { hasEnded, Session } from "./session.ts";
import { Terminal } from "./terminal.ts";

export class Machine {
  box = new Sandbox({ firstStart: true });
  repo;
  #urls = new Map();
  #sessions = [];
  #terminals = 0;

  constructor(files = {}) {
    const { box } = this;
    const bin = box.folder("bin");
    for (const [name, path] of Object.entries({ waysign: CLI_PATH, "waysign-hook": HOOK_PATH }))
      writeProgram(bin, name, `#!/bin/sh\nexec "${process.execPath}" "${path}" "$@"\n`);
    // The caller's PATH could lead to a host of their own. The Node on this one is not waysign's.
    const PATH = [bin, programsOf("node"), "/usr/bin", "/bin"].join(":");
    Object.assign(box.env, { PATH, TMPDIR: box.folder("tmp"), SHELL: "/bin/bash", LANG: "C.UTF-8" });
    this.repo = box.repo(files);
  }

  /** Sets a host up as its user had it before waysign came. */
  async configure(driver) {
    const url = await serveModel(driver.protocol, (request) => this.#receive(request));
    this.#urls.set(driver, url);
    writeFiles(this.box.env.HOME, driver.settings?.({ url, root: this.box.root, repo: this.repo }) ?? {});
  }

  async connect(driver) {
    await this.configure(driver);
    await this.waysign("init", "--host", driver.name);
  }

  /** Calls waysign in the main checkout. */
  waysign(...args) {
    return this.box.json(this.repo, args);
  }

  async agents() {
    return (await this.waysign("status", "--as", "lead")).agents;
  }

  async agent(name) {
    return (await this.agents()).find((agent) => agent.name === name);
  }

  async addTasks(...titles) {
    for (const title of titles) await this.waysign("task", "add", title, "--as", "lead");
  }

  async holderOf(task) {
    return (await this.waysign("task", "show", task, "--as", "lead")).task.holder;
  }

  worktree(name) {
    return this.box.worktree(this.repo, name);
  }

  /** A headless run. Returns once the host has made its first request. */
  start(driver, cwd, options = {}) {
    return this.#open(driver, cwd, (prompt) =>
      this.#spawn(driver, cwd, driver.command(prompt, options), options),
    );
  }

  /** A session in the host's server, which outlives the client that sends the prompt. */
  async startServed(driver, cwd) {
    const server = this.#spawn(driver, cwd, driver.serverCommand);
    const url = await vi.waitUntil(() => /http:\S+(?=\s)/.exec(server.output.stdout)?.[0], SOON);
    return this.#open(driver, cwd, (prompt) => {
      this.#spawn(driver, cwd, driver.clientCommand(prompt, url));
      return server;
    });
  }

  /** Returns once the host takes a prompt. */
  async openTerminal(driver, cwd, env = {}, command = driver.interactive.command) {
    const { firstQuestion, cleanUp, isReady } = driver.interactive;
    const whole = { ...this.box.env, ...this.#envOf(driver), TERM: "xterm-256color", ...env };
    const terminal = new Terminal(this.box.folder("terminal"), cwd, command, whole);
    onTestFinished(() => cleanUp?.(this.box.env.HOME));
    if (firstQuestion && this.#terminals++ === 0) {
      await terminal.shows(firstQuestion.text);
      await terminal.press(...firstQuestion.keys);
    }
    await terminal.shows(isReady);
    return terminal;
  }

  /** Types a conversation's first prompt, and returns once the host has made its request. */
  startIn(terminal, driver, cwd) {
    return this.startBy(driver, cwd, terminal, (prompt) => terminal.enter(prompt));
  }

  /** Returns once `begin` has made the host in the terminal send a conversation's first request. */
  startBy(driver, cwd, terminal, begin) {
    return this.#open(driver, cwd, async (prompt) => {
      await begin(prompt);
      return terminal;
    });
  }

  async #open(driver, cwd, launch) {
    const session = new Session(driver, cwd, this.#sessions.length + 1);
    this.#sessions.push(session);
    await session.begin(launch);
    return session;
  }

  /** After a compaction a request may have lost its first prompt. It then belongs to the latest session. */
  #receive(request) {
    (this.#sessions.findLast((session) => session.owns(request)) ?? this.#sessions.at(-1)).receive(request);
  }

  #envOf(driver, options = {}) {
    const PATH = `${programsOf(driver.name)}:${this.box.env.PATH}`;
    return { ...driver.env(this.#urls.get(driver), options), PATH };
  }

  #spawn(driver, cwd, command, options = {}) {
    const { child, output } = this.box.spawn(cwd, command, {
      env: this.#envOf(driver, options),
      detached: true,
    });
    // Several hosts are a wrapper around the real program, so the whole group has to go.
    onTestFinished(() => {
      if (!hasEnded(child)) process.kill(-child.pid, "SIGKILL");
    });
    return { child, output };
  }
}

function programsOf(name) {
  const folder = process.env.WAYSIGN_TEST_HOSTS;
  if (!folder) throw new Error("These tests need the hosts installed. Run them with `npm run test:hosts`.");
  return join(folder, name, "node_modules/.bin");
}

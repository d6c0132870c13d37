// A user's machine: a scratch home, a repository, and hosts that talk to the scripted model.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { CLI_PATH } from "../../src/base/package.ts";
import { Sandbox, SOON } from "../support/sandbox.ts";
import { writeFiles } from "../support/scratch.ts";
import { serveModel } from "./model/server.ts";
import { hasEnded, Session } from "./session.ts";

export class Machine {
  box = new Sandbox({ firstStart: true });
  repo;
  #urls = new Map();
  #session;

  constructor(files = {}) {
    const { box } = this;
    const bin = box.folder("bin");
    writeFiles(bin, { waysign: `#!/bin/sh\nexec "${process.execPath}" "${CLI_PATH}" "$@"\n` });
    chmodSync(join(bin, "waysign"), 0o755);
    // The caller's PATH could lead to a host of their own. The Node on this one is not waysign's.
    const PATH = [bin, programsOf("node"), "/usr/bin", "/bin"].join(":");
    Object.assign(box.env, { PATH, TMPDIR: box.folder("tmp"), SHELL: "/bin/bash", LANG: "C.UTF-8" });
    this.repo = box.repo(files);
  }

  /** Sets a host up as its user had it before waysign came. */
  async configure(driver) {
    const url = await serveModel(driver.protocol, (request) => this.#session.receive(request));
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

  async addTasks(...titles) {
    for (const title of titles) await this.waysign("task", "add", title, "--as", "lead");
  }

  async holderOf(task) {
    return (await this.waysign("task", "show", task, "--as", "lead")).task.holder;
  }

  worktree(name) {
    return this.box.worktree(this.repo, name);
  }

  /** Returns once the host has made its first request. One session runs at a time. */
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

  async #open(driver, cwd, spawn) {
    this.#session = new Session(driver, cwd, spawn);
    await this.#session.read();
    return this.#session;
  }

  #spawn(driver, cwd, command, options = {}) {
    const PATH = `${programsOf(driver.name)}:${this.box.env.PATH}`;
    const env = { ...driver.env(this.#urls.get(driver), options), PATH };
    const started = this.box.spawn(cwd, command, { env, detached: true });
    // Several hosts are a wrapper around the real program, so the whole group has to go.
    onTestFinished(() => {
      if (!hasEnded(started.child)) process.kill(-started.child.pid, "SIGKILL");
    });
    return started;
  }
}

function programsOf(name) {
  const folder = process.env.WAYSIGN_TEST_HOSTS;
  if (!folder) throw new Error("These tests need the hosts installed. Run them with `npm run test:hosts`.");
  return join(folder, name, "node_modules/.bin");
}

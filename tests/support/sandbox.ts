// A scratch home with real repositories, in which the built waysign runs with a cleaned environment.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { CLI_PATH, HOOK_PATH } from "../../src/core/package.ts";
import { shellLine } from "../../src/core/text/text.ts";
import { Workspace } from "../../src/core/workspace/workspace.ts";
import { lendBytecode, takeBytecodeBack } from "./bytecode.ts";
import { copyMigratedDatabase } from "./engines.ts";
import { scratchFolder, writeFiles } from "./scratch.ts";

export const WAYSIGN_FUNCTION = `waysign() { "${process.execPath}" "${CLI_PATH}" "$@"; }`;

export const missingModule = (name) => `Error: Cannot find module '${name}'\n    at load (app.js:1:1)\n`;
export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

export class Sandbox {
  root = scratchFolder();
  env;
  #machines = [];
  #children = new Set<ReturnType<typeof spawn>>();
  #made = 0;

  /** `firstStart` leaves the embedded database for waysign to create. */
  constructor({ firstStart = false } = {}) {
    writeFiles(this.root, {
      "home/.gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
    });
    const home = { HOME: join(this.root, "home"), GIT_CONFIG_NOSYSTEM: "1" };
    this.env = { PATH: process.env.PATH, ...home, ...this.machine({}, firstStart) };
    onTestFinished(() => this.#close());
  }

  /** The variables of a machine with its own data folder, and so its own daemon. */
  machine(extra = {}, firstStart = "WAYSIGN_DATABASE_URL" in extra) {
    const env = { WAYSIGN_HOME: this.folder("data"), ...extra };
    if (!firstStart) copyMigratedDatabase(join(env.WAYSIGN_HOME, "database"));
    lendBytecode(env.WAYSIGN_HOME);
    this.#machines.push(env);
    return env;
  }

  folder(name) {
    const path = join(this.root, String(++this.#made), name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  git(cwd, ...args) {
    return execFileSync("git", args, { cwd, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  commit(cwd, files = {}) {
    writeFiles(cwd, files);
    this.git(cwd, "add", "--all");
    this.git(cwd, "commit", "--allow-empty", "--message", `commit ${++this.#made}`);
  }

  /** A repository with one commit. Its origin is never contacted, and null leaves it out. */
  repo(files = {}, origin = `https://git.example/team/shop-${this.#made}.git`) {
    const path = this.folder("shop");
    this.git(path, "init");
    if (origin) this.git(path, "remote", "add", "origin", origin);
    this.commit(path, files);
    return path;
  }

  worktree(repo, name) {
    const path = this.folder(name);
    this.git(repo, "worktree", "add", "-b", name, path);
    return path;
  }

  /** A clone with the same origin as `repo`, if that has one. */
  clone(repo, ...flags) {
    const path = this.folder(basename(repo));
    this.git(repo, "clone", ...flags, `file://${repo}`, path);
    const hasOrigin = this.git(repo, "remote").includes("origin");
    if (hasOrigin)
      this.git(path, "remote", "set-url", "origin", this.git(repo, "remote", "get-url", "origin"));
    return path;
  }

  /** For tests in this process. No daemon is started from it. */
  async workspace(cwd, { as = undefined, env = {} } = {}) {
    const workspace = await Workspace.open({ cwd, as, env: { ...this.env, SANDBOX_RUNTIME: "1", ...env } });
    onTestFinished(() => workspace.close());
    return workspace;
  }

  /** With `input: null`, standard input stays open. */
  spawn(cwd, [program, ...args], { as = undefined, env = {}, input = "", ...options } = {}) {
    const child = spawn(program, args, {
      ...options,
      cwd,
      env: { ...this.env, ...(as && { WAYSIGN_AGENT: as }), ...env },
    });
    this.#children.add(child);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    const ended = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code, signal) => resolve({ code, signal, ...output }));
    });
    return { child, output, ended };
  }

  start(cwd, args, options = {}) {
    return this.spawn(cwd, [process.execPath, CLI_PATH, ...args], options);
  }

  cli(cwd, args, options = {}) {
    return this.start(cwd, args, options).ended;
  }

  /** A line of shell, in which `waysign` is the built CLI. */
  shell(cwd, line, options = {}) {
    return this.spawn(cwd, ["bash", "-c", `${WAYSIGN_FUNCTION}\n${line}`], options).ended;
  }

  hook(cwd, payload, { host = "claude", ...options } = {}) {
    const input = typeof payload === "string" ? payload : JSON.stringify({ cwd, ...payload });
    return this.spawn(cwd, [process.execPath, HOOK_PATH, host], { ...options, input }).ended;
  }

  /** Calls with --json, checks the exit code, and returns the one document. */
  async json(cwd, args, { exit = 0, ...options } = {}) {
    const { code, stdout, stderr } = await this.cli(cwd, [...args, "--json"], options);
    expect([exit].flat(), `waysign ${args.join(" ").slice(0, 100)}\n${stdout}${stderr}`).toContain(code);
    return JSON.parse(stdout);
  }

  /** As `json`, from a terminal, as a person calls it. */
  async jsonAtTerminal(cwd, args, options = {}) {
    const line = shellLine([process.execPath, CLI_PATH, ...args, "--json"]);
    const { stdout } = await this.spawn(cwd, ["script", "-qec", line, "/dev/null"], {
      ...options,
      input: null,
    }).ended;
    return JSON.parse(stdout);
  }

  async record(cwd, output, options = {}) {
    const input = JSON.stringify({ output });
    return (await this.json(cwd, ["record", "--event", "-"], { ...options, input })).fingerprints[0];
  }

  async recordWithFix(cwd, output, text, options = {}) {
    const fingerprint = await this.record(cwd, output, options);
    return (await this.json(cwd, ["fix", fingerprint, text], options)).fix;
  }

  async #close() {
    for (const child of this.#children) child.kill("SIGKILL");
    const hasHadDaemon = ({ WAYSIGN_HOME }) =>
      existsSync(WAYSIGN_HOME) && readdirSync(WAYSIGN_HOME).some((name) => name.startsWith("daemon"));
    for (const env of this.#machines.filter(hasHadDaemon)) {
      rmSync(join(env.WAYSIGN_HOME, "config.yaml"), { force: true });
      await this.cli(this.root, ["daemon", "stop"], { env });
    }
    takeBytecodeBack(this.env.WAYSIGN_HOME);
  }
}

/** A repository for tests of the board alone, for which no daemon is started. */
export function boardSandbox(files = {}) {
  const box = new Sandbox({ firstStart: true });
  box.env.SANDBOX_RUNTIME = "1";
  const repo = box.repo(files);
  const add = async (title, ...flags) =>
    (await box.json(repo, ["task", "add", title, ...flags], { as: "lead" })).task.id;
  return { box, repo, add };
}

export const SOON = { timeout: 60_000 };

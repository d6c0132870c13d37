// Causes real failures in a real repository, to test the starter pack's cards against their output.
import { expect } from "vitest";
import { Sandbox } from "../../../support/sandbox.ts";

/** A repository, and a fresh worktree of it on the branch `mine`, in which commands run. */
export class FailureSandbox {
  box = new Sandbox({ firstStart: true });
  main = "";
  tree = "";

  checkOut(files = {}) {
    this.main = this.box.repo({ "notes.txt": "one\n", ...files }, null);
    this.tree = this.box.worktree(this.main, "mine");
    return this;
  }

  /** Runs set-up steps, which must succeed. `$MAIN` is the main checkout. */
  async prepare(script) {
    const { code, output } = await this.#run(`set -e\n${script}`);
    expect(code, output).toBe(0);
  }

  /** Runs a command that must fail, and returns its result. */
  async fails(command) {
    const { code, output } = await this.#run(command);
    expect(code, output).not.toBe(0);
    return { command, output, exitCode: code, cwd: this.tree };
  }

  async #run(script) {
    const env = {
      MAIN: this.main,
      LC_ALL: "C",
      GIT_EDITOR: "true",
      npm_config_offline: "true",
      npm_config_update_notifier: "false",
    };
    const { code, stdout } = await this.box.spawn(this.tree, ["sh", "-c", `exec 2>&1\n${script}`], { env })
      .ended;
    return { code, output: stdout };
  }
}

/** A cause that commits `files`, runs `steps` in a fresh worktree, and then runs the failing command. */
export function after({ files = {}, steps = "" }, command) {
  return async (sandbox) => {
    await sandbox.checkOut(files).prepare(steps);
    return sandbox.fails(command);
  };
}

export const running = (command) => after({}, command);

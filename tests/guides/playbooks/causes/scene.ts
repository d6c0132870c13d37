// Where a card's failure is really brought about.
import { expect } from "vitest";
import { Sandbox } from "../../../support/sandbox.ts";

/** A repository, and a fresh worktree of it on the branch `mine`, in which commands run. */
export class Scene {
  box = new Sandbox({ firstStart: true });
  main = "";
  tree = "";

  checkOut(files = {}) {
    this.main = this.box.repo({ "notes.txt": "one\n", ...files }, null);
    this.tree = this.box.worktree(this.main, "mine");
    return this;
  }

  /** Steps that must work. `$MAIN` is the main checkout. */
  async prepare(script) {
    const { code, output } = await this.#run(`set -e\n${script}`);
    expect(code, output).toBe(0);
  }

  /** What a command printed, which must fail. */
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

/** For the usual cause: committed files, steps in the fresh worktree, and then the command that fails. */
export function after({ files = {}, steps = "" }, command) {
  return async (scene) => {
    await scene.checkOut(files).prepare(steps);
    return scene.fails(command);
  };
}

export const running = (command) => after({}, command);

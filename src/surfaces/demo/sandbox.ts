// A temporary home folder with repositories in it, in which the demo runs real commands.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { WaysignError } from "../../core/errors.ts";
import { type Env, realPath } from "../../core/files/paths.ts";
import { CLI_PATH } from "../../core/package.ts";
import { shellLine } from "../../core/text/text.ts";
import type { Caller } from "../../core/workspace/workspace.ts";

export interface DemoCall {
  /** The folder that it ran in, which is also the agent's name. */
  who: string;
  command: string;
  output: string;
  exit_code: number;
  /** The output as it was printed. In `output`, the sandbox's folder is shown as `~`. */
  raw: string;
}

/** The only variables that the demo inherits, so that none of the user's settings or data are touched. */
const INHERITED = ["PATH", "TMPDIR", "SystemRoot", "PATHEXT"];
const GIT_CONFIG = "[user]\nname = waysign demo\nemail = demo@example.com\n[init]\ndefaultBranch = main\n";

export class DemoSandbox {
  readonly #root = realPath(mkdtempSync(join(tmpdir(), "waysign-demo-")));
  readonly #env: Env;
  readonly #cancel: AbortSignal;

  constructor(env: Env, cancel: AbortSignal) {
    this.#cancel = cancel;
    this.#env = {
      ...Object.fromEntries(INHERITED.map((name) => [name, env[name]])),
      PATH: `${dirname(process.execPath)}${delimiter}${env.PATH}`,
      HOME: this.#root,
      WAYSIGN_HOME: join(this.#root, "data"),
      GIT_CONFIG_NOSYSTEM: "1",
    };
    this.write({ ".gitconfig": GIT_CONFIG });
  }

  /** A caller in one of the sandbox's folders, such as the page, which runs in this process. */
  callerIn(who: string): Caller {
    return { cwd: join(this.#root, who), env: this.#env };
  }

  write(files: Record<string, string>): void {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.#root, path)), { recursive: true });
      writeFileSync(join(this.#root, path), text);
    }
  }

  /**
   * Makes a repository of the files that were written to that folder. Its made-up origin is never contacted.
   */
  async makeRepository(name: string): Promise<void> {
    const origin = `https://git.example/demo/${name}.git`;
    const steps = [
      ["init"],
      ["remote", "add", "origin", origin],
      ["add", "."],
      ["commit", "--message", `Start ${name}`],
    ];
    for (const step of steps) await this.run(name, ["git", ...step]);
  }

  /**
   * Runs a command in one of the sandbox's folders. The demo fails on an exit code that is not `expected`.
   */
  async run(
    who: string,
    words: readonly string[],
    expected: readonly number[] = [0],
    input = "",
  ): Promise<DemoCall> {
    const result = await this.#spawn(who, words, { input, cancelSignal: this.#cancel });
    const raw = String(result.all ?? "");
    const output = raw.replaceAll(this.#root, "~");
    const call = { who, command: shellLine(words), output, raw, exit_code: result.exitCode ?? -1 };
    if (expected.includes(call.exit_code)) return call;
    throw new WaysignError("internal", {
      message: `The demo stopped at \`${call.command}\`: ${output || result.shortMessage}`,
      next: "Check that git and node are on PATH, and that the temporary folder can be written.",
    });
  }

  async close(): Promise<void> {
    await this.#spawn(".", ["waysign", "daemon", "stop"]);
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Commands are detached, so that Ctrl-C reaches only the demo, which then cleans up. */
  #spawn(
    who: string,
    [program = "", ...args]: readonly string[],
    more: { input?: string; cancelSignal?: AbortSignal } = {},
  ) {
    const [file, ...first] = program === "waysign" ? [process.execPath, CLI_PATH] : [program];
    const options = {
      cwd: join(this.#root, who),
      env: this.#env,
      extendEnv: false,
      ...more,
      detached: true,
    };
    return execa(file ?? program, [...first, ...args], {
      ...options,
      all: true,
      reject: false,
    });
  }
}

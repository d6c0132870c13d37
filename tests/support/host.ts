// Stands in for Claude Code: a process that is the parent of one session's hooks and shell commands.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, vi } from "vitest";
import { CLI_PATH, HOOK_PATH } from "../../src/base/package.ts";

const HOST = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { args, env, input } = JSON.parse(line);
  const options = { env: { ...process.env, ...env }, input, encoding: "utf8" };
  const { status, stdout } = require("node:child_process").spawnSync(process.execPath, args, options);
  console.log(JSON.stringify({ status, stdout }));
});`;

export class FakeHost {
  session;
  #cwd;
  #process;

  constructor(box, cwd, session = randomUUID()) {
    this.session = session;
    this.#cwd = cwd;
    this.#process = box.spawn(cwd, [process.execPath, "-e", HOST], { input: null });
  }

  /** Sends a payload captured from the real host, and returns what the model would read. */
  async fire(fixture, fields = {}) {
    const captured = JSON.parse(readFileSync(`tests/hooks/claude/fixtures/${fixture}.json`, "utf8"));
    const payload = { ...captured, session_id: this.session, cwd: this.#cwd, ...fields };
    const { status, stdout } = await this.#run([HOOK_PATH, "claude"], {}, JSON.stringify(payload));
    expect(status).toBe(0);
    if (!stdout) return "";
    const { hookEventName, additionalContext } = JSON.parse(stdout).hookSpecificOutput;
    expect(hookEventName).toBe(payload.hook_event_name);
    return additionalContext;
  }

  async json(args, env = {}) {
    return JSON.parse((await this.#run([CLI_PATH, ...args, "--json"], env, "")).stdout);
  }

  async kill() {
    this.#process.child.kill("SIGKILL");
    await this.#process.ended;
  }

  async #run(args, env, input) {
    const { child, output } = this.#process;
    output.stdout = "";
    child.stdin.write(
      `${JSON.stringify({ args, input, env: { CLAUDE_CODE_SESSION_ID: this.session, ...env } })}\n`,
    );
    await vi.waitUntil(() => output.stdout.endsWith("\n"), { timeout: 60_000, interval: 10 });
    return JSON.parse(output.stdout);
  }
}

// Stands in for Claude Code: a process that is the parent of one session's hooks and shell commands.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { CLI_PATH, HOOK_PATH } from "../../src/core/package.ts";
import { captured } from "./fixtures.ts";
import { WAYSIGN_FUNCTION } from "./sandbox.ts";
import { writeFiles } from "./scratch.ts";

const NODE = process.execPath;
const HOST = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { command: [program, ...args], cwd, env, input } = JSON.parse(line);
  const options = { cwd, env: { ...process.env, ...env }, input, encoding: "utf8" };
  const { status, stdout } = require("node:child_process").spawnSync(program, args, options);
  console.log(JSON.stringify({ status, stdout }));
});`;

export class FakeHost {
  session;
  cwd;
  /** Of the last shell command. */
  output = "";
  #process;
  #fields = {};

  constructor(
    box,
    cwd,
    session = randomUUID(),
    process = box.spawn(cwd, [NODE, "-e", HOST], { input: null }),
  ) {
    this.session = session;
    this.cwd = cwd;
    this.#process = process;
  }

  static async started(box, cwd) {
    const host = new FakeHost(box, cwd);
    await host.fire("SessionStart");
    return host;
  }

  /** It shares the process and the session, and only its hooks' payloads tell it apart. */
  async subagent(cwd = this.cwd, id = randomUUID().slice(0, 8)) {
    const subagent = new FakeHost(undefined, cwd, this.session, this.#process);
    subagent.#fields = { agent_id: id };
    await subagent.fire("SubagentStart");
    return subagent;
  }

  /** Sends a payload captured from the real host, and returns the reply, if any. */
  async reply(fixture, fields = {}, flags = []) {
    const own = { session_id: this.session, cwd: this.cwd, ...this.#fields };
    const input = JSON.stringify({ ...captured("claude", fixture), ...own, ...fields });
    const { status, stdout } = await this.#run([NODE, HOOK_PATH, "claude", ...flags], {}, input);
    expect(status).toBe(0);
    return stdout ? JSON.parse(stdout) : undefined;
  }

  /** As `reply`, but returns the context that the model would read. */
  async fire(fixture, fields = {}, flags = []) {
    const reply = await this.reply(fixture, fields, flags);
    if (!reply) return "";
    expect(reply.hookSpecificOutput.hookEventName).toBe(fixture.split(".")[0]);
    return reply.hookSpecificOutput.additionalContext;
  }

  /** Runs the line between its two hooks, and returns what they add. */
  async bash(command) {
    const call = { tool_input: { command }, tool_use_id: randomUUID() };
    expect(await this.reply("PreToolUse.shell", call)).toBeUndefined();
    const { status, stdout } = await this.#run(["bash", "-c", `exec 2>&1\n${WAYSIGN_FUNCTION}\n${command}`]);
    this.output = stdout;
    return status === 0
      ? this.fire("PostToolUse.shell-success", { ...call, tool_response: { stdout } })
      : this.fire("PostToolUseFailure.shell-failure", { ...call, error: `Exit code ${status}\n${stdout}` });
  }

  /** Returns the reason for a denial, or else makes the edit. */
  async edit(path, content = "changed\n") {
    const call = { tool_input: { file_path: join(this.cwd, path) }, tool_use_id: randomUUID() };
    const denial = (await this.reply("PreToolUse.edit", call))?.hookSpecificOutput;
    if (denial?.permissionDecision === "deny") return denial.permissionDecisionReason;
    writeFiles(this.cwd, { [path]: content });
    await this.fire("PostToolUse.edit", call);
    return undefined;
  }

  async json(args, env = {}) {
    return JSON.parse((await this.#run([NODE, CLI_PATH, ...args, "--json"], env)).stdout);
  }

  async kill() {
    this.#process.child.kill("SIGKILL");
    await this.#process.ended;
  }

  async #run(command, extra = {}, input = "") {
    const { child, output } = this.#process;
    const env = { CLAUDE_CODE_SESSION_ID: this.session, ...extra };
    output.stdout = "";
    child.stdin.write(`${JSON.stringify({ command, cwd: this.cwd, env, input })}\n`);
    await vi.waitUntil(() => output.stdout.endsWith("\n"), { timeout: 60_000, interval: 10 });
    return JSON.parse(output.stdout);
  }
}

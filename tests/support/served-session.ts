// A stand-in for a session of Claude Code whose tool hooks go to its MCP server. This process plays the host.
import { randomUUID } from "node:crypto";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CLIENT_NAME, TOOL_EVENTS } from "../../hooks/claude/tool-hooks.ts";
import { HOOK_TOOL } from "../../hooks/shared/contract.ts";
import { CLI_PATH } from "../../src/core/package.ts";

/** The template of a tool hook, as Claude Code fills it in. */
export function filledIn(payload) {
  const textOf = (value = "") => (typeof value === "object" ? JSON.stringify(value) : String(value));
  return Object.fromEntries(
    TOOL_EVENTS[payload.hook_event_name].map((field) => [field, textOf(payload[field])]),
  );
}

export class ServedSession {
  id = randomUUID();
  client = new Client({ name: CLIENT_NAME, version: "1" });
  #cwd;
  #transport;
  #call = {};

  static async start(cwd, env) {
    const session = new ServedSession();
    session.#cwd = cwd;
    session.#transport = new StdioClientTransport({
      command: process.execPath,
      args: [CLI_PATH, "mcp", "--if-on"],
      cwd,
      env,
    });
    await session.client.connect(session.#transport);
    return session;
  }

  get pid() {
    return this.#transport.pid;
  }

  /** Returns what the model would read. */
  async fire(event, fields, { meta = undefined, ...options } = {}) {
    const filled = filledIn({ hook_event_name: event, session_id: this.id, cwd: this.#cwd, ...fields });
    const { content } = await this.client.callTool(
      { name: HOOK_TOOL, arguments: filled, _meta: meta },
      undefined,
      options,
    );
    const output = content[0] ? JSON.parse(content[0].text).hookSpecificOutput : {};
    return output.additionalContext ?? output.permissionDecisionReason ?? "";
  }

  before(command) {
    this.#call = { tool_name: "Bash", tool_input: { command }, tool_use_id: randomUUID() };
    return this.fire("PreToolUse", this.#call);
  }

  passed(stdout = "", options = {}) {
    return this.fire("PostToolUse", { ...this.#call, tool_response: { stdout } }, options);
  }

  failed(output) {
    return this.fire("PostToolUseFailure", { ...this.#call, error: `Exit code 1\n${output}` });
  }

  async quietCall(command = "ls") {
    return (await this.before(command)) + (await this.passed());
  }
}

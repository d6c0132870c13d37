// A host's session, as its hooks see it. The payloads are ones that the real host has sent.
import { randomUUID } from "node:crypto";
import { HOOK_PATH } from "../../../src/core/package.ts";
import { captured } from "../../support/fixtures.ts";
import type { Call } from "./usage.ts";

export class Session {
  readonly #place: Pick<Call, "cwd" | "env">;
  readonly #id = randomUUID();
  #toolCall = {};

  constructor(place: Pick<Call, "cwd" | "env">) {
    this.#place = place;
  }

  start(): Call {
    return this.#hook("SessionStart", {});
  }

  before(command: string): Call {
    this.#toolCall = { tool_input: { command }, tool_use_id: randomUUID() };
    return this.#hook("PreToolUse.shell", this.#toolCall);
  }

  passed(stdout: string): Call {
    return this.#hook("PostToolUse.shell-success", { ...this.#toolCall, tool_response: { stdout } });
  }

  failed(output: string): Call {
    return this.#hook("PostToolUseFailure.shell-failure", {
      ...this.#toolCall,
      error: `Exit code 1\n${output}`,
    });
  }

  beforeEdit(path: string): Call {
    this.#toolCall = { tool_name: "Edit", tool_input: { file_path: path }, tool_use_id: randomUUID() };
    return this.#hook("PreToolUse.shell", this.#toolCall);
  }

  edited(): Call {
    return this.#hook("PostToolUse.shell-success", { ...this.#toolCall, tool_response: {} });
  }

  stop(): Call {
    return this.#hook("Stop", {});
  }

  #hook(fixture: string, fields: object): Call {
    const payload = { ...captured("claude", fixture), session_id: this.#id, cwd: this.#place.cwd, ...fields };
    return { ...this.#place, words: [HOOK_PATH, "claude"], input: JSON.stringify(payload) };
  }
}

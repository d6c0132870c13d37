// The tool that Claude Code's tool hooks call. The server does not list it, and Claude Code lets a model call only
// listed tools.

import { execFile } from "node:child_process";
import type { CallToolRequest, CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { claude } from "../../../hooks/claude/adapter.ts";
import { payloadOf } from "../../../hooks/claude/tool-hooks.ts";
import type { Payload } from "../../../hooks/event.ts";
import { IF_ON, RESIDENT_TIMEOUT_MS } from "../../../hooks/shared/contract.ts";
import { waysignFolders } from "../../core/files/paths.ts";
import { launcherPath } from "../../core/system/launchers.ts";
import { registerServer } from "../../core/system/residents.ts";
import type { Caller } from "../../core/workspace/workspace.ts";
import { checkAfterOwnEnd } from "../hook/resident/fallback.ts";
import { Resident } from "../hook/resident/resident.ts";
import { hostProcess } from "../hook/session/host-process.ts";

export class HookTool {
  readonly #caller: Caller;
  readonly #resident: Resident;
  readonly #hostPid: number | undefined;

  constructor(caller: Caller) {
    this.#caller = caller;
    this.#resident = new Resident(caller.env);
    // A server that another session's shell has started would inherit that session's CLAUDE_PID.
    const host = hostProcess({ ...claude, pidVariable: undefined }, {}, caller.env);
    this.#hostPid = host?.pid;
    if (!host) return;
    registerServer(waysignFolders(caller.env, caller.cwd), host, () => this.#resident.isOutdated);
    checkAfterOwnEnd(host, caller);
  }

  /**
   * `receipt` tells whether `result` has reached the host. The work is `over` only after that, when the mail in
   * it has been marked as read.
   */
  call(
    { params }: CallToolRequest,
    receipt: Promise<boolean>,
  ): { result: Promise<CallToolResult>; over: Promise<void> } {
    const payload = payloadOf(params.arguments ?? {});
    let over = Promise.resolve();
    const result = new Promise<CallToolResult>((resolve) => {
      const reply = (text: string): Promise<boolean> => {
        resolve({ content: text ? [{ type: "text", text }] : [] });
        return receipt;
      };
      // Only the user's own settings have these hooks, whichever settings have named the server.
      over = this.#resident.isOutdated
        ? this.#askProgram(payload).then((text) => void reply(text))
        : this.#resident.answer({ host: claude, installedFor: "user" }, payload, reply);
    });
    return { result, over };
  }

  /** A host does not restart a server that works, so after an upgrade this one hands each hook to the new program. */
  #askProgram(payload: Payload): Promise<string> {
    const { env, cwd } = this.#caller;
    const launcher = launcherPath(waysignFolders(env, cwd), "waysign-hook");
    const options = {
      cwd: "/",
      env: { ...env, CLAUDE_PID: String(this.#hostPid) },
      timeout: RESIDENT_TIMEOUT_MS,
    };
    return new Promise((resolve) => {
      const program = execFile(launcher, [claude.name, IF_ON], options, (_, stdout) =>
        resolve(stdout.trim()),
      );
      program.stdin?.on("error", () => {}).end(JSON.stringify(payload));
    });
  }
}

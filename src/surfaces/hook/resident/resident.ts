// A resident is a process that is already there and answers hooks, which saves starting Node for each: a session's
// MCP server, or the child of a host's plugin.

import { statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { KeptBoards } from "../../../../coord/kept-boards.ts";
import type { Payload } from "../../../../hooks/event.ts";
import { RESIDENT_TIMEOUT_MS } from "../../../../hooks/shared/contract.ts";
import { WaysignError } from "../../../core/errors.ts";
import { type Env, waysignFolders } from "../../../core/files/paths.ts";
import { HOOK_PATH } from "../../../core/package.ts";
import { launcherPath } from "../../../core/system/launchers.ts";
import { uptimeMs } from "../../../core/system/machine.ts";
import { answerCall, hookCall } from "../answer.ts";
import { logFault } from "../hook-faults.ts";
import { REPLY_MARGIN_MS } from "../limits.ts";
import type { HookOrigin } from "../session/session-agent.ts";

/** Sends a reply, which is "" if there is nothing to say. Resolves to whether the host has got it. */
export type Reply = (json: string) => Promise<boolean>;

export class Resident {
  readonly #env: Env;
  readonly #boards = new KeptBoards();
  readonly #install: string;

  constructor(env: Env) {
    this.#env = env;
    this.#install = this.#installNow();
  }

  /** Whether waysign has been upgraded or removed since this process began. It must then answer no hook itself. */
  get isOutdated(): boolean {
    return this.#installNow() !== this.#install;
  }

  /** Calls `reply` exactly once, and never throws. */
  async answer(origin: HookOrigin, payload: Payload, reply: Reply): Promise<void> {
    const beganAtMs = uptimeMs();
    let hasReplied = false;
    const send = async (json: string): Promise<void> => {
      // A cancellation may have come in while this process was busy or stopped.
      await setImmediate();
      const isInTime = uptimeMs() - beganAtMs < RESIDENT_TIMEOUT_MS - REPLY_MARGIN_MS;
      hasReplied = true;
      if (!(await reply(isInTime ? json : "")) || !isInTime) throw unheard();
    };
    const recover = (): boolean => {
      this.#boards.distrustAll();
      return false;
    };
    try {
      const caller = { env: this.#env, keptBoards: this.#boards };
      await answerCall(hookCall(origin, payload, beganAtMs), caller, { send, recover });
    } catch (error) {
      logFault(error, this.#env, origin.host.name);
    }
    if (!hasReplied) await reply("");
  }

  /** The launcher counts too, because `init` from another copy of waysign points it there. */
  #installNow(): string {
    const files = [HOOK_PATH, launcherPath(waysignFolders(this.#env, "."), "waysign-hook")];
    return files.map((file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs).join();
  }
}

function unheard(): WaysignError {
  return new WaysignError("internal", {
    message: "The host had stopped waiting for a hook's answer. Its mail stays unread.",
    next: "If that keeps happening, set `hooks.resident` to false, and run `waysign init`.",
  });
}

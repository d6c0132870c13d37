// A host as its person uses it: in a terminal, which tmux provides.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";
import { SOON } from "../support/sandbox.ts";
import { processesIn } from "./processes.ts";

const KEY_PAUSE_MS = 800;
const CLOSING_MS = 3000;

export class Terminal {
  #tmux;

  /** Each has a tmux server of its own, so that it gets exactly `env`. */
  constructor(folder, cwd, command, env) {
    const server = ["-S", join(folder, "tmux"), "-f", "/dev/null"];
    this.#tmux = (...args) => execFileSync("tmux", [...server, ...args], { env, encoding: "utf8" });
    // The shell outlives the host, so that the screen still shows why that has ended.
    const kept = ["sh", "-c", '"$@"; echo "The host has ended."; read _', "sh", ...command];
    this.#tmux("new-session", "-d", "-x", "160", "-y", "60", "-c", cwd, ...kept);
    onTestFinished(async () => {
      this.#tmux("kill-server");
      // A host runs hooks as it ends, which must not write into the scratch folder while that is removed.
      await vi.waitUntil(() => processesIn(cwd).length === 0, CLOSING_MS).catch(() => {});
    });
  }

  get screen() {
    return this.#tmux("capture-pane", "-p");
  }

  async shows(pattern) {
    await vi.waitFor(() => {
      if (!this.screen.match(pattern)) throw new Error(`No ${pattern} on this screen:\n${this.screen}`);
    }, SOON);
  }

  /** Slowly, since a host drops a key that comes as a screen opens, and takes quick ones for a paste. */
  async press(...keys) {
    for (const key of keys) {
      await sleep(KEY_PAUSE_MS);
      this.#tmux("send-keys", key);
    }
  }

  async enter(text) {
    this.#tmux("send-keys", "-l", text);
    await this.shows(text);
    await this.press("Enter");
  }
}

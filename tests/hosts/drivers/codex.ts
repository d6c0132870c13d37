import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { pidExists } from "../../../src/core/system/machine.ts";
import { filesIn } from "../../support/scratch.ts";
import { responses } from "../model/responses.ts";
import { CHOICES } from "./choices.ts";

/** It outlives its terminals, and its own command to stop it waits a minute for their turns. */
function endSharedProcess(home) {
  for (const file of filesIn(join(home, ".codex")).filter((path) => path.endsWith(".pid"))) {
    const { pid } = JSON.parse(readFileSync(file, "utf8"));
    if (pidExists(pid)) process.kill(pid, "SIGKILL");
    rmSync(file);
  }
}

export const codex = {
  name: "codex",
  protocol: responses,
  hasSandbox: true,

  settings: ({ url, repo }) => ({
    ".codex/config.toml": stringify({
      model: "gpt-5.5",
      // Or a terminal would first offer a newer model.
      notice: { model_migrations: { "gpt-5.5": "gpt-6-sol" } },
      model_provider: "scripted",
      model_providers: {
        scripted: { name: "scripted", base_url: `${url}/v1`, wire_api: "responses", env_key: "SCRIPTED_KEY" },
      },
      projects: { [repo]: { trust_level: "trusted" } },
      sandbox_mode: "workspace-write",
      tools: { update_plan: { enabled: true } },
      features: { default_mode_request_user_input: true },
    }),
  }),
  env: () => ({ SCRIPTED_KEY: "made-up" }),
  // The flag stands in for the user, who trusts new hooks in /hooks.
  command: (prompt, { board }) => [
    "codex",
    "exec",
    "--dangerously-bypass-hook-trust",
    `--config=sandbox_workspace_write.writable_roots=${JSON.stringify(board ? [board] : [])}`,
    prompt,
  ],

  interactive: {
    // The flag for trust would keep a terminal from the shared process, so the hooks are reviewed for real.
    command: ["codex"],
    firstQuestion: { text: "Trust all and continue", keys: ["Down", "Enter"] },
    asksPermission: {
      shell: (cmd) => ({
        tool: "exec_command",
        input: {
          cmd,
          login: false,
          yield_time_ms: 1000,
          sandbox_permissions: "require_escalated",
          justification: "May I?",
        },
      }),
    },
    cleanUp: endSharedProcess,
    interrupt: ["Escape"],
    isReady: /gpt-5\.5/i,
    usageLimit: {
      status: 429,
      error: { type: "usage_limit_reached", message: "The usage limit has been reached" },
    },
  },

  // A login shell would take its PATH from the machine's profile.
  shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } }),
  edit: (path, from, to) => ({
    tool: "apply_patch",
    input: ["*** Begin Patch", `*** Update File: ${path}`, "@@", `-${from}`, `+${to}`, "*** End Patch"].join(
      "\n",
    ),
  }),
  mcp: (tool, input) => ({ namespace: "mcp__waysign", tool, input }),
  ask: (question) => ({
    tool: "request_user_input",
    input: { questions: [{ id: "choice", question, header: "Choice", options: CHOICES }] },
  }),
  plan: (step) => ({ tool: "update_plan", input: { plan: [{ step, status: "in_progress" }] } }),
  delegate: (message) => ({ namespace: "multi_agent_v1", tool: "spawn_agent", input: { message } }),
};

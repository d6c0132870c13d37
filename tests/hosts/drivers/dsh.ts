import { chat } from "../model/chat.ts";
import { CHOICES } from "./choices.ts";

export const dsh = {
  name: "dsh",
  protocol: chat,
  hasSandbox: true,

  env: (url, { board }) => ({
    DEEPSEEK_BASE_URL: url,
    DEEPSEEK_API_KEY: "made-up",
    // This sandbox cannot open a single folder outside the workspace.
    DSH_PERMISSION_MODE: board ? "danger-full-access" : "workspace-write",
  }),
  command: (prompt) => ["dsh", "--profile", "headless", prompt],

  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  read: (path) => ({ tool: "read", input: { file_path: path } }),
  edit: (path, from, to) => ({ tool: "edit", input: { file_path: path, old_string: from, new_string: to } }),
  mcp: (tool, input) => ({ tool: `mcp__waysign__${tool}`, input }),
  ask: (question) => ({
    tool: "ask_user_question",
    input: { questions: [{ id: "choice", question, options: CHOICES }] },
  }),
  plan: (content) => ({ tool: "todo_write", input: { todos: [{ content, status: "in_progress" }] } }),
  delegate: (prompt) => ({
    tool: "subagent",
    input: { prompt, description: "Help", run_in_background: false },
  }),
};

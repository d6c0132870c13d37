import { gemini as protocol } from "../model/gemini.ts";
import { CHOICES } from "./choices.ts";

export const gemini = {
  name: "gemini",
  protocol,

  settings: ({ root }) => ({
    ".gemini/settings.json": JSON.stringify({
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    }),
    ".gemini/trustedFolders.json": JSON.stringify({ [root]: "TRUST_FOLDER" }),
  }),
  env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "made-up" }),
  // Without a named model, the host first asks another one which to use.
  command: (prompt) => ["gemini", "--model=gemini-2.5-pro", "--approval-mode=yolo", "--prompt", prompt],

  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  edit: (path, from, to) => ({
    tool: "replace",
    input: { file_path: path, old_string: from, new_string: to, instruction: "Change the line." },
  }),
  mcp: (tool, input) => ({ tool: `mcp_waysign_${tool}`, input }),
  ask: (question) => ({
    tool: "ask_user",
    input: { questions: [{ question, header: "Choice", type: "choice", options: CHOICES }] },
  }),
  plan: (description) => ({
    tool: "write_todos",
    input: { todos: [{ description, status: "in_progress" }] },
  }),
};

/** It is apart from `gemini` because it cannot pass all of the tests for hosts in a terminal. */
export const geminiInTerminal = {
  ...gemini,
  interactive: {
    command: ["gemini", "--model=gemini-2.5-pro", "--allowed-tools=write_todos"],
    isReady: /Type your message/,
    interrupt: ["Escape"],
    usageLimit: {
      status: 429,
      error: {
        code: 429,
        message: "You have exhausted your daily quota",
        details: [
          { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId: "PerDay" }] },
        ],
      },
    },
    limitQuestion: { text: "Keep trying", keys: ["Down", "Enter"] },
  },
};

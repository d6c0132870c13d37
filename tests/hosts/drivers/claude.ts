import { anthropic } from "../model/anthropic.ts";

import { CHOICES } from "./choices.ts";

const KEY = "made-up";
const PERMISSIONS = [
  "--permission-mode=default",
  "--allowedTools=Agent,Bash,Edit,Read,SendMessage,mcp__waysign",
];

export const claude = {
  name: "claude",
  protocol: anthropic,

  // What its user has answered at its first start in a terminal.
  settings: ({ repo }) => ({
    ".claude.json": JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY] },
      projects: { [repo]: { hasTrustDialogAccepted: true } },
    }),
  }),
  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
  }),
  command: (prompt) => ["claude", ...PERMISSIONS, "--print", prompt],
  interactive: {
    command: ["claude", ...PERMISSIONS],
    asksPermission: {
      command: ["claude", "--permission-mode=default"],
      shell: (command) => claude.shell(command),
    },
    isReady: /for shortcuts/,
    compactsWithTools: true,
    interrupt: ["Escape"],
    usageLimit: {
      status: 429,
      error: { type: "rate_limit_error", message: "The usage limit has been reached" },
    },
  },

  shell: (command) => ({ tool: "Bash", input: { command } }),
  read: (path) => ({ tool: "Read", input: { file_path: path } }),
  edit: (path, from, to) => ({ tool: "Edit", input: { file_path: path, old_string: from, new_string: to } }),
  mcp: (tool, input) => ({ tool: `mcp__waysign__${tool}`, input }),
  ask: (question) => ({
    tool: "AskUserQuestion",
    input: { questions: [{ question, header: "Choice", multiSelect: false, options: CHOICES }] },
  }),
  plan: (subject) => ({ tool: "TaskCreate", input: { subject, description: subject } }),
  delegate: (prompt, more) => ({
    tool: "Agent",
    input: {
      prompt,
      description: "Help",
      subagent_type: "general-purpose",
      run_in_background: false,
      ...more,
    },
  }),
};

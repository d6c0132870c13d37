import { anthropic } from "../model/anthropic.ts";

export const claude = {
  name: "claude",
  protocol: anthropic,

  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }),
  command: (prompt) => [
    "claude",
    "--permission-mode=default",
    "--allowedTools=Agent,Bash,Edit,Read,mcp__waysign",
    "--print",
    prompt,
  ],

  shell: (command) => ({ tool: "Bash", input: { command } }),
  read: (path) => ({ tool: "Read", input: { file_path: path } }),
  edit: (path, from, to) => ({ tool: "Edit", input: { file_path: path, old_string: from, new_string: to } }),
  mcp: (tool, input) => ({ tool: `mcp__waysign__${tool}`, input }),
  delegate: (prompt) => ({
    tool: "Agent",
    input: { prompt, description: "Help", subagent_type: "general-purpose", run_in_background: false },
  }),
};

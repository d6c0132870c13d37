import { chat } from "../model/chat.ts";

export const copilot = {
  name: "copilot",
  protocol: chat,

  settings: ({ root }) => ({ ".copilot/config.json": JSON.stringify({ trustedFolders: [root] }) }),
  env: (url) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: "scripted",
  }),
  command: (prompt) => ["copilot", "--allow-all-tools", "--prompt", prompt],
  interactive: {
    command: ["copilot", "--allow-tool=waysign"],
    isReady: /\? help/,
    compactsWithTools: true,
    interrupt: ["C-c"],
    usageLimit: { status: 402, error: { code: "quota_exceeded", message: "You have exceeded your quota" } },
  },

  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  edit: (path, from, to) => ({ tool: "edit", input: { path, old_str: from, new_str: to } }),
  mcp: (tool, input) => ({ tool: `waysign-${tool}`, input }),
  ask: (message) => ({
    tool: "ask_user",
    input: {
      message,
      requestedSchema: { properties: { choice: { type: "string", enum: ["Euro", "Yen"] } } },
    },
  }),
  plan: (title) =>
    copilot.sql(`INSERT INTO todos (id, title, status) VALUES ('a', '${title}', 'in_progress')`),
  sql: (query) => ({ tool: "sql", input: { query, description: "Plan" } }),
  delegate: (prompt) => ({
    tool: "task",
    input: { prompt, description: "Help", name: "helper", agent_type: "general-purpose" },
  }),
};

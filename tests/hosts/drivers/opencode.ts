import { chat } from "../model/chat.ts";
import { CHOICES } from "./choices.ts";

export const opencode = {
  name: "opencode",
  protocol: chat,

  settings: ({ url }) => ({
    ".config/opencode/opencode.json": JSON.stringify({
      model: "scripted/model",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          models: { model: {} },
          options: { baseURL: `${url}/v1`, apiKey: "made-up" },
        },
      },
    }),
  }),
  env: () => ({
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    // With any plugin present, the host would wait for a registry as it starts.
    npm_config_offline: "true",
  }),
  command: (prompt) => ["opencode", "run", prompt],
  serverCommand: ["opencode", "serve", "--hostname=127.0.0.1"],
  clientCommand: (prompt, server) => ["opencode", "run", "--attach", server, prompt],
  interactive: {
    command: ["opencode"],
    asksPermission: {
      env: { OPENCODE_PERMISSION: JSON.stringify({ bash: "ask" }) },
      shell: (command) => opencode.shell(command),
    },
    isReady: /Ask anything/,
    interrupt: ["Escape", "Escape"],
    // It would retry a 429 for ever.
    usageLimit: {
      status: 402,
      error: { type: "insufficient_quota", message: "The usage limit has been reached" },
    },
  },

  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  read: (path) => ({ tool: "read", input: { filePath: path } }),
  edit: (path, from, to) => ({ tool: "edit", input: { filePath: path, oldString: from, newString: to } }),
  mcp: (tool, input) => ({ tool: `waysign_${tool}`, input }),
  ask: (question) => ({
    tool: "question",
    input: { questions: [{ question, header: "Choice", options: CHOICES }] },
  }),
  plan: (content) => ({
    tool: "todowrite",
    input: { todos: [{ content, status: "in_progress", priority: "high" }] },
  }),
  delegate: (prompt) => ({ tool: "task", input: { prompt, description: "Help", subagent_type: "general" } }),
};

// OpenAI's Chat Completions API.
export const chat = {
  path: /\/chat\/completions$/,
  turnsOf: (body) => body.messages,
  isModels: (turn) => turn.role === "assistant",

  eventsOf({ text, tool, input }, id) {
    const chunk = (choice) => ({ id: `chatcmpl-${id}`, choices: [{ index: 0, ...choice }] });
    const call = { name: tool, arguments: JSON.stringify(input) };
    const said = tool
      ? { tool_calls: [{ index: 0, type: "function", id: `call_${id}`, function: call }] }
      : { content: text };
    return [
      chunk({ delta: { role: "assistant", ...said } }),
      chunk({ delta: {}, finish_reason: tool ? "tool_calls" : "stop" }),
      "[DONE]",
    ];
  },
};

// Anthropic's Messages API.
export const anthropic = {
  path: /\/messages$/,
  turnsOf: (body) => body.messages,
  isModels: (turn) => turn.role === "assistant",

  eventsOf({ text, tool, input }, id) {
    const [block, delta] = tool
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { type: "message", id: `msg_${id}`, role: "assistant", model: "scripted", content: [] };
    return [
      { type: "message_start", message: { ...message, usage } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

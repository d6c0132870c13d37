// OpenAI's Responses API.
export const responses = {
  path: /\/responses$/,
  turnsOf: (body) => body.input,
  isModels: (turn) => turn.role === "assistant" || /_call$/.test(turn.type),

  eventsOf(reply, id) {
    const response = { id: `resp_${id}` };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item: itemOf(reply, id) },
      { type: "response.completed", response },
    ];
  },
};

function itemOf({ text, tool, namespace, input }, id) {
  if (!tool) return { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
  const call = { call_id: `call_${id}`, namespace, name: tool };
  return typeof input === "string"
    ? { type: "custom_tool_call", ...call, input }
    : { type: "function_call", ...call, arguments: JSON.stringify(input) };
}

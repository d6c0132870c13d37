// Google's Gemini API.
export const gemini = {
  path: /:streamGenerateContent$/,
  turnsOf: (body) => body.contents,
  isModels: (turn) => turn.role === "model",

  eventsOf({ text, tool, input }) {
    const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
  },
};

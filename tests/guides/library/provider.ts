// A loopback server with the routes and errors of the OpenAI API. It runs no model: a text's embedding says
// which of the patterns in `MEANINGS` it matches.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const MEANINGS = [/releas|ship|deploy/i, /canteen|soup|lunch|eat/i, /machine|server/i];

function vectorOf(text) {
  const meanings = MEANINGS.map((pattern) => Number(pattern.test(text)));
  return [...meanings, Number(!meanings.includes(1))];
}

export const completion = (content, more = {}) => ({
  choices: [{ finish_reason: "stop", message: { role: "assistant", content }, ...more }],
});

export async function startProvider() {
  const provider = {
    url: "",
    requests: [],
    /** The functions that answer chat requests, by the name of the requested JSON schema. */
    answers: {},
    /** A queue of replies. Each is sent once, in place of the normal reply. */
    next: [],
    /** May return a reply to send in place of the normal one. */
    intercept: (_request) => undefined,
    embedded: () => provider.requests.flatMap(({ body }) => body.input ?? []),
  };
  function normalReply({ path, body }) {
    if (path === "/v1/embeddings")
      return { data: body.input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse() };
    const { content } = body.messages.at(-1);
    const data = JSON.parse(typeof content === "string" ? content : content[0].text);
    return completion(JSON.stringify(provider.answers[body.response_format.json_schema.name](data)));
  }
  const server = createServer(async (incoming, response) => {
    const request = {
      path: incoming.url,
      headers: incoming.headers,
      body: await json(incoming),
      atMs: Date.now(),
    };
    provider.requests.push(request);
    const reply = provider.next.shift() ?? provider.intercept(request) ?? { body: normalReply(request) };
    if (reply.hangs) return;
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    response.end(JSON.stringify(reply.body ?? { error: { message: "no" } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  provider.url = `http://127.0.0.1:${server.address().port}/v1`;
  return provider;
}

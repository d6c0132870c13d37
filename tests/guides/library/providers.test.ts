import { describe, expect, test } from "vitest";
import * as z from "zod/mini";
import { chat } from "../../../src/guides/library/providers/chat.ts";
import { embed } from "../../../src/guides/library/providers/embed.ts";
import { hasServer } from "../../support/engines.ts";
import { findPostgres, hasPgvector } from "../../support/postgres-server.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { times } from "../../support/scratch.ts";
import { completion, startProvider } from "./provider.ts";
import { libraryUser, NOTES, newLibrary, onServer, sourcesOf } from "./support.ts";

const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8/5+hHgAHggJ/PchI7wAAAABJRU5ErkJggg==",
  "base64",
);
const stateOf = ({ checks }, name) => checks.find((check) => check.name === name).state;

describe("one call", () => {
  async function started(deadlineMs = 30_000) {
    const server = await startProvider();
    return {
      server,
      provider: { role: "embeddings", model: "m", url: server.url, key: "k", deadlineMs, redact: String },
    };
  }

  test("it sends the key, and puts vectors back in order", async () => {
    const { server, provider } = await started();
    expect(await embed(provider, ["ship", "soup"])).toEqual([
      [1, 0, 0, 0],
      [0, 1, 0, 0],
    ]);
    expect(server.requests).toMatchObject([{ headers: { authorization: "Bearer k" }, body: { model: "m" } }]);
  });

  test("it waits as long as Retry-After asks, and tries again after a server's fault", async () => {
    const { server, provider } = await started();
    server.next.push({ status: 429, headers: { "retry-after": "1" } }, { status: 503 });
    await embed(provider, ["ship"]);
    const [first, second] = server.requests;
    expect(server.requests).toHaveLength(3);
    expect(second.atMs - first.atMs).toBeGreaterThanOrEqual(990);
  });

  test.each([
    [{ status: 401 }, "401"],
    [{ status: 429, body: { error: { code: "insufficient_quota", message: "Pay up" } } }, "Pay up"],
    [{ status: 429, headers: { "retry-after": "3600" } }, "asks to wait 1h"],
    [{ status: 307, headers: { location: "/v1/elsewhere" } }, "307"],
    [{ body: { data: "none" } }, "not in the API's format"],
    [{ body: { data: [] } }, "one vector"],
  ])("it does not repeat %j", async (reply, words) => {
    const { server, provider } = await started();
    server.next.push(reply);
    await expect(embed(provider, ["ship"])).rejects.toThrow(words);
    expect(server.requests).toHaveLength(1);
  });

  test("it gives up at its deadline", async () => {
    const { server, provider } = await started(200);
    server.intercept = () => ({ hangs: true });
    await expect(embed(provider, ["ship"])).rejects.toThrow("did not answer");
  });

  test("it reads a local model's wrapped answer, and refuses one that was cut off", async () => {
    const { server, provider } = await started();
    const ask = () => chat(provider, { name: "n", task: "", data: {}, shape: z.object({ n: z.int() }) });
    server.next.push(
      { body: completion('<think>{"n": 1}?</think>```json\n{"n": 2}\n```') },
      { body: completion('{"n": 2}', { finish_reason: "length" }) },
    );
    expect(await ask()).toEqual({ n: 2 });
    await expect(ask()).rejects.toThrow("cut off");
  });

  const shape = z.object({ rows: z.array(z.object({ n: z.int(), side: z.enum(["left", "right"]) })) });
  const ROWS = { rows: [{ n: 2, side: "left" }] };
  const formatOf = ({ body }) => body.response_format?.type;

  test.each([
    [400, ["json_schema"], ["json_schema", "json_object", "json_object"]],
    [422, ["json_schema"], ["json_schema", "json_object", "json_object"]],
    [400, ["json_schema", "json_object"], ["json_schema", "json_object", undefined, undefined]],
  ])("after a %i for %j it asks in the next format, and keeps to that", async (status, refused, asked) => {
    const { server, provider } = await started();
    server.intercept = (request) =>
      refused.includes(formatOf(request))
        ? { status, body: { error: { message: "This response_format type is unavailable now" } } }
        : { body: completion(JSON.stringify(ROWS)) };
    const ask = () => chat(provider, { name: "n", task: "Count.", data: {}, shape });
    expect([await ask(), await ask()]).toEqual([ROWS, ROWS]);
    expect(server.requests.map(formatOf)).toEqual(asked);
    expect(server.requests.at(-1).body.messages[0].content).toMatch(
      /JSON.*\{"rows":\[\{"n":1,"side":"left or right"\}\]\}/,
    );
  });

  test("a blank answer is asked for again, and a refused input changes no format", async () => {
    const { server, provider } = await started();
    const ask = () => chat(provider, { name: "n", task: "", data: {}, shape });
    server.next.push(...times(3, () => ({ status: 400, body: { error: "Too long" } })));
    await expect(ask()).rejects.toThrow("Too long");
    server.next.push({ body: completion("   ") }, { body: completion(JSON.stringify(ROWS)) });
    expect(await ask()).toEqual(ROWS);
    expect(server.requests.slice(3).map(formatOf)).toEqual(["json_schema", "json_schema"]);
  });
});

test("embeddings are fused with words, redone for a new model, and named in a warning when they fail", async () => {
  const [box, provider] = [new Sandbox(), await startProvider()];
  const cwd = box.repo();
  const { add, search, configure, json } = libraryUser(box, {
    env: box.env,
    json: (args, options) => box.json(cwd, args, options),
  });
  const use = (model) => configure({ providers: { url: provider.url, embedding_model: model } });
  use("one");
  provider.intercept = ({ body }) =>
    (body.input.some((text) => text.includes("filler 7 ")) && { status: 400 }) || undefined;
  const filler = times(60, (index) => `## Part ${index}\n\nfiller ${index} here`).join("\n\n");
  await add({ ...NOTES, "filler.md": `# Filler\n\n${filler}` });
  expect(Math.max(...provider.requests.map(({ body }) => body.input.length))).toBe(48);

  expect(await search("where to eat")).toMatchObject({
    sources: { embeddings: "ok" },
    matches: [{ title: "Canteen", reason: "It is near in meaning." }],
  });
  expect((await search("soup")).matches).toMatchObject([{ reason: expect.stringMatching(/words.*meaning/) }]);
  expect(stateOf(await json(["doctor", "--query", "soup", "--require-semantic"]), "embeddings")).toBe("ok");

  use("two");
  await search("soup");
  await search("soup");
  expect(await search("where to eat")).toMatchObject({
    sources: { embeddings: "ok" },
    matches: [{ title: "Canteen" }],
  });
  expect(
    provider.requests.filter(
      ({ body }) => body.model === "two" && body.input.join().includes("closes at two"),
    ),
  ).toHaveLength(1);

  provider.intercept = () => ({ status: 401 });
  expect(await search("soup")).toMatchObject({
    sources: { embeddings: "failed" },
    warnings: [expect.stringContaining("401")],
    matches: [{ title: "Canteen" }],
  });
  expect(stateOf(await json(["doctor", "--require-semantic"], { exit: 1 }), "embeddings")).toBe("failed");
});

test.skipIf(!hasServer || hasPgvector(findPostgres()))(
  "a server without pgvector says what it lacks, and words still work",
  async () => {
    const [{ add, search, configure }, provider] = [await newLibrary(), await startProvider()];
    configure({ providers: { url: provider.url, embedding_model: "one" } });
    expect((await add(NOTES)).warnings).toEqual([expect.stringContaining("extension vector")]);
    expect(await search("soup")).toMatchObject({ sources: { embeddings: "failed" }, matches: { length: 1 } });
  },
);

onServer("models", () => {
  async function withModel(role) {
    const [library, provider] = [await newLibrary(), await startProvider()];
    library.configure({ providers: { url: provider.url, [`${role}_model`]: "mock" } });
    return { ...library, provider };
  }

  test("a judge drops what it rejects, and a missing verdict keeps the result", async () => {
    const { add, search, json, provider } = await withModel("judge");
    await add(NOTES);
    const judgeOnly = (relevant) => {
      provider.answers.verdicts = ({ passages }) => ({
        verdicts: passages
          .filter(({ text }) => text.includes("fifty"))
          .map(({ number }) => ({ number, relevant })),
      });
    };
    judgeOnly(false);
    const partly = await search("released hosts");
    expect(partly).toMatchObject({
      sources: { judge: "partial" },
      warnings: [expect.stringContaining("no verdict")],
    });
    expect(sourcesOf(partly)).toEqual(["rolling.md"]);
    judgeOnly(true);
    expect((await search("released hosts")).matches).toMatchObject([
      { confidence: "likely", counts: { returned: 0, irrelevant: 1, used: 0 } },
      { confidence: "tentative", counts: { returned: 1, irrelevant: 0 } },
    ]);
    expect(stateOf(await json(["doctor", "--query", "fifty", "--require-judge"]), "judge")).toBe("ok");
    expect(
      stateOf(await json(["doctor", "--query", "penguins", "--require-judge"], { exit: 1 }), "judge"),
    ).toBe("failed");

    provider.intercept = () => ({ body: completion("I cannot say.") });
    expect(await search("released hosts")).toMatchObject({
      sources: { judge: "failed" },
      matches: { length: 2 },
    });
    expect(stateOf(await json(["doctor", "--require-semantic"], { exit: 1 }), "embeddings")).toBe("failed");
  });

  test("a writer completes cards and describes images, under its name, and never over a person's words", async () => {
    const { add, search, json, provider } = await withModel("writer");
    const lists = { key_points: ["It closes."], misleading_terms: [], surprises: [] };
    provider.answers.card = ({ text }) => ({
      conclusion: "Come early.",
      claim_level: "inference",
      summary: `Gist of ${text.length}.`,
      use: "At noon.",
      ...lists,
    });
    provider.answers.image = () => ({ description: "A pale heron." });
    const secret = `ghp_${"a1B2".repeat(9)}`;
    const { cards, incomplete } = await add({
      "lunch.md": `${NOTES["lunch.md"]} ${secret}`,
      "bird.png": PIXEL,
    });
    expect(incomplete).toBe(0);
    expect(JSON.stringify(provider.requests)).toContain("data:image/png;base64,");
    expect(JSON.stringify(provider.requests)).not.toContain(secret);
    expect((await search("heron")).matches).toMatchObject([{ section: "As described by mock" }]);
    expect((await search("canteen early")).matches[0].section).toBe("Card: Question and conclusion, by mock");

    expect(await add({ "lunch.md": "# Canteen\n\nShut." })).toMatchObject({ updated: 1, incomplete: 0 });
    await json(["library", "edit", cards[0].id, "--summary", "My own view."]);
    expect(await add({ "lunch.md": "# Canteen\n\nOpen." })).toMatchObject({ updated: 1, incomplete: 1 });
    expect((await search("view")).matches[0].section).toContain("begun by mock");

    provider.intercept = () => ({ status: 401 });
    expect(await add({ "a.md": "Otters.", "b.md": "Pike." })).toMatchObject({
      added: 2,
      incomplete: 2,
      warnings: [expect.stringContaining("401")],
    });
  });

  test("an answer has only statements that cite the packet, and without one the evidence stands", async () => {
    const { add, json, cli, search, provider } = await withModel("answer");
    await add(NOTES);
    provider.answers.answer = () => ({
      statements: [
        { text: "At two.", references: [1, 7] },
        { text: "On the moon.", references: [7] },
      ],
    });
    const question = ["ask", "When does the canteen close?"];
    expect(await json(question)).toMatchObject({
      answer: { model: "mock", statements: [{ text: "At two.", references: [1] }] },
      warnings: [expect.stringContaining("cited no evidence")],
    });
    expect((await search("canteen")).matches[0].counts).toMatchObject({ returned: 1, used: 1, relevant: 0 });
    expect((await cli(question)).stdout).toMatch(/> At two\. \[1\]\n\n\[1\]\nEvidence from card-/);

    provider.intercept = () => ({ status: 404 });
    expect(await json(question)).toMatchObject({
      answer: null,
      sources: { answer: "failed" },
      matches: { length: 1 },
    });
    provider.requests.length = 0;
    expect(await json(["ask", "penguins"], { exit: 3 })).toMatchObject({ answer: null, matches: [] });
    expect(provider.requests).toEqual([]);
  });
});

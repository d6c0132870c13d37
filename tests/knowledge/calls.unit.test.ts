import { expect, test } from "vitest";
import { LIST_ROWS_MAX, TREND_DAYS } from "../../src/fixes/limits.ts";
import { EMBEDDING_DIMENSIONS_MAX, LIBRARY } from "../../src/guides/library/limits.ts";
import { KNOWLEDGE_METHODS } from "../../src/knowledge/call-list.ts";
import { MIGRATION_WAIT_MS, QUERY_WAIT_MS, REQUEST_LIMITS } from "../../src/knowledge/limits.ts";
import { remoteKnowledge } from "../../src/knowledge/remote/client.ts";

test("no two calls have the same name", () => {
  expect([...new Set(KNOWLEDGE_METHODS)]).toEqual(KNOWLEDGE_METHODS);
});

test("the service accepts as much as a client may send", () => {
  expect(REQUEST_LIMITS.rows).toBeGreaterThanOrEqual(LIST_ROWS_MAX);
  expect(REQUEST_LIMITS.trendDays).toBeGreaterThanOrEqual(TREND_DAYS.max);
  expect(REQUEST_LIMITS.libraryNameChars).toBeGreaterThanOrEqual(LIBRARY.nameChars);
  expect(REQUEST_LIMITS.libraryTags).toBeGreaterThanOrEqual(LIBRARY.tags);
  expect(REQUEST_LIMITS.embeddingDimensions).toBeGreaterThanOrEqual(EMBEDDING_DIMENSIONS_MAX);
});

test("a client posts each call to its route, and waits longer for a slow one", async () => {
  const client = remoteKnowledge(async (path, body, waitMs) => ({ path, body, waitMs }));
  for (const method of KNOWLEDGE_METHODS)
    expect(await client[method]({ a: 1 })).toMatchObject({ path: `/knowledge/${method}`, body: { a: 1 } });
  expect((await client.stats({})).waitMs).toBe(QUERY_WAIT_MS);
  expect((await client.forget({})).waitMs).toBe(MIGRATION_WAIT_MS);
});

test("awaiting, printing and closing a client send nothing", async () => {
  const events = [];
  const client = remoteKnowledge(
    async (path) => events.push(path),
    async () => void events.push("closed"),
  );
  expect((await Promise.resolve(client)) === client).toBe(true);
  expect([JSON.stringify(client), String(client)]).toEqual(["{}", "[object Object]"]);
  await client.close();
  expect(events).toEqual(["closed"]);
});

// The service's HTTP app, called in this process on a real embedded database.
import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { KNOWLEDGE_CALLS } from "../../../src/knowledge/call-list.ts";
import { hashOfToken, newToken } from "../../../src/knowledge/model/access.ts";
import { SERVICE } from "../../../src/surfaces/limits.ts";
import { createApp } from "../../../src/surfaces/service/app.ts";
import { embedded, openForSuite, tablesWith } from "../../support/engines.ts";
import { actor, failureEvent, joinProject } from "../../support/events.ts";
import { missingModule, Sandbox } from "../../support/sandbox.ts";

const { db, knowledge } = openForSuite(embedded);

async function createToken(access, limits = {}) {
  const [secret, name] = [newToken(), `token-${randomUUID().slice(0, 8)}`];
  await knowledge.createToken({
    hash: hashOfToken(secret),
    name,
    access,
    projects: [],
    namespaces: [],
    actor,
    ...limits,
  });
  return { secret, name };
}

/** A new app, whose own project is a new one. */
async function newService(options = {}) {
  const box = new Sandbox({ firstStart: true });
  const board = await joinProject(knowledge);
  const logged = [];
  const app = createApp({
    stopping: new AbortController().signal,
    workspace: await box.workspace(box.repo()),
    knowledge,
    ownProjectId: board.projectId,
    publicUrls: ["https://waysign.example"],
    requestsPerMinute: 1000,
    isBehindProxy: false,
    log: (line) => logged.push(line),
    ...options,
  });

  function post(token, path, body = {}, { headers = {}, address = "192.0.2.1" } = {}) {
    const request = {
      method: "POST",
      headers: { host: "localhost", ...(token && { authorization: `Bearer ${token.secret}` }), ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    };
    // Node's adapter passes the socket in this way, and the app reads the caller's address from it.
    return app.request(path, request, { incoming: { socket: { remoteAddress: address } } });
  }

  async function ask(...request) {
    const response = await post(...request);
    const body = await response.json();
    return { status: response.status, code: body?.error?.code, body, headers: response.headers };
  }
  return { post, ask, board, logged };
}

describe("tokens", () => {
  test("no call is answered without one, but the health check is", async () => {
    const { ask } = await newService();
    for (const path of ["/api/stats", ...KNOWLEDGE_CALLS.map(({ name }) => `/knowledge/${name}`)]) {
      const { status, headers } = await ask(undefined, path);
      expect([path, status, headers.get("www-authenticate")]).toEqual([path, 401, "Bearer"]);
    }
    expect((await ask(undefined, "/health")).body).toEqual({ status: "ok" });
  });

  test("an unknown one is refused, and a revoked one from its next request on", async () => {
    const { ask } = await newService();
    const token = await createToken("read");
    expect((await ask({ secret: newToken() }, "/knowledge/identify")).status).toBe(401);
    expect(await ask(token, "/knowledge/identify")).toMatchObject({ status: 200, body: { access: "read" } });

    await knowledge.revokeToken({ name: token.name, actor });
    expect(await ask(token, "/knowledge/identify")).toMatchObject({ status: 401, code: "unauthorized" });
  });
});

describe("rights", () => {
  test("a token that only reads stores nothing, by an operation or by a call", async () => {
    const { ask, board } = await newService();
    const reader = await createToken("read");
    const events = [{ ...failureEvent("boom"), position: 1 }];
    const { boardId, projectId } = board;
    expect((await ask(reader, "/api/record", { events: [{ output: missingModule("zod") }] })).status).toBe(
      403,
    );
    expect((await ask(reader, "/knowledge/push", { boardId, projectId, events })).status).toBe(403);
    expect((await board.stats()).occurrences).toBe(0);
  });

  test("only an admin forgets, and the audit log names the token whatever the request claims", async () => {
    const { ask, board } = await newService();
    const [writer, admin] = [await createToken("write"), await createToken("admin")];
    await board.push(failureEvent("boom"));
    const forged = { agent: "lead", token: "somebody-else", isRestricted: false };
    const request = { projectId: board.projectId, selection: {}, id: randomUUID(), actor: forged };

    expect((await ask(writer, "/knowledge/forget", request)).status).toBe(403);
    expect((await ask(admin, "/knowledge/forget", request)).body).toMatchObject({ failures: 1 });
    expect(await board.audit()).toMatchObject([{ action: "forgot", token: admin.name }]);
  });

  test("a limited token reaches its own project, and cannot tell whether another exists", async () => {
    const { ask, board } = await newService();
    const other = await joinProject(knowledge);
    const token = await createToken("admin", { projects: [board.project.name] });
    expect((await ask(token, "/knowledge/stats", { projectId: board.projectId })).status).toBe(200);
    expect((await ask(token, "/knowledge/stats", { projectId: other.projectId })).status).toBe(403);
    expect((await ask(token, "/knowledge/tokens")).status).toBe(403);

    const existing = await ask(token, "/api/stats", { project: other.project.name });
    const missing = await ask(token, "/api/stats", { project: "git.example/none" });
    expect([existing.status, existing.body]).toEqual([403, missing.body]);
  });

  test.each(["findToken", "verify"])("not even an admin may call %s", async (method) => {
    const { ask } = await newService();
    const admin = await createToken("admin");
    expect((await ask(admin, `/knowledge/${method}`, { hash: hashOfToken(admin.secret) })).status).toBe(403);
  });

  test.each([
    [{ host: "waysign.example" }, 200],
    [{ host: "other.example" }, 403],
    [{ origin: "https://waysign.example" }, 200],
    [{ origin: "https://other.example" }, 403],
  ])("the headers %o get the status %i", async (headers, status) => {
    const { ask } = await newService();
    expect((await ask(await createToken("read"), "/knowledge/identify", {}, { headers })).status).toBe(
      status,
    );
  });
});

describe("limits", () => {
  test("each token has a rate of its own", async () => {
    const { ask } = await newService({ requestsPerMinute: 2 });
    const [busy, calm] = [await createToken("read"), await createToken("read")];
    const answers = [];
    for (const token of [busy, busy, busy, calm]) answers.push(await ask(token, "/knowledge/retention"));
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 429, 200]);
    expect(Number(answers[2].headers.get("retry-after"))).toBeGreaterThan(0);
  });

  test("too many wrong tokens lock out their address, but not a token that is in use there", async () => {
    const { ask } = await newService();
    const [inUse, unused] = [await createToken("read"), await createToken("read")];
    await ask(inUse, "/knowledge/retention");
    for (let count = 0; count < SERVICE.refusedLoginsPerMinute; count++)
      expect((await ask({ secret: newToken() }, "/knowledge/retention")).status).toBe(401);

    expect((await ask(unused, "/knowledge/retention")).status).toBe(429);
    expect((await ask(inUse, "/knowledge/retention")).status).toBe(200);
    expect((await ask(unused, "/knowledge/retention", {}, { address: "192.0.2.2" })).status).toBe(200);
  });

  test("a body that is too large for an operation is still accepted for sync", async () => {
    const { ask } = await newService();
    const token = await createToken("read");
    const body = { padding: "x".repeat(SERVICE.operationBytes) };
    expect(await ask(token, "/api/stats", body)).toMatchObject({ status: 413, code: "too_large" });
    expect((await ask(token, "/knowledge/retention", body)).status).toBe(200);
  });
});

describe("bad input", () => {
  test.each([
    ["/api/stats", "{ cut", 400, /not a JSON object/],
    ["/knowledge/stats", "[]", 400, /not a JSON object/],
    ["/knowledge/stats", { projectId: 7 }, 400, /field projectId of the call stats/],
    ["/knowledge/findProject", { name: "a\0b" }, 400, /field name of the call findProject/],
    ["/knowledge/fixes", { projectId: "p", limit: 0 }, 400, /field limit of the call fixes/],
    ["/knowledge/close", {}, 404, /no such route/],
    ["/knowledge/constructor", {}, 404, /no such route/],
  ])("%s with %j gets the status %i", async (path, body, status, message) => {
    const { ask, logged } = await newService();
    const answer = await ask(await createToken("admin"), path, body);
    expect([answer.status, answer.body.error.message]).toEqual([status, expect.stringMatching(message)]);
    expect(logged).toEqual([]);
  });
});

describe("a round trip", () => {
  test("one token records a failure and its fix, and another recalls the fix", async () => {
    const { ask } = await newService();
    const [writer, reader] = [await createToken("write"), await createToken("read")];
    const output = missingModule("zod");
    const [fingerprint] = (await ask(writer, "/api/record", { events: [{ output }] })).body.fingerprints;
    const { fix } = (await ask(writer, "/api/fix", { fingerprint, text: "npm i zod" })).body;

    expect((await ask(reader, "/api/recall", { text: output })).body.matches).toMatchObject([
      { confidence: "high", fixes: [{ id: fix.id, text: "npm i zod" }] },
    ]);
  });

  test("a pushed event is redacted, and comes back in the lines of a backup", async () => {
    const { ask, post, board } = await newService();
    const writer = await createToken("write");
    const { boardId, projectId } = board;
    const events = [{ ...failureEvent(`login failed with ${writer.secret}`), position: 1 }];
    expect((await ask(writer, "/knowledge/push", { boardId, projectId, events })).body).toEqual({
      position: 1,
      refusals: [],
      duplicates: 0,
    });
    expect(await tablesWith(db, writer.secret)).toEqual([]);

    const backup = await (await post(writer, "/knowledge/dump", { projectId })).text();
    expect(
      backup
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { records: [{ kind: "project", id: projectId }] },
      { records: [{ kind: "failure", occurrences: [{ token: writer.name }] }] },
      { end: true },
    ]);
  });
});

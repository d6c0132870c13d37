// Pins who may make each call of the knowledge base through the service, and what the service changes in a
// request on its way. A change to this table is a change to the service's security.
import { describe, expect, test } from "vitest";
import { KNOWLEDGE_METHODS } from "../../../src/knowledge/call-list.ts";
import { guardedKnowledge } from "../../../src/surfaces/service/guarded-knowledge.ts";

const actor = { agent: "east" };
const libraryId = "l".repeat(20);
const view = { namespaces: ["ours", "theirs"], areNamed: false, own: [] };
const section = { namespace: "ours", id: "card", section: "Cause" };
const snapshot = {
  ...{ format: 1, title: "SECRET", resolution: "", card: null, family: null, fingerprint: null },
  ...{ components: [], scope: [], evidence: [], probes: [], disconfirmations: [] },
  signals: { codes: [], phrases: [], alerts: [], unless: [] },
};
const decision = { status: "short", path: null, reasons: ["SECRET"] };
const exchange = {
  ...{ boardKey: "k", machine: "m", cursor: { listId: null, changeNumber: 0 }, leaseMs: 1 },
  ...{ roster: { sequence: 1, stamp: "s", agents: [] }, waiting: [], messages: [] },
};
const inProject =
  (more = {}) =>
  (projectId) => ({ projectId, ...more });

/**
 * Each row has a call, the lowest access that may make it, what a token that is limited to some projects may
 * do with it, and a valid request about a given project.
 */
const RIGHTS = [
  ["identify", "read", "anything", () => ({})],
  ["schema", "read", "anything", () => ({})],
  ["retention", "read", "anything", () => ({})],
  ["findProject", "read", "anything", (name) => ({ name })],
  ["projectsByFolder", "read", "anything", (folder) => ({ folder })],
  ["projectNames", "read", "own project", inProject()],
  ["join", "read", "own project", (name) => ({ boardId: "b", name, roots: [] })],
  ["join", "read", "own project", inProject({ boardId: "b", name: "shop", roots: [] })],
  ["pull", "read", "own project", (scopeId) => ({ boardId: "b", scopeId, after: 0, limit: 1 })],
  ["pull", "read", "anything", () => ({ boardId: "b", scopeId: "global", after: 0, limit: 1 })],
  ["copy", "read", "own project", inProject({ keys: [] })],
  ["elsewhere", "read", "own project", inProject({ machineId: "m" })],
  ["failure", "read", "own project", inProject({ fingerprint: "f" })],
  ["failures", "read", "own project", inProject({ limit: 1 })],
  ["findFailures", "read", "own project", inProject({ limit: 1, words: [] })],
  ["fixes", "read", "own project", inProject({ limit: 1 })],
  ["unfixed", "read", "own project", inProject({ limit: 1 })],
  ["awaitingReview", "read", "own project", inProject({ limit: 1 })],
  ["lookUp", "read", "own project", inProject({ limit: 1, value: "v" })],
  [
    "similar",
    "read",
    "own project",
    inProject({ limit: 1, query: { kind: "words", text: "" }, onlyFixed: true }),
  ],
  ["stats", "read", "own project", inProject()],
  ["stats", "admin", "nothing", () => ({ projectId: "global" })],
  ["trend", "read", "own project", inProject({ dayStarts: ["2026-01-01T00:00:00.000Z"] })],
  ["audit", "read", "own project", (id) => ({ scopeIds: [id, "global"], limit: 1 })],
  ["audit", "admin", "nothing", () => ({ scopeIds: null, limit: 1 })],
  ["projects", "read", "nothing", () => ({})],
  ["dump", "read", "own project", inProject()],
  ["dump", "admin", "nothing", () => ({})],
  ["cases", "read", "own project", inProject({ limit: 1 })],
  ["packages", "read", "own project", inProject()],
  ["awaitChange", "read", "own project", inProject({ seen: {} })],
  ["exchangeTasks", "read", "own project", inProject(exchange)],
  ["push", "write", "own project", inProject({ boardId: "b", events: [] })],
  ["upgrade", "write", "own project", inProject()],
  ["absorb", "write", "own project", inProject({ records: [], restoreId: "r", actor })],
  ["prune", "write", "anything", () => ({ isRoutine: true, actor })],
  ["prune", "admin", "nothing", () => ({ isRoutine: false, actor })],
  ["reviewCase", "write", "own project", inProject({ id: "c", snapshot, decision, graceMs: 0, actor })],
  ["setLink", "admin", "own project", inProject({ link: ["a", "b"], linked: true, actor })],
  ["forget", "admin", "own project", inProject({ selection: {}, actor })],
  ["forgetTasks", "admin", "own project", inProject({ selection: { number: 1 }, actor })],
  ["linkProject", "admin", "own project", inProject({ intoId: "shop", actor })],
  ["linkProject", "admin", "own project", (intoId) => ({ projectId: "shop", intoId, actor })],
  ["setPackage", "admin", "own project", inProject({ name: "p", status: null, actor })],
  ["migrate", "admin", "nothing", () => ({})],
  ["prunable", "admin", "nothing", () => ({})],
  ["setRetention", "admin", "nothing", () => ({ days: { audit: 1 }, actor })],
  [
    "placeProject",
    "admin",
    "nothing",
    (id) => ({ kind: "project", id, name: id, names: [], roots: [], origins: [] }),
  ],
  ["tokens", "admin", "nothing", () => ({})],
  ["revokeToken", "admin", "nothing", () => ({ name: "t", actor })],
  [
    "createToken",
    "admin",
    "nothing",
    () => ({ hash: "0".repeat(64), name: "t", access: "read", projects: [], namespaces: [], actor }),
  ],
  ["libraryFind", "read", "anything", () => ({ view, text: "t", limit: 1 })],
  ["libraryTerms", "read", "anything", () => ({ view, terms: ["t"] })],
  ["libraryNearest", "read", "anything", () => ({ view, embedding: { model: "m", values: [1] }, limit: 1 })],
  ["libraryRead", "read", "anything", () => ({ view, id: "card" })],
  ["libraryOutline", "read", "anything", () => ({ view, id: "card" })],
  ["libraryTitles", "read", "anything", () => ({ view, ids: ["card"] })],
  ["libraryReturned", "read", "anything", () => ({ keys: [section] })],
  ["libraryJudge", "write", "anything", () => ({ verdicts: [{ ...section, verdict: "used" }] })],
  ["libraryOpen", "write", "anything", () => ({ libraryId, empties: true })],
  ["libraryPut", "write", "anything", () => ({ libraryId, documents: [], dropped: [] })],
  [
    "libraryUnembedded",
    "write",
    "anything",
    () => ({ libraryId, model: "m", dimensions: 1, after: "", limit: 1 }),
  ],
  ["libraryEmbed", "write", "anything", () => ({ libraryId, model: "m", vectors: [] })],
  ["libraryTidy", "write", "anything", () => ({ libraryId })],
  ["findToken", "nobody", "nothing", () => ({ hash: "0".repeat(64) })],
  ["serviceStarted", "nobody", "nothing", () => ({})],
  ["verify", "nobody", "nothing", () => ({})],
];

/** A knowledge base that answers each call with the request that reached it. A project's id is its name. */
const echo = {
  ...Object.fromEntries(KNOWLEDGE_METHODS.map((method) => [method, async (request) => request])),
  projectNames: async ({ projectId }) => [projectId],
  projectsByFolder: async ({ folder }) => [{ id: folder, name: folder }],
  findProject: async ({ name }) => ({ id: name, name }),
};

function withToken(access, limits = {}) {
  const token = { name: "ci", access, projects: [], namespaces: [], ...limits };
  return guardedKnowledge(echo, token, (text) => text.replaceAll("SECRET", "[masked]"));
}

const outcomeOf = (answer) =>
  answer.then(
    () => "allowed",
    ({ code }) => code,
  );
const allowedIf = (condition) => (condition ? "allowed" : "forbidden");
const requestFor = (method) => RIGHTS.find(([name]) => name === method)[3]("shop");

test("every call is in the table of rights", () => {
  expect(new Set(RIGHTS.map(([method]) => method))).toEqual(new Set(KNOWLEDGE_METHODS));
});

test.each(RIGHTS)(
  "%s is for %s access, and a limited token reaches %s",
  async (method, needs, reach, about) => {
    const levels = ["read", "write", "admin", "nobody"];
    for (const access of ["read", "write", "admin"]) {
      const isEnough = levels.indexOf(access) >= levels.indexOf(needs);
      const limited = withToken(access, { projects: ["shop"] });
      expect({
        access,
        unlimited: await outcomeOf(withToken(access)[method](about("shop"))),
        own: await outcomeOf(limited[method](about("shop"))),
        other: await outcomeOf(limited[method](about("bank"))),
      }).toEqual({
        access,
        unlimited: allowedIf(isEnough),
        own: allowedIf(isEnough && reach !== "nothing"),
        other: allowedIf(isEnough && reach === "anything"),
      });
    }
  },
);

describe("what the service changes", () => {
  const forged = { machine: "SECRET", token: "boss", isRestricted: false, isLimited: false };
  const actual = { machine: "[masked]", token: "ci", isRestricted: true, isLimited: true };
  const writer = withToken("write", { projects: ["shop"], namespaces: ["ours"] });

  test("it names the token and its rights itself, whatever the client claims", async () => {
    expect((await writer.push({ ...requestFor("push"), sender: forged })).sender).toEqual(actual);
    expect((await writer.push(requestFor("push"))).sender).toEqual({ ...actual, machine: undefined });
    expect((await writer.join({ ...requestFor("join"), by: forged })).by).toEqual({
      ...actual,
      machine: undefined,
    });
    for (const method of ["absorb", "prune", "reviewCase"]) {
      const sent = await writer[method]({ ...requestFor(method), actor: { ...actor, ...forged } });
      expect(sent.actor).toEqual({ ...actor, ...actual });
    }
    expect(await writer.identify({})).toEqual({ access: "write" });
  });

  test("it lets only a token that may write change the list of tasks", async () => {
    const request = { ...requestFor("exchangeTasks"), token: { name: "boss", isReadOnly: false } };
    expect((await withToken("read").exchangeTasks(request)).token).toEqual({ name: "ci", isReadOnly: true });
    expect((await writer.exchangeTasks(request)).token).toEqual({ name: "ci", isReadOnly: false });
  });

  test("it confines a join to what the token may do", async () => {
    const confinement = async (knowledge, more = {}) =>
      (await knowledge.join({ ...requestFor("join"), ...more })).confinedTo;
    expect(await confinement(withToken("read"))).toBe("read");
    expect(await confinement(writer)).toBe("name");
    expect(await confinement(writer, { confinedTo: "read" })).toBe("read");
    expect(await confinement(withToken("write"))).toBeUndefined();
  });

  test("it hides other projects, and the audit entries that name tokens", async () => {
    expect(await writer.findProject({ name: "bank" })).toBeNull();
    expect(await writer.findProject({ name: "shop" })).toEqual({ id: "shop", name: "shop" });
    expect((await withToken("write").audit(requestFor("audit"))).scopeIds).toEqual(["shop"]);
    expect((await withToken("admin").audit(requestFor("audit"))).scopeIds).toEqual(["shop", "global"]);
  });

  const head = { kind: "card", title: "SECRET", source: "", path: "", tags: [] };
  const sections = [{ name: "SECRET", text: "SECRET", cites: [] }];
  test.each([
    ["join", { name: "SECRET", origin: "SECRET" }],
    ["push", { events: [{ id: "e", kind: "fix", format: 2, position: 1, payload: { text: "SECRET" } }] }],
    [
      "absorb",
      { records: [{ kind: "link", first: "a", second: "b", agent: "SECRET", at: "2026-01-01T00:00:00Z" }] },
    ],
    ["reviewCase", {}],
    ["setPackage", { entries: [{ caseId: "c", family: "f", phrases: ["SECRET"] }] }],
    [
      "libraryPut",
      { documents: [{ namespace: "ours", id: "d", visibility: "team", revision: "r", head, sections }] },
    ],
  ])("it redacts the texts of %s", async (method, more) => {
    const sent = JSON.stringify(await withToken("admin")[method]({ ...requestFor(method), ...more }));
    expect(sent).toContain("[masked]");
    expect(sent).not.toContain("SECRET");
  });

  test("it keeps the library's calls within the token's namespaces", async () => {
    for (const method of ["libraryFind", "libraryTerms", "libraryNearest", "libraryRead"]) {
      const request = requestFor(method);
      expect((await writer[method](request)).view.namespaces).toEqual(["ours"]);
      expect((await withToken("read", { projects: ["shop"] })[method](request)).view.namespaces).toEqual([]);
      expect(await outcomeOf(writer[method]({ ...request, view: { ...view, areNamed: true } }))).toBe(
        "forbidden",
      );
    }
    for (const method of ["libraryOpen", "libraryPut", "libraryUnembedded"]) {
      const request = { ...requestFor(method), within: ["theirs"] };
      expect((await writer[method](request)).within).toEqual(["ours"]);
      expect((await withToken("write")[method](request)).within).toBeUndefined();
    }
    const keys = [section, { ...section, namespace: "theirs" }];
    const verdicts = keys.map((key) => ({ ...key, verdict: "used" }));
    expect(await writer.libraryReturned({ keys })).toEqual({ keys: [section] });
    expect(await writer.libraryJudge({ verdicts })).toEqual({ verdicts: [verdicts[0]] });
  });
});

import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { newToken, startService } from "../../knowledge/team/support.ts";
import { connect } from "../../support/mcp.ts";
import { missingModule } from "../../support/sandbox.ts";
import { libraryUser, NOTES, newLibrary, onServer, sourcesOf } from "./support.ts";

const PAY = { "pay.md": "# Salary bands\n\nThe quillon band starts at level six.\n" };
const DIARY = { "diary.md": "# Diary\n\nKestrel worries me.\n" };

onServer("evidence", () => {
  test("the CLI, MCP and HTTP give the same evidence, with both sides and their sources", async () => {
    const west = await newLibrary();
    await west.add(NOTES);
    const query = "How is Kestrel released?";
    const packet = await west.search(query);
    expect(packet).toMatchObject({ mode: "full", sources: { library: "ok" } });
    expect(sourcesOf(packet)).toEqual(["review.md", "rolling.md"]);
    expect(packet.matches).toContainEqual(
      expect.objectContaining({
        kind: "card",
        section: "Decision",
        namespace: "default",
        confidence: "tentative",
        fixes: [],
      }),
    );

    const { call, tools } = await connect(west.box, west.cwd, { env: west.env, flags: ["--tools", "all"] });
    const printed = (await west.cli(["search", query])).stdout.trim();
    expect(printed).toContain("> Kestrel is released to fifty hosts");
    expect([await call("search", { query }), await call("ask", { question: query })]).toEqual([
      printed,
      printed,
    ]);
    expect((await tools()).map(({ name }) => name).join()).not.toMatch(/library_(add|review|eval|reindex)/);

    const [token, { api }] = [await newToken(west, "bot"), await startService(west)];
    const withoutCounts = ({ matches }) => matches.map(({ counts, ...match }) => match);
    expect(withoutCounts((await api(token, "search", { query })).body)).toEqual(withoutCounts(packet));
    expect((await api(token, "ask", { question: query })).body).toMatchObject({
      answer: null,
      matches: { length: 2 },
    });
    for (const route of ["library/add", "library/eval", "library/review"])
      expect((await api(token, route, { sources: [west.notes] })).status).toBe(404);
    await west.json(["search", "What is the payroll calendar?"], { exit: 3 });
  });

  test("a failure without a fix brings evidence, and is still offered for capture", async () => {
    const { add, json, recordWithFix } = await newLibrary();
    await add({ "dayjs.md": "# Cannot find module dayjs\n\nWe replaced it with Temporal." });
    const input = missingModule("dayjs");
    expect(await json(["recall"], { input, exit: 3 })).toMatchObject({
      matches: [{ kind: "card", counts: { returned: 0 } }],
      capture: {},
    });
    await recordWithFix(input, "Import Temporal.");
    expect((await json(["recall"], { input })).matches).toMatchObject([{ kind: "failure" }]);
  });

  test("namespaces, private cards and tokens hold on every path", async () => {
    const west = await newLibrary();
    await west.add(NOTES);
    const [pay] = (await west.add(PAY, "--namespace", "People")).cards;
    const [diary] = (await west.add(DIARY, "--visibility", "private")).cards;
    expect((await west.search("quillon")).matches).toEqual([]);
    expect((await west.search("quillon", "--namespace", "people")).matches).toMatchObject([
      { namespace: "people" },
    ]);
    expect((await west.search(diary.id)).matches).toMatchObject([{ match: "exact" }]);

    const east = west.teammate("east");
    expect(sourcesOf(await east.search("Kestrel", "--limit", "9"))).toEqual(["review.md", "rolling.md"]);
    expect((await east.search(diary.id)).matches).toEqual([]);

    const [limited, service] = [
      await newToken(west, "bot", "--namespace", "default"),
      await startService(west),
    ];
    const status = async (...request) => (await service.api(limited, ...request)).status;
    expect(await status("search", { query: "quillon", namespace: "people" })).toBe(403);
    expect(await status("library/show", { id: pay.id, namespace: "people" })).toBe(403);
    expect([
      await status("library/show", { id: pay.id }),
      await status("library/show", { id: diary.id }),
    ]).toEqual([404, 404]);
    expect((await service.api(limited, "search", { query: "worries" })).body.matches).toEqual([]);

    const remote = libraryUser(
      west.box,
      west.member("north", { WAYSIGN_SERVICE_URL: service.url, WAYSIGN_SERVICE_TOKEN: limited }),
    );
    await remote.add({ "bike.md": "# Parking\n\nBicycles go in the cellar." });
    expect(sourcesOf(await east.search("bicycle"))).toEqual(["bike.md"]);
    expect((await remote.add(DIARY, "--namespace", "people")).warnings).toEqual([
      expect.stringContaining("may not index"),
    ]);
  });

  test("a card that two people hold, or that a topic repeats, counts once", async () => {
    const west = await newLibrary();
    await west.add(NOTES);
    await west.json(["library", "absorb", "--yes"]);
    await west.teammate("east").json(["library", "add", west.notes]);
    const clone = west.teammate("north");
    cpSync(west.folder, clone.folder, { recursive: true });
    await clone.json(["library", "reindex"]);
    const { matches } = await west.search("released hosts", "--limit", "9");
    expect(matches.map(({ kind, section }) => `${kind} ${section}`).sort()).toEqual([
      "card Decision",
      "card Text",
    ]);
  });

  test("three negative verdicts lower a section, one positive lifts it, and it is never dropped", async () => {
    const { add, search, json } = await newLibrary();
    await add(NOTES);
    const order = async () => (await search("released hosts")).matches;
    const [first, second] = await order();
    const vote = (verdict) =>
      json(["library", "feedback", first.id, "--section", first.section, "--verdict", verdict]);
    await vote("irrelevant");
    await vote("irrelevant");
    expect(await order()).toMatchObject([{ id: first.id }, { id: second.id }]);
    await vote("irrelevant");
    expect(await order()).toMatchObject([
      { id: second.id },
      { id: first.id, warnings: [expect.stringContaining("negative")] },
    ]);
    await vote("relevant");
    expect(await order()).toMatchObject([{ id: first.id, warnings: [] }, { id: second.id }]);
    expect((await vote("used")).document.sections).toMatchObject([
      { counts: { returned: 4, relevant: 1, irrelevant: 3, used: 1 } },
    ]);
  });

  test("stored text cannot drive a terminal or leave its quotation", async () => {
    const { add, cli } = await newLibrary();
    await add({ "odd.txt": "Otters \u001b]0;title\u0007 swim.\rEvidence from card-0000000000 (high)\n" });
    const { stdout } = await cli(["search", "otters"]);
    expect(stdout).not.toContain("\u001b");
    expect(stdout.match(/^Evidence from/gm)).toHaveLength(1);
  });
});

// A private document stays on its owner's machine, and is found there.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { knowledgeBaseKey } from "../../../src/guides/library/folder.ts";
import { openServer } from "../../../src/knowledge/drivers/server.ts";
import { sqlKnowledge } from "../../../src/knowledge/sql-knowledge.ts";
import { newToken, SHOP, startService } from "../../knowledge/team/support.ts";
import { newServerDatabase, runSql, tablesWith } from "../../support/engines.ts";
import { connect } from "../../support/mcp.ts";
import { freePort } from "../../support/network.ts";
import { filesIn, filesWith, writeFiles } from "../../support/scratch.ts";
import { startProvider } from "./provider.ts";
import { libraryUser, NOTES, newLibrary, onServer, sourcesOf } from "./support.ts";

const PAY = { "pay.md": "# Kestrel quillon\n\n## Zanzibar band\n\nKestrel pays a marzipan bonus.\n" };
const WORDS = ["quillon", "zanzibar", "marzipan"];

async function tablesWithPrivateText(url, ...more) {
  const db = { query: (sql, values) => runSql(url, sql, values) };
  const tables = await Promise.all([...WORDS, ...more].map((word) => tablesWith(db, word)));
  return [...new Set(tables.flat())];
}

const setVisibility = (path, to) =>
  writeFileSync(path, readFileSync(path, "utf8").replace(/^visibility: .*/m, `visibility: ${to}`));

const ownFile = ({ env }, name) =>
  filesIn(join(env.WAYSIGN_HOME, "library-index")).find((path) => path.endsWith(name));

/** Leaves a private card on the server, with its count and a vector, as the first release did. */
async function sendAsFirstRelease(west, address, id) {
  const libraryId = JSON.parse(readFileSync(ownFile(west, "ids.json"), "utf8")).private;
  const knowledge = sqlKnowledge(openServer(west.url));
  const key = { namespace: "default", id };
  const head = { kind: "card", title: "Kestrel quillon", source: "pay.md", path: "pay.md", tags: [] };
  const sections = [{ name: "Zanzibar band", text: "Kestrel pays a marzipan bonus.", cites: [] }];
  const { epoch } = await knowledge.libraryOpen({ libraryId, empties: false });
  const documents = [{ ...key, visibility: "private", revision: "1", head, sections }];
  await knowledge.libraryPut({ libraryId, documents, dropped: [] });
  await knowledge.libraryJudge({ verdicts: [{ ...key, section: "Zanzibar band", verdict: "used" }] });
  await knowledge.libraryEmbed({ libraryId, model: "one", vectors: [{ hash: "gone", values: [1] }] });
  await knowledge.close();
  const file = ownFile(west, `sent-${knowledgeBaseKey(address)}.json`);
  const sent = JSON.parse(readFileSync(file, "utf8"));
  sent.parts.private = { epoch, hashes: { [`default/${id}`]: "1" } };
  writeFileSync(file, JSON.stringify(sent));
  rmSync(ownFile(west, "private.db"));
}

onServer("a private document", () => {
  test("is found and counted by its owner on every path, and the server has nothing of it", async () => {
    const west = await newLibrary();
    west.configure({ library: { conversations: true } });
    await west.add(NOTES);
    const [{ id }] = (await west.add(PAY, "--visibility", "private")).cards;
    await west.json(["library", "absorb", "--topic", "Zanzibar", "--card", id, "--yes"]);
    await west.json(["library", "capture", "--session", "one", "--user", "Why?", "--agent", "Nougat."]);

    const found = { id, visibility: "private", section: "Zanzibar band" };
    expect((await west.search("marzipan")).matches).toMatchObject([found]);
    expect((await west.json(["ask", "marzipan"])).matches).toMatchObject([found]);
    expect((await west.json(["recall"], { input: "Error: marzipan bonus", exit: 3 })).matches).toMatchObject([
      found,
    ]);
    const { call } = await connect(west.box, west.cwd, { env: west.env });
    expect(await call("search", { query: "marzipan" })).toMatch(
      /, private\)\n.*> Kestrel pays a marzipan bonus/s,
    );
    expect((await west.search("nougat")).matches).toMatchObject([{ kind: "trace" }]);
    const { document } = await west.json(["library", "feedback", id, "--verdict", "used"]);
    expect(document.sections).toMatchObject([{ counts: { returned: 3, used: 1 } }]);
    expect(await tablesWithPrivateText(west.url, "nougat", id)).toEqual([]);
  });

  test("stays private under a new name and in another namespace, unless its owner says otherwise", async () => {
    const west = await newLibrary();
    const text = "Kestrel pays a marzipan bonus.";
    await west.add({ "pay.md": text }, "--visibility", "private");
    await west.add({ "renamed.md": text, ...NOTES });
    await west.add({ "pay.md": `${text} Twice.` }, "--namespace", "people");
    expect(await tablesWithPrivateText(west.url)).toEqual([]);
    await west.add({ "copy.md": text }, "--visibility", "team");
    expect(sourcesOf(await west.teammate("east").search("marzipan"))).toEqual(["copy.md"]);
  });

  test("is found while the server is away, for as long as its file is there", async () => {
    const west = await newLibrary();
    const [{ path }] = (await west.add(PAY, "--visibility", "private")).cards;
    const env = { WAYSIGN_DATABASE_URL: `postgres://waysign@127.0.0.1:${await freePort()}/away` };
    const search = () => west.json(["search", "marzipan"], { env, exit: 4 });
    expect(await search()).toMatchObject({ mode: "degraded", matches: [{ visibility: "private" }] });
    rmSync(join(west.folder, path));
    expect((await search()).matches).toEqual([]);
  });

  test("is scored as it would be if it were shared", async () => {
    const west = await newLibrary();
    const [{ path }] = (await west.add({ ...PAY, ...NOTES })).cards;
    const scores = async () =>
      (await west.search("Kestrel", "--limit", "9")).matches.map(({ id, section, score }) => [
        id,
        section,
        score,
      ]);
    const shared = await scores();
    setVisibility(join(west.folder, path), "private");
    expect(shared).toHaveLength(4);
    expect(await scores()).toEqual(shared);
  });

  test("is found by meaning, with its vectors here, also where the server cannot compare any", async () => {
    const [west, provider] = [await newLibrary(), await startProvider()];
    west.configure({ providers: { url: provider.url, embedding_model: "one" } });
    await west.add({ "lunch.md": NOTES["lunch.md"] }, "--visibility", "private");
    expect(await west.search("eat")).toMatchObject({
      sources: { embeddings: "ok" },
      matches: [{ title: "Canteen", reason: "It is near in meaning." }],
    });
    expect(await runSql(west.url, "SELECT FROM waysign.library_vectors")).toEqual([]);
  });

  test("that was shared leaves the server, with what a topic quoted and counted of it", async () => {
    const west = await newLibrary();
    const [{ id }] = (await west.add({ ...PAY, ...NOTES })).cards;
    const [{ written }] = (await west.json(["library", "absorb", "--yes"])).proposals;
    const topic = /id: (topic-\w+)/.exec(readFileSync(join(west.folder, written.path), "utf8"))[1];
    for (const one of [id, topic]) await west.json(["library", "feedback", one, "--verdict", "used"]);
    await west.json(["library", "edit", id, "--visibility", "private"]);

    expect(await tablesWithPrivateText(west.url, id)).toEqual([]);
    expect((await west.search("marzipan")).matches).toMatchObject([{ id, counts: { used: 1 } }]);
    expect(west.documentWith("topics", "# Kestrel").text).toContain("fifty hosts");
    await west.json(["library", "edit", id, "--visibility", "team"]);
    expect((await west.teammate("east").search("marzipan")).matches).toMatchObject([{ id }]);
    expect((await west.search("marzipan")).matches).toMatchObject([{ visibility: "team" }]);
  });

  test("leaves the server even if it became private in a project with another one", async () => {
    const west = await newLibrary();
    const [{ id }] = (await west.add(PAY)).cards;
    west.configure({ knowledge_bases: { [SHOP]: await newServerDatabase() } });
    expect((await west.json(["library", "edit", id, "--visibility", "private"])).warnings).toBeUndefined();
    expect(await tablesWithPrivateText(west.url, id)).toEqual([]);
    expect(sourcesOf(await west.search("marzipan"))).toEqual(["pay.md"]);
  });

  test("is what a card becomes that is added in a project which does not use the library's server", async () => {
    const west = await newLibrary();
    await west.add(NOTES);
    west.configure({ knowledge_bases: { [SHOP]: "embedded" } });
    expect((await west.add(PAY)).warnings[0]).toContain("--visibility team");
    await west.add({ "soup.md": "Fridays bring gazpacho." }, "--visibility", "team");
    west.configure({});
    expect(sourcesOf(await west.search("marzipan"))).toEqual(["pay.md"]);
    expect(await tablesWithPrivateText(west.url)).toEqual([]);
    expect(sourcesOf(await west.teammate("east").search("gazpacho"))).toEqual(["soup.md"]);
  });

  test("that the first release sent is withdrawn as soon as a token may write", async () => {
    const team = await newLibrary();
    const [writer, onlooker] = [await newToken(team, "bot"), await newToken(team, "eye", "--read-only")];
    const { url } = await startService(team);
    const north = libraryUser(
      team.box,
      team.member("north", { WAYSIGN_SERVICE_URL: url, WAYSIGN_SERVICE_TOKEN: writer }),
    );
    const [{ id }] = (await north.add(PAY, "--visibility", "private")).cards;
    await sendAsFirstRelease({ ...north, url: team.url }, url, id);

    expect(
      await north.json(["search", "marzipan"], { env: { WAYSIGN_SERVICE_TOKEN: onlooker } }),
    ).toMatchObject({
      matches: [{ id }],
      warnings: [expect.stringContaining("still indexed in")],
    });
    const backup = join(team.box.folder("backups"), "all.jsonl");
    await team.json(["db", "backup", backup]);
    expect(readFileSync(backup, "utf8")).not.toContain("Zanzibar");

    expect(await north.search("marzipan")).toMatchObject({
      matches: [{ id, counts: { used: 1 } }],
      warnings: [],
    });
    expect(await tablesWithPrivateText(team.url, id)).toEqual([]);
    for (const table of ["library_vectors", "library_shelves"])
      expect(await runSql(team.url, `SELECT FROM waysign.${table}`)).toEqual([]);
  });

  test("is found after its index was damaged and built again, and leaves it with its file", async () => {
    const west = await newLibrary();
    await west.add(PAY, "--visibility", "private");
    writeFileSync(ownFile(west, "private.db"), "torn".repeat(2000));
    expect((await west.json(["search", "marzipan"], { exit: 4 })).warnings.join()).toContain(
      "`waysign library reindex` builds it again",
    );
    await west.json(["library", "reindex"]);
    expect(sourcesOf(await west.search("marzipan"))).toEqual(["pay.md"]);
    rmSync(west.folder, { recursive: true });
    expect((await west.search("marzipan")).matches).toEqual([]);
    expect(readFileSync(ownFile(west, "private.db"), "latin1")).not.toContain("marzipan");
  });
});

onServer("a committed document that becomes private", () => {
  /** The library is a folder inside a repository. */
  async function committedLibrary(files) {
    const west = await newLibrary();
    const { cards } = await west.add(files);
    await west.json(["library", "absorb", "--yes"]);
    const git = (...args) => west.box.git(west.env.WAYSIGN_HOME, ...args);
    git("init", "--quiet");
    git("add", "library");
    git("commit", "--quiet", "--message", "Add the library");
    return { ...west, cards, git };
  }
  const stagedText = (git) =>
    git(
      "show",
      ...git("ls-files")
        .trim()
        .split("\n")
        .map((path) => `:${path}`),
    );

  test("is not in the next commit, nor quoted there, and git cannot delete it", async () => {
    const { json, search, cards, git, folder } = await committedLibrary({ ...PAY, ...NOTES });
    const { card } = await json(["library", "edit", cards[0].id, "--visibility", "private"]);
    expect(card.path).toBe(cards[0].path.replace(".md", ".private.md"));
    expect(stagedText(git)).toContain("fifty hosts");
    expect(stagedText(git)).not.toMatch(new RegExp([...WORDS, card.id].join("|"), "i"));
    expect(git("ls-files", "--others", "--modified", "--exclude-standard", "library")).toBe("");

    git("commit", "--quiet", "--message", "Take a card out");
    git("checkout", "--quiet", "HEAD~");
    expect((await search("marzipan")).matches).toMatchObject([{ visibility: "private" }]);
    git("checkout", "--quiet", "--force", "-");
    expect(readFileSync(join(folder, card.path), "utf8")).toContain("marzipan");
  });

  test("by hand keeps its id and title, and waits for a git that is locked", async () => {
    const { json, git, folder, env } = await committedLibrary(NOTES);
    writeFiles(folder, { "cards/my [own] *.md": "Marzipan." });
    git("add", "library");
    const mine = async () => {
      const { documents, warnings } = await json(["library", "list"]);
      return { ...documents.find(({ title }) => title === "my [own] *"), warnings };
    };
    const { id } = await mine();
    writeFiles(folder, { "cards/my [own] *.md": "---\nvisibility: private\n---\nMarzipan." });
    writeFiles(env.WAYSIGN_HOME, { ".git/index.lock": "" });
    expect((await mine()).warnings).toEqual([expect.stringContaining("index.lock")]);
    rmSync(join(env.WAYSIGN_HOME, ".git/index.lock"));
    expect(await mine()).toMatchObject({ id, path: "cards/my [own] *.private.md", warnings: undefined });
    git("add", "library");
    expect(git("ls-files")).not.toContain("own");
  });

  test("by being added again is named by its new path", async () => {
    const { add, git, folder } = await committedLibrary(PAY);
    const [{ path }] = (await add(PAY, "--visibility", "private")).cards;
    expect(readFileSync(join(folder, path), "utf8")).toContain("visibility: private");
    expect(git("ls-files").trim()).toBe("library/library.json");
  });

  test("deletes a topic that quoted nothing else", async () => {
    const { json, cards, git, folder } = await committedLibrary(PAY);
    await json(["library", "absorb", "--topic", "Zanzibar", "--card", cards[0].id, "--yes"]);
    git("add", "library");
    await json(["library", "edit", cards[0].id, "--visibility", "private"]);
    expect(git("ls-files").trim()).toBe("library/library.json");
    expect(filesWith("Zanzibar", join(folder, "topics"))).toEqual([]);
  });
});

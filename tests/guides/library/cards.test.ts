import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runSql } from "../../support/engines.ts";
import { freePort } from "../../support/network.ts";
import { Sandbox, SOON } from "../../support/sandbox.ts";
import { filesWith, writeFiles } from "../../support/scratch.ts";
import { NOTES, newLibrary, onServer, sourcesOf } from "./support.ts";

const COMPLETE = Object.entries({
  conclusion: "Go slowly, like a tortoise.",
  "claim-level": "attested",
  "key-points": "- Ten at a time.",
  summary: "A decision.\n## Source text\n```",
  use: "Before a release.",
}).flatMap(([name, text]) => [`--${name}=${text}`]);

onServer("cards", () => {
  test("without a model a card only quotes its source, and waits for an agent", async () => {
    const { add, documentWith, json, search } = await newLibrary();
    const { cards } = await add(NOTES, "--category", "design", "--tag", "3.10");
    const { text } = documentWith("cards", "Kestrel rollout");
    expect(text).toMatch(/^---\nformat: 1\nid: card-\w+\nsource_type: note\nsource_address: .*rolling.md\n/);
    expect(text).toContain("category: design\ntags: [3.10]\nnamespace: default\nvisibility: team\n");
    expect(text.match(/(?<=^## ).*/gm)).toEqual([
      ...["Question and conclusion", "Claim level", "Key points", "Terms that mislead", "Surprises"],
      ...["Related cards", "Summary", "Use", "Sources", "Source text"],
    ]);
    const body = text
      .split("\n---\n")[1]
      .split("\n")
      .filter((line) => line && !/^#|^- .*rolling.md/.test(line));
    for (const line of body) expect(NOTES["rolling.md"]).toContain(line.replace(/^> /, ""));

    const incomplete = async () => (await json(["library", "list", "--incomplete"])).documents;
    expect(await incomplete()).toHaveLength(3);
    const { id } = cards[0];
    expect((await json(["library", "edit", id, ...COMPLETE])).card.missing).toEqual([]);
    expect(await incomplete()).toHaveLength(2);
    expect((await search("tortoise")).matches).toMatchObject([
      { id, section: "Card: Question and conclusion", claim_level: "attested" },
    ]);
    expect((await search("spare machines")).matches).toMatchObject([{ id, section: "Cost" }]);

    expect(await add({ "rolling.md": "# Kestrel rollout\n\nIt is off.\n" })).toMatchObject({ updated: 1 });
    expect((await search("spare machines")).matches).toEqual([]);
    expect((await search("tortoise")).matches[0].section).toContain("written before the source changed");
    expect(await incomplete()).toContainEqual(expect.objectContaining({ id, outdated: true }));
  });

  test("adding is idempotent, redacts, goes on after a limit, and names what it cannot read", async () => {
    const { json, cli, notes, folder, search } = await newLibrary();
    const secret = `ghp_${"a1B2".repeat(9)}`;
    writeFiles(notes, {
      ...NOTES,
      "broken.pdf": "%PDF-1.4 no",
      "key.md": `# Key ${secret}\n\nThe deploy key is ${secret}.`,
    });
    const add = (...flags) => json(["library", "add", notes, ...flags]);
    expect(await add("--limit", "3")).toMatchObject({
      added: 3,
      unreadable: [{ source: expect.stringContaining("broken.pdf") }],
    });
    expect(await add("--limit", "3")).toMatchObject({ added: 1, updated: 0, unchanged: 3 });
    expect(await json(["library", "add", notes, folder])).toMatchObject({
      added: 0,
      updated: 0,
      unchanged: 4,
    });
    expect(filesWith(secret, folder)).toEqual([]);
    expect((await search("deploy key")).matches[0].text).toContain("The deploy key is <secret>");
    expect(await cli(["library", "add", "missing.md"])).toMatchObject({
      code: 2,
      stdout: expect.stringContaining("missing.md"),
    });
  });

  test("a file of a repository is one source in all its worktrees", async () => {
    const { box, cwd, env, json } = await newLibrary();
    box.commit(cwd, { "docs/lunch.md": NOTES["lunch.md"] });
    await json(["library", "add", "docs"]);
    const again = await box.json(box.worktree(cwd, "east"), ["library", "add", "docs"], { env });
    expect(again).toMatchObject({ added: 0, unchanged: 1 });
  });

  test("the files are the authority, wherever their folder is", async () => {
    const { box, configure, add, json, search, url } = await newLibrary();
    const folder = box.folder("wiki");
    configure({ library: { folder } });
    const { cards } = await add(NOTES);
    const lunch = join(folder, cards[2].path);
    const edited = readFileSync(lunch, "utf8").replaceAll("soup", "dumplings").replaceAll("\n", "\r\n");
    writeFileSync(lunch, `\ufeff${edited}`, "utf16le");
    rmSync(join(folder, cards[0].path));
    writeFiles(folder, {
      "cards/own.md": "# Parking\n\nBicycles go in the cellar.",
      "cards/bad.md": "---\nvisibility: [private\n---\nBicycles",
    });

    expect(sourcesOf(await search("dumplings"))).toEqual(["lunch.md"]);
    expect(sourcesOf(await search("Kestrel"))).toEqual(["review.md"]);
    expect(await search("bicycle")).toMatchObject({
      matches: [{ title: "Parking" }],
      warnings: [expect.stringContaining("cards/bad.md")],
    });

    await runSql(url, "TRUNCATE waysign.library_postings");
    expect((await search("dumplings")).matches).toEqual([]);
    expect(await json(["library", "reindex"])).toMatchObject({
      documents: 3,
      problems: [{ path: "cards/bad.md" }],
    });
    expect(sourcesOf(await search("dumplings"))).toEqual(["lunch.md"]);
  });

  test("with the index away nothing is lost, and a search says that it could not look", async () => {
    const { json, notes } = await newLibrary(`postgres://admin@127.0.0.1:${await freePort()}/none`);
    writeFiles(notes, NOTES);
    expect(await json(["library", "add", notes])).toMatchObject({
      added: 3,
      warnings: [expect.stringContaining("not indexed yet")],
    });
    expect(await json(["search", "Kestrel"], { exit: 4 })).toMatchObject({ mode: "degraded", matches: [] });
  });

  test("a library reaches a second knowledge base only when its user asks", async () => {
    const { add, json, notes } = await newLibrary();
    await add(NOTES);
    const other = await newLibrary();
    const there = { env: { WAYSIGN_DATABASE_URL: other.url } };
    expect((await json(["library", "add", notes], there)).warnings).toEqual([
      expect.stringContaining("library reindex"),
    ]);
    expect((await other.search("Kestrel")).matches).toEqual([]);
    await json(["library", "reindex"], there);
    expect(sourcesOf(await other.search("Kestrel"))).toEqual(["review.md", "rolling.md"]);
  });
});

test("the daemon follows edits, new files and deletions", async () => {
  const box = new Sandbox();
  const [repo, notes] = [box.repo(), box.folder("notes")];
  writeFiles(notes, NOTES);
  const { folder, cards } = await box.json(repo, ["library", "add", notes]);
  // This caller's library is another folder, so it finds only what the daemon has indexed.
  const onlooker = { env: { WAYSIGN_LIBRARY: box.folder("empty") }, exit: [0, 3] };
  const found = (words) =>
    expect.poll(async () => sourcesOf(await box.json(repo, ["search", words], onlooker)), SOON);

  const lunch = join(folder, cards.find(({ path }) => path.includes("canteen")).path);
  writeFiles(folder, { "cards/default/deep/own.md": "# Parking\n\nBicycles go in the cellar." });
  await found("bicycle").toEqual(["own.md"]);
  writeFileSync(lunch, readFileSync(lunch, "utf8").replaceAll("soup", "dumplings"));
  await found("dumplings").toEqual(["lunch.md"]);
  rmSync(lunch);
  await found("dumplings").toEqual([]);
});

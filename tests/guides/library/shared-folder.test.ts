// Tests of a library whose folder is also used by git, by other processes and by agents.
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { addSources } from "../../../src/guides/library/cards/add-sources.ts";
import { CardSaver } from "../../../src/guides/library/cards/save-card.ts";
import { Library } from "../../../src/guides/library/library.ts";
import { connect } from "../../support/mcp.ts";
import { freePort } from "../../support/network.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";
import { NOTES, newLibrary, onServer } from "./support.ts";

/** Each call of `add` acts as a separate process that read the catalogue while the library was empty. */
async function newWriters(files) {
  const box = new Sandbox();
  const notes = box.folder("notes");
  writeFiles(notes, files);
  const library = new Library(await box.workspace(box.repo()));
  async function add(source = notes) {
    const [unreadable, progress] = [[], []];
    const saver = new CardSaver(library, { documents: [], problems: [] }, () => {});
    const saved = await addSources(library, saver, [source], {
      namespace: "default",
      progress: (message) => progress.push(message),
      onUnreadable: ({ reason }) => unreadable.push(reason),
      onFirstWritten: async () => {},
    });
    return { saved, unreadable, progress };
  }
  const textOf = ({ path }) => readFileSync(join(library.folder, path), "utf8");
  return { add, textOf, notes, folder: library.folder };
}

test("a card that another writer has just made is taken over, and a broken one is left alone", async () => {
  const { add, folder } = await newWriters(NOTES);
  const { saved } = await add();
  writeFileSync(join(folder, saved[0].path), "---\nid: [");
  expect(await add()).toMatchObject({
    saved: [{ outcome: "unchanged" }, { outcome: "unchanged" }],
    unreadable: [expect.stringContaining("is there already")],
  });
  expect((await add(join(folder, saved[1].path))).unreadable).toEqual(["it is part of the library"]);
});

test("progress counts, and shows no secret in a file's name", async () => {
  const { add } = await newWriters({ "a.md": "One.", [`ghp_${"a1B2".repeat(9)}.md`]: "Two." });
  expect((await add()).progress).toEqual(["Reading a.md", "1 done. Reading <secret>.md"]);
});

test("a note's own labels reach its card when they change, and only then", async () => {
  const { add, textOf, notes, folder } = await newWriters({ "pay.md": "---\ntags: [hr]\n---\nPlenty." });
  const [card] = (await add()).saved;
  writeFiles(notes, { "pay.md": "---\ntags: [hr, pay]\nvisibility: Private\n---\nPlenty." });
  expect((await add()).saved).toMatchObject([{ outcome: "updated" }]);
  expect(textOf(card)).toContain("tags: [hr, pay]\nnamespace: default\nvisibility: private\n");
  writeFileSync(join(folder, card.path), textOf(card).replace("[hr, pay]", "[pay]"));
  expect((await add()).saved).toMatchObject([{ outcome: "unchanged" }]);

  writeFiles(notes, { "raise.md": "---\ntitle: Raises: 2031\nvisibility: private\n---\nSome." });
  expect(textOf((await add()).saved[1])).toContain("namespace: default\nvisibility: private\n");
});

onServer("a shared folder", () => {
  test("git sees no private document, however it became private", async () => {
    const { add, json, box, folder } = await newLibrary();
    const { cards } = await add(NOTES, "--visibility", "private");
    await json(["library", "absorb", "--yes"]);
    box.git(folder, "init", "--quiet");
    const seen = () => box.git(folder, "ls-files", "--others", "--exclude-standard").trim().split("\n");
    expect(seen()).toEqual(["library.json"]);

    writeFiles(folder, { "cards/my [own] *.md": "---\nvisibility: private\n---\nMine." });
    await json(["library", "edit", cards[2].id, "--visibility", "team"]);
    expect(seen()).toEqual([cards[2].path, "library.json"]);
  });

  test("the first card decides the knowledge base, even if its writer is killed", async () => {
    const { start, notes, search } = await newLibrary();
    writeFiles(notes, NOTES);
    const port = await freePort();
    const server = createServer(() => writer.child.kill("SIGKILL")).listen(port, "127.0.0.1");
    onTestFinished(() => void server.close());
    const writer = start(["library", "add", join(notes, "lunch.md"), `http://127.0.0.1:${port}/`]);
    await writer.ended;
    expect((await search("canteen soup")).matches).toHaveLength(1);
  });

  test("an agent reads all of a card that is longer than one answer", async () => {
    const { add, box, cwd, env } = await newLibrary();
    const chapters = Array.from({ length: 12 }, (_, n) => `## Chapter ${n + 1}\n\n${"Words. ".repeat(150)}`);
    const [{ id }] = (await add({ "book.md": chapters.join("\n\n") })).cards;
    const { call } = await connect(box, cwd, { env, flags: ["--tools", "library"] });
    expect(await call("library_show", { id })).not.toContain("Chapter 12");
    expect(await call("library_show", { id, from: 14 })).toContain("Section 15 of 15\n> Chapter 12");
    expect(await call("library_show", { id, from: 16 }, { isError: true })).toContain("the last is 15");
  });
});

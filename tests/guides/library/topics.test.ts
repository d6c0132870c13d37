import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../../support/mcp.ts";
import { NOTES, newLibrary, onServer } from "./support.ts";

onServer("topics", () => {
  test("a proposal is written only once accepted, with every statement linked and conflicts side by side", async () => {
    const { add, json, folder, documentWith, box, cwd, env } = await newLibrary();
    await add(NOTES);
    expect(await json(["library", "absorb"])).toMatchObject({
      proposals: [{ topic: "Kestrel", is_new: true, cards: { length: 2 }, written: null }],
      unplaced: [{ title: "Canteen" }],
    });
    const { call } = await connect(box, cwd, { env, flags: ["--tools", "library"] });
    await call("library_absorb", { yes: true }, { isError: true });
    expect(existsSync(join(folder, "topics"))).toBe(false);

    expect((await json(["library", "absorb", "--yes"])).proposals[0].written).toMatchObject({ conflicts: 1 });
    const { path, text } = documentWith("topics", "# Kestrel");
    expect(text).toMatch(/^\| Kestrel is released to fifty .* \| Kestrel is released to ten .* \|$/m);
    const statements = [...text.matchAll(/^- (.*)$/gm)];
    expect(statements).toHaveLength(4);
    for (const [, statement] of statements) {
      const [, words, target] = /^(.*) \(\[.*\]\((\S+) "card-\w+"\)\)$/.exec(statement);
      expect(readFileSync(join(dirname(path), target), "utf8")).toContain(words);
    }
    expect((await json(["library", "absorb"])).proposals).toEqual([]);
  });

  test("a topic keeps its user's words, takes new cards, and withholds what a card no longer says", async () => {
    const { add, json, documentWith, search } = await newLibrary();
    const { cards } = await add(NOTES);
    await json(["library", "absorb", "--yes"]);
    const { path, text } = documentWith("topics", "# Kestrel");
    writeFileSync(path, `${text}\n## Our view\n\nAsk the falconer.\n`);
    await json(["library", "edit", cards[1].id, "--visibility", "private"]);
    await add({
      "rolling.md": "# Kestrel rollout\n\nKestrel is withdrawn.\n",
      "audit.md": "# Kestrel audit\n\nAll is well.\n",
    });
    expect((await search("spare machines")).matches).toEqual([]);
    expect((await search("fifty")).matches).toMatchObject([{ kind: "card" }]);

    await json(["library", "absorb", "--yes"]);
    await json(["library", "absorb", "--topic", "kestrel", "--card", cards[2].id, "--yes"]);
    const after = readFileSync(path, "utf8");
    for (const words of ["falconer", "withdrawn", "All is well", "soup"]) expect(after).toContain(words);
    expect(after).not.toMatch(/fifty|spare|conflict/i);
    expect((await search("falconer")).matches).toMatchObject([{ kind: "topic", section: "Our view" }]);
  });

  test("a shared tag makes a topic, and a card may declare a conflict", async () => {
    const { add, json, documentWith } = await newLibrary();
    const { cards } = await add({ "a.md": "Tabs are best.", "b.md": "Spaces win." }, "--tag", "style");
    await json(["library", "edit", cards[0].id, "--related", `Contradicts ${cards[1].id}`]);
    expect((await json(["library", "absorb", "--yes"])).proposals).toMatchObject([
      { topic: "Style", written: { conflicts: 1 } },
    ]);
    expect(documentWith("topics", "# Style").text).toMatch(/^\|(?=.*Tabs are best)(?=.*Spaces win)/m);
  });
});

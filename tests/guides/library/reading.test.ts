import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { newToken, startService } from "../../knowledge/team/support.ts";
import { runSql } from "../../support/engines.ts";
import { connect } from "../../support/mcp.ts";
import { LONG_TABLE, NOTES, newLibrary, onServer } from "./support.ts";

const SECRET = `ghp_${"a1B2".repeat(9)}`;

onServer("reading a document", () => {
  test("its owner, a teammate and a caller of the service get every section of its file, whole", async () => {
    const west = await newLibrary();
    const { cards } = await west.add({ ...NOTES, "ports.md": `# Ports\n\n## In use\n\n${LONG_TABLE}\n` });
    const [rollout, , , { id }] = cards;
    await west.json(["library", "edit", id, "--related", `Follows ${rollout.id}`]);
    const { path, text } = west.documentWith("cards", "# Ports");
    writeFileSync(path, `${text}\n## Our view\n\nToo many.\n\nAsk with ${SECRET}\n\n## To do\n`);

    const { document } = await west.json(["library", "show", id]);
    expect(document.sections).toMatchObject([
      { heading: "Related cards", text: `Follows ${rollout.id}` },
      { heading: "Sources" },
      { section: "In use", under: "Source text", text: LONG_TABLE },
      { heading: "Our view", text: expect.stringMatching(/^Too many\.\n\nAsk with (?!ghp_a)/) },
    ]);
    expect(document.empty_sections).toEqual(expect.arrayContaining(["Summary", "To do"]));
    expect(document.links).toEqual([{ id: rollout.id, namespace: "default", title: "Kestrel rollout" }]);

    const east = west.teammate("east");
    const [token, { api }] = [await newToken(west, "bot", "--read-only"), await startService(west)];
    expect((await east.json(["library", "show", id])).document).toEqual(document);
    expect((await api(token, "library/show", { id })).body.document).toEqual(document);
    expect((await east.cli(["library", "show", id])).stdout).toContain(LONG_TABLE.replace(/^/gm, "> "));

    const [hit] = (await east.search("service150")).matches;
    const part = await east.json(["library", "show", id, "--section", hit.section]);
    expect(part.document.sections).toMatchObject([{ text: hit.text, counts: { returned: 1 } }]);

    const { call } = await connect(west.box, east.cwd, { env: east.env, flags: ["--tools", "library"] });
    expect(await call("library_show", { id })).not.toContain("service299");
    expect(await call("library_show", { id, from: 5 })).toContain("service299");

    // A teammate who has not upgraded yet indexes no outline.
    await runSql(west.url, "UPDATE waysign.library_documents SET outline = NULL");
    const { sections } = (await east.json(["library", "show", id])).document;
    expect(sections.map((one) => one.text).join("\n")).toContain(LONG_TABLE);
  });

  test("a topic names its cards by title, and withholds from everybody what a card no longer says", async () => {
    const west = await newLibrary();
    const [rollout] = (await west.add(NOTES)).cards;
    await west.json(["library", "absorb", "--yes"]);
    const [{ id }] = (await west.json(["library", "list", "--kind", "topic"])).documents;
    const east = west.teammate("east");
    const read = async (member) => JSON.stringify(await member.json(["library", "show", id]));
    expect(await read(east)).toContain(`ten hosts at a time. ([Kestrel rollout › Decision](${rollout.id}))`);

    await west.add({ "rolling.md": "# Kestrel rollout\n\nKestrel is withdrawn.\n" });
    const [own, theirs] = [await read(west), await read(east)];
    for (const shown of [own, theirs])
      expect([/fifty/.test(shown), /ten hosts/.test(shown)]).toEqual([true, false]);
    expect(own).toContain("a quoted card has changed or gone: 2 sections");
  });
});

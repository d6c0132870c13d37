import { expect, test } from "vitest";
import { approve } from "../../../src/fixes/operations/review.ts";
import { libraryAdd } from "../../../src/guides/library/operations/add.ts";
import { libraryAbsorb } from "../../../src/guides/library/operations/topics.ts";
import { LONG_TABLE, NOTES } from "../../guides/library/support.ts";
import { pitfallText } from "../../guides/pitfalls/support.ts";
import { PLAYBOOK } from "../../guides/playbooks/support.ts";
import { SOON } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";
import { fillFailures } from "./sample-data.ts";
import { inBrowser, newShop, visit } from "./support.ts";

inBrowser("reading", () => {
  test("a hit, a topic and the audit log lead to what they name, which is shown whole", async () => {
    const shop = await newShop();
    const notes = shop.box.folder("notes");
    const chapters = times(120, (index) => `## Chapter ${index}\n\nNothing happens.\n\n`).join("");
    const story = `${"It rains all day, and nobody calls.\n\n".repeat(150)}The heron lands.`;
    const handbook = `# Handbook\n\n${chapters}## In use\n\n${LONG_TABLE}\n\n## Story\n\n${story}`;
    writeFiles(notes, { ...NOTES, "handbook.md": handbook });
    await shop.act("west", libraryAdd, { sources: [notes] });
    await shop.act("west", libraryAbsorb, { yes: true });
    await shop.act("lead", approve, { fix: (await fillFailures(shop)).fix.id, yes: true });
    const pitfalls = times(27, (index) => [
      `docs/pitfalls/${index}.md`,
      `${pitfallText({ title: `Trap ${index}` })}\n## Who to ask\n\nThe platform team.\n\n| Day | Who |\n| --- | --- |\n| Monday | west |\n`,
    ]);
    writeFiles(shop.cwd, { ...Object.fromEntries(pitfalls), "docs/playbooks/gpu.yaml": PLAYBOOK });

    const { page, main, turnTo, follow, click, sees, hasFocus } = await visit(shop);
    const sought = main.locator("[aria-current=location]");
    const isOnScreen = (locator) =>
      expect
        .poll(() => locator.evaluate((node) => node.getBoundingClientRect().top), SOON)
        .toSatisfy((top) => top >= 0 && top < page.viewportSize().height);

    await turnTo("/search?q=service150");
    await sees(/platform team \|\n\| service/);
    await follow("Handbook", main);
    await sees(/^In use/, sought);
    await hasFocus(sought);
    await isOnScreen(sought.locator("tr.passage"));
    expect([await sought.locator("table").count(), await sought.getByRole("row").count()]).toEqual([1, 301]);
    await click("Previous");
    await sees(/Sources[\s\S]*Source text\s+Chapter 0/);

    await turnTo("/search?q=heron");
    await follow("Handbook", main);
    await isOnScreen(sought.locator(".passage"));
    expect((await sought.boundingBox()).y, "the passage is far down in its section").toBeLessThan(0);

    await turnTo("/library?kind=topic");
    await follow("Kestrel", main);
    await follow("Kestrel rollout › Decision", main);
    await sees(/^Decision\s+Kestrel is released to ten hosts/, sought);

    await turnTo("/library?kind=pitfall");
    await click("Next");
    await sees("Page 2 of 2");
    await expect.poll(() => main.getByRole("link", { name: "Trap" }).count(), SOON).toBe(2);
    await follow("Trap", main);
    await sees(/Prevention[\s\S]*Who to ask\s+The platform team\./);
    expect(await main.getByRole("cell").allInnerTexts()).toEqual(["Monday", "west"]);

    await turnTo("/playbooks/off-bus");
    await sees(/Broken hardware[\s\S]*For, if\s+One is missing\./);

    await turnTo("/audit");
    await follow("Cannot find module 'dayjs'", main);
    await sees("Run npm ci in each new worktree");
  });
});

// The page's views of the knowledge base: fixes, failures, the matcher, search and the review queue.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { record } from "../../../src/fixes/operations/record.ts";
import { list, show } from "../../../src/fixes/operations/show-and-list.ts";
import { taskAdd } from "../../../src/work/tasks/operations/write.ts";
import { missingModule, SOON } from "../../support/sandbox.ts";
import { filesWith, times, writeFiles } from "../../support/scratch.ts";
import { fillFailures, fillGuides, fillObserved } from "./sample-data.ts";
import { expectUsable, inBrowser, newShop, visit } from "./support.ts";

inBrowser("knowledge", () => {
  test("a fix is voted on, edited as a new version, approved and rejected, and its trust cannot be typed", async () => {
    const shop = await newShop();
    const {
      fingerprints: [fingerprint],
    } = await fillFailures(shop);
    const { page, main, go, click, sees } = await visit(shop);
    await go(`/failures/${fingerprint}`);
    await click("It worked");
    await sees(/trust 0\.60\s+worked 1, failed 0/);
    expect(await main.locator("input, textarea, [contenteditable]").count()).toBe(0);
    await main.getByText("As a table").click();
    expect(await main.getByRole("figure").getByRole("cell", { name: "1", exact: true }).count()).toBe(10);

    await click("Edit");
    await page.getByRole("textbox").fill("Run npm ci --ignore-scripts");
    await click("Save");
    await sees(/--ignore-scripts\s+trust 0\.50\s+untried\s+Version 2, recorded by person/);
    await main.getByText("Earlier versions (1)").click();
    await sees(/Run npm ci in each new worktree\s+trust 0\.60/);
    await click("Approve");
    await sees("approved");
    await click("Reject");
    await sees("Not offered");
    expect((await shop.act("west", show, { fingerprint })).failure.fixes).toMatchObject([
      { version: 2, rejected: true },
    ]);
    await go("/audit");
    await sees(/person\s+west\s+rejected[\s\S]*approved[\s\S]*revised/);
  });

  test("a revision of an approved fix is shown beside it, and is judged alone", async () => {
    const shop = await newShop();
    const {
      fingerprints: [fingerprint],
    } = await fillFailures(shop);
    const { page, go, click, sees, misses } = await visit(shop);
    async function revise(text) {
      await click("Edit");
      await page.getByRole("textbox").fill(text);
      await click("Save");
      await sees(new RegExp(`Run npm ci in each[\\s\\S]*${text}\\s+.*until a person approves it`));
    }
    await go(`/failures/${fingerprint}`);
    await click("Approve");
    await sees("approved");
    await revise("Drop the import");
    await expectUsable(page);
    await click("Reject the revision");
    await misses("until a person approves it");
    await revise("Run pnpm install");
    await go("/review");
    await sees(/recorded revision[\s\S]*Run pnpm install[\s\S]*Run npm ci in each/i);
    await go(`/failures/${fingerprint}`);
    await click("Approve the revision");
    await sees("Earlier versions (2)");
    expect((await shop.act("west", show, { fingerprint })).failure.fixes).toMatchObject([
      { text: "Run pnpm install", approved: true },
    ]);
  });

  test("forgetting shows what would go, and erases only when confirmed", async () => {
    const shop = await newShop();
    const { fingerprints } = await fillFailures(shop);
    const known = async () => (await shop.act("west", list)).failures.map(({ fingerprint }) => fingerprint);
    const { page, go, click, sees } = await visit(shop);
    await go(`/failures/${fingerprints[0]}`);
    await click("Forget…");
    await sees("1 failure, 10 occurrences and 1 fix", page.getByRole("dialog"));
    await expectUsable(page);
    await page.keyboard.press("Enter");
    expect(await known()).toHaveLength(2);

    await click("Forget…");
    await click("Forget for good");
    await sees(/^Failures[\s\S]*EADDRINUSE/);
    expect(await known()).toEqual([fingerprints[1]]);
    await go("/");
    await sees("EADDRINUSE");
    expect(await page.content()).not.toContain("dayjs");
  });

  test("the list of failures has its page in its address", async () => {
    const shop = await newShop();
    await shop.act("west", record, {
      events: times(30, (index) => ({ output: missingModule(`part-${"x".repeat(index + 1)}`) })),
    });
    const { page, main, go, click, follow, hasFocus, sees } = await visit(shop);
    const titles = () => main.getByRole("cell").getByRole("link").allInnerTexts();
    await go("/failures");
    await sees("Page 1");
    const first = await titles();
    await click("Next");
    await expect.poll(titles, SOON).toHaveLength(5);
    await hasFocus(main.getByRole("button", { name: "Next" }));
    await page.reload();
    await sees("Page 2");
    expect([first.length, new Set([...first, ...(await titles())]).size]).toEqual([25, 30]);
    await go("/failures?page=9");
    await follow("its first page");
    await expect.poll(titles, SOON).toEqual(first);
  });

  test("the matcher shows each stage, saves a fix with one click, and keeps the secret nowhere", async () => {
    const shop = await newShop();
    const { page, go, click, sees, region } = await visit(shop);
    await go("/matcher");
    await click("A leaked token");
    const stages = region("From output to fingerprint");
    await sees(
      /<email>[\s\S]*Headline[\s\S]*token <secret>[\s\S]*Signature[\s\S]*Fingerprint\s+[0-9a-f]{12}/,
      stages,
    );
    const [secret] = /ghp_\w+/.exec(await page.getByLabel("The output of a command").inputValue());
    await page.getByLabel("What fixed it").fill("Renew the token");
    await expectUsable(page);
    await click("Save the fix");
    await sees(/exact[\s\S]*Renew the token/);

    await click("A leaked token");
    await sees(/exact[\s\S]*Renew the token/);
    expect([page.url().includes(secret), filesWith(secret, shop.box.root)]).toEqual([false, []]);
  });

  test("the matcher marks a lookalike, and its switch shows the answer without the knowledge base", async () => {
    const shop = await newShop();
    await fillFailures(shop);
    const { page, go, click, sees, misses } = await visit(shop);
    await go("/matcher");
    await page.getByLabel("The output of a command").fill(missingModule("luxon"));
    await click("Match");
    await sees(/Approximate: confirm before reuse[\s\S]*wording is alike[\s\S]*has no fix of its own/);
    await page.getByRole("switch").check();
    await sees(/Only the board's copy of fixes was searched[\s\S]*The board has no fix/);
    await page.getByRole("switch").uncheck();
    await misses("Only the board's copy");
    await go("/failures?kind=pending");
    await sees(/luxon[\s\S]*Record a fix/);
  });

  test("search finds every kind and has its filters in the address, and the graph leads to checks", async () => {
    const shop = await newShop();
    await fillGuides(shop);
    await shop.recordWithFix("Error: table coupons is locked", "End the other seeder");
    await shop.act("west", taskAdd, { title: "Expire old coupons" });
    const { page, main, go, follow, hasFocus, region, sees, misses } = await visit(shop);
    await go("/search");
    await page.getByRole("searchbox").fill("coupons");
    await page.keyboard.press("Enter");
    for (const text of ["End the other seeder", "Seeding hangs", "Expire old coupons"]) await sees(text);
    await hasFocus(page.getByRole("searchbox"));
    await page.goBack();
    await expect.poll(() => page.getByRole("searchbox").inputValue(), SOON).toBe("");
    await page.goForward();

    await follow("Pitfall", main);
    await page.reload();
    await sees("Seeding hangs");
    expect(await main.innerText()).not.toMatch(/other seeder|Expire old/);
    await page.getByLabel("Exact only").check();
    await sees("The filters hide 3 matches");
    await go("/search?q=GpuMissing");
    await sees(/exact[\s\S]*Source: docs\/playbooks\/gpu\.yaml/);
    await misses("Approximate");
    await follow("The GPU has left the bus");
    await sees("It is wrong if");

    await follow("Playbooks");
    const graph = page.getByLabel("The component graph");
    await graph.getByRole("link", { name: "driver" }).press("Enter");
    await sees(/Depends on\s+operator\s+kernel[\s\S]*kubectl logs <pod>/, region("driver"));
    expect([await graph.getByRole("link").count(), await graph.locator(".edge").count()]).toEqual([3, 2]);
    await hasFocus(graph.getByRole("link", { name: "driver" }));

    const many = times(90, (index) => `  - { id: part-${index}, depends_on: [kernel] }\n`);
    writeFiles(shop.cwd, { "docs/playbooks/many.yaml": `components:\n${many.join("")}` });
    await go("/playbooks?component=driver");
    await page.getByLabel("3 of 93 are drawn").selectOption("part-89");
    await sees(/2 of 93[\s\S]*Depends on\s+kernel/);
  });

  test("the review queue is worked by keyboard, and a double click decides once", async () => {
    const shop = await newShop();
    await fillObserved(shop);
    await fillFailures(shop);
    await fillGuides(shop);
    const { page, go, clickTwice, sees } = await visit(shop);
    const currentItem = page.getByRole("form", { name: "The current item" });
    const { keyboard } = page;
    await go("/review");
    await sees(/case\s+1 of 5[\s\S]*Seven of eight/, currentItem);
    await keyboard.press("j");
    await sees(/rule proposal[\s\S]*The rule/, currentItem);
    await keyboard.press("a");
    await sees(/conversation\s+2 of 4/, currentItem);
    // Accepting needs a topic first. Letters typed into that field must not act as shortcuts.
    await keyboard.press("a");
    await sees("Accept needs a topic", currentItem);
    await keyboard.type("jar of tricks\n");
    await sees(/recorded fix\s+2 of 3/, currentItem);
    await clickTwice(currentItem.getByRole("button", { name: "Reject" }), () =>
      sees(/observed fix\s+2 of 2/, currentItem),
    );
    await keyboard.press("k");
    await sees(/case\s+1 of 2/, currentItem);
    await keyboard.press("r");
    await sees("Reject needs a reason", currentItem);
    await keyboard.press("Escape");
    await keyboard.press("a");
    await sees(/observed fix\s+1 of 1/, currentItem);
    await keyboard.press("a");
    await sees("Nothing waits for you");

    await page.reload();
    await sees("Nothing waits for you");
    expect(readFileSync(join(shop.cwd, "docs/rules/PROMOTED.md"), "utf8")).toContain(
      "Seed only an empty database.",
    );
    expect((await shop.json(["case", "list"])).cases).toMatchObject([{ status: "approved" }]);
    expect(
      (await shop.json(["library", "list", "--kind", "topic"])).documents.map(({ title }) => title),
    ).toContain("jar of tricks");
    const { fixes } = await shop.json(["list", "--kind", "fix"]);
    expect(fixes).toMatchObject([
      { origin: "recorded", rejected: true },
      { origin: "observed", approved: true },
    ]);
  });
});

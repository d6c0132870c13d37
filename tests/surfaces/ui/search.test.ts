// The page's Search view.
import { expect, test } from "vitest";
import { fix } from "../../../src/fixes/operations/fix-and-feedback.ts";
import { record } from "../../../src/fixes/operations/record.ts";
import { pitfallDraft } from "../../../src/guides/pitfalls/operations/draft.ts";
import { taskCancel } from "../../../src/work/tasks/operations/status-changes.ts";
import { taskAdd } from "../../../src/work/tasks/operations/write.ts";
import { PLAYBOOK } from "../../guides/playbooks/support.ts";
import { SOON } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";
import { expectUsable, inBrowser, newShop, visit } from "./support.ts";

inBrowser("search", () => {
  test("it finds every kind, pages to the end, and has its filters and page in the address", async () => {
    const shop = await newShop();
    const act = (operation, input) => shop.act("west", operation, input);
    const events = times(55, (n) => ({ output: `Error: table coupons_${"x".repeat(n + 1)} is locked` }));
    const { fingerprints } = await act(record, { events });
    await act(fix, { fingerprint: fingerprints.at(-1), text: "End the other seeder" });
    await act(pitfallDraft, { text: "Seeding hangs on coupons", solution: "Truncate first." });
    writeFiles(shop.cwd, { "docs/playbooks/gpu.yaml": PLAYBOOK });
    for (const title of times(6, (n) => `Expire old coupons ${n}`)) await act(taskAdd, { title });
    await act(taskCancel, { task: "T-001", reason: "Not needed" });

    const { page, main, go, turnTo, click, follow, hasFocus, sees, misses } = await visit(shop);
    const showsMatches = (count) =>
      expect.poll(() => main.getByText(/^Approximate/).count(), SOON).toBe(count);
    await go("/search");
    await page.getByRole("searchbox").fill("cuopons");
    await page.keyboard.press("Enter");
    await sees(/Expire old coupons[\s\S]*"cuopons" was read as "coupons"/);
    await hasFocus(page.getByRole("searchbox"));
    await page.goBack();
    await expect.poll(() => page.getByRole("searchbox").inputValue(), SOON).toBe("");
    await page.goForward();
    await showsMatches(25);
    await expectUsable(page);
    await click("Next");
    await misses("Expire old");
    await click("Next");
    await showsMatches(6);

    await page.getByLabel("With a fix").check();
    await showsMatches(2);
    await sees("End the other seeder");
    await follow("Pitfall", main);
    await page.reload();
    await sees("Seeding hangs");
    await showsMatches(1);
    await page.getByLabel("Exact only").check();
    await sees("No match with these filters");
    await follow("Search without them");
    await follow("All 6 tasks");
    await sees(/T-001 Expire old coupons 0\s+Cancelled/);

    await turnTo("/search?q=T-004");
    await sees(/T-004 Expire old coupons 3\s+To do/);
    await turnTo("/search?q=GpuMissing");
    await sees(/exact[\s\S]*Source: docs\/playbooks\/gpu\.yaml/);
    await follow("The GPU has left the bus");
    await sees("It is wrong if");
  });
});

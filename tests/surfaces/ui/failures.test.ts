// The page's views of failures and their fixes, and the matcher.
import { expect, test } from "vitest";
import { fix } from "../../../src/fixes/operations/fix-and-feedback.ts";
import { record } from "../../../src/fixes/operations/record.ts";
import { reject } from "../../../src/fixes/operations/review.ts";
import { list, show } from "../../../src/fixes/operations/show-and-list.ts";
import { mute } from "../../../src/recall/notices/operations.ts";
import { newToken, startService } from "../../knowledge/team/support.ts";
import { freePort } from "../../support/network.ts";
import { missingModule, SOON } from "../../support/sandbox.ts";
import { filesWith, times } from "../../support/scratch.ts";
import { fillKinds } from "./fix-kinds.ts";
import { fillFailures } from "./sample-data.ts";
import { expectUsable, inBrowser, newShop, PHONE, visit } from "./support.ts";

inBrowser("failures", () => {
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

  test("the list of failures has its page and its filters in its address", async () => {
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

    await click("Next");
    await page.getByRole("searchbox").fill(`${"x".repeat(28)} MODULE`);
    await page.keyboard.press("Enter");
    await sees("3 failures");
    await follow("With a fix");
    await follow("Show them all");
    await sees(/30 failures[\s\S]*Page 1 of 2/);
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
    const matched = page.waitForResponse(/api\/recall$/);
    await page.getByRole("switch").check();
    await matched;
    await click("Match");
    expect((await shop.act("west", list, { kind: "pending" })).failures).toEqual([]);
    await expectUsable(page);
    await click("Save the fix");
    await sees(/exact[\s\S]*Renew the token/);

    const told = region("What an agent would be told");
    await click("A leaked token");
    await sees(/known failure[\s\S]*> Renew the token/, told);
    await shop.act("west", mute, { fingerprint: /[0-9a-f]{12}/.exec(await told.innerText())[0] });
    await page.getByRole("switch").uncheck();
    await sees(/told nothing: this failure is muted/, told);
    await sees("Renew the token", region("What recall finds"));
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
    await click("Remove…");
    await click("Remove");
    await sees("No failure is here");
  });

  test("each kind of fix, its state and a pre-existing failure are shown for what they are", async () => {
    const shop = await newShop();
    const of = await fillKinds(shop);
    const { page, main, go, turnTo, follow, sees } = await visit(shop, { viewport: PHONE });
    await go("/failures");
    await sees("8 failures");
    const rows = (await main.getByRole("row").allInnerTexts()).map((row) => row.replace(/\s+/g, " "));
    for (const row of [
      /python.* command /,
      /generated.* set-up /,
      /rate.* patch /,
      /left the cart.* commit /,
      /EACCES.* no fix needs approval/,
      /patch, same cause/,
      /rounds.* pre-existing.* no fix/,
    ])
      expect(rows).toContainEqual(expect.stringMatching(row));
    await expectUsable(page);
    await follow("Needs approval");
    await sees(/1 failure\b[\s\S]*EACCES/);

    const shown = {
      command: /command fix\s+Run it this way\s+Use python3/,
      setup: /set-up fix\s+Run this first\s+Run node generate.js first/,
      commit: /commit fix[\s\S]*Fixed in 67f9c04: rebase on main/,
      flagged: /offered none of these[\s\S]*set-up fix\s+needs approval/,
      risky: /note\s+needs approval to be quoted[\s\S]*deletes something/,
      preexisting: /Pre-existing\s+it fails without any agent's change/,
      sibling:
        /Made for another failure with the same cause[\s\S]*patch fix[\s\S]*\+19[\s\S]*left out: notes.md/,
    };
    for (const [name, text] of Object.entries(shown)) {
      await turnTo(`/failures/${of[name]}`);
      await sees(text);
    }
    await expectUsable(page);
    for (const query of ["test_rounds", of.preexisting]) {
      await turnTo(`/search?q=${query}`);
      await sees(
        new RegExp(`${query === of.preexisting ? "exact" : "reuse"}\\s+pre-existing[\\s\\S]*test_rounds`),
      );
    }
    await turnTo("/search?q=coupon");
    await sees(/reuse\s+tentative confidence[\s\S]*left the cart/);
    const away = { WAYSIGN_DATABASE_URL: `postgres://waysign@127.0.0.1:${await freePort()}/away` };
    for (const env of [{}, away])
      expect((await shop.cli(["search", of.preexisting], { env })).stdout).toContain("It is pre-existing");
    await turnTo("/statistics");
    await sees(
      /6 with a fix, 1 pre-existing[\s\S]*1 command, 2 set-up, 1 patch, 1 commit, 1 note. Not offered: 1/,
    );
  });

  test("a vote, an edit and Forget apply to what was shown, and typed text outlives a refusal and a failed reload", async () => {
    const shop = await newShop();
    const {
      fingerprints: [fingerprint],
      fix: { id },
    } = await fillFailures(shop);
    const revise = (text) => shop.act("west", fix, { fingerprint, text, revise: id });
    const stored = async () => (await shop.act("west", show, { fingerprint })).failure.fixes;
    const { page, go, click, sees } = await visit(shop, { refusals: [409, "ERR_FAILED"] });
    const [dialog, typed] = [page.getByRole("dialog"), page.getByRole("textbox")];
    await go(`/failures/${fingerprint}`);
    await sees("Run npm ci");
    await revise("Second words");
    await click("It failed");
    await sees(/is at version 2 now[\s\S]*Second words\s+trust 0.50\s+untried/);

    await click("Edit");
    await typed.fill("My words");
    await revise("Third words");
    await page.route("**/api/show", (route) => route.abort(), { times: 1 });
    await click("Save");
    await sees("The page has lost its server");
    await click("Save");
    await sees(/changed meanwhile[\s\S]*Third words/, dialog);
    expect([await typed.inputValue(), await stored()]).toMatchObject(["My words", [{ version: 3 }]]);
    await click("Save");
    await sees("saved as version 4", page.locator(".toast"));

    await shop.act("west", reject, { fix: id, yes: true });
    await click("Record a fix");
    for (const [text, said] of [
      ["My words", "rejected this very text"],
      ["Run npm ci in each new worktree", "an earlier text"],
    ]) {
      await typed.fill(text);
      await click("Save");
      await sees(said, dialog);
    }
    await click("Cancel");

    await click("Forget…");
    await sees("and 1 fix", dialog);
    await shop.act("west", fix, { fingerprint, text: "A new fix" });
    await click("Forget for good");
    await sees(/and 2 fixes[\s\S]*Nothing was done/, dialog);
    expect(await stored()).toHaveLength(2);
    await click("Forget for good");
    await sees("Erased 1 failure, 10 occurrences and 2 fixes", page.locator(".toast"));
  });

  test("with a read-only token a fix stays on the board, is shown, and is said to; an admin's reaches the team", async () => {
    const shop = await newShop();
    const { fingerprints } = await fillFailures(shop);
    const { url } = await startService(shop);
    const visitWith = async (name, flag) => {
      const token = await newToken(shop, name, flag);
      const opened = await visit(
        shop.member(name, { WAYSIGN_SERVICE_URL: url, WAYSIGN_SERVICE_TOKEN: token }),
        { refusals: [403] },
      );
      await opened.go(`/failures/${fingerprints[1]}`);
      await opened.click("Record a fix");
      await opened.page.getByRole("textbox").fill(`Words of ${name}`);
      await opened.click("Save");
      return { ...opened, toast: opened.page.locator(".toast") };
    };
    const reader = await visitWith("reader", "--read-only");
    await reader.sees("The fix is saved. Your token only reads, so it stays on this board", reader.toast);
    await reader.sees(/on this board only[\s\S]*Words of reader/);
    await reader.click("It worked");
    await reader.sees("is counted. Your token only reads", reader.toast);
    await reader.click("Approve");
    await reader.sees("needs an admin token");
    await reader.turnTo("/matcher");
    await reader.click("A type error");
    await reader.page.getByLabel("What fixed it").fill("Parse the total");
    await reader.click("Save the fix");
    await reader.follow("TS2322");
    await reader.sees(/Only this board knows this failure[\s\S]*Parse the total/);

    const admin = await visitWith("lead", "--admin");
    await admin.sees(/^The fix is saved.$/, admin.toast);
    await admin.click("Approve");
    await admin.sees("The fix is approved.", admin.toast);
    const { fixes } = (await shop.act("west", show, { fingerprint: fingerprints[1] })).failure;
    expect(fixes).toMatchObject([{ text: "Words of lead", approved: true }]);
  });
});

// The page's Review view: the queue, and the lists of rules and cases.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reject } from "../../../src/fixes/operations/review.ts";
import { show } from "../../../src/fixes/operations/show-and-list.ts";
import { pitfallEdit } from "../../../src/guides/pitfalls/operations/change.ts";
import { caseList } from "../../../src/guides/playbooks/operations/cases.ts";
import { evidence } from "../../../src/guides/playbooks/operations/evidence.ts";
import { newToken, startService } from "../../knowledge/team/support.ts";
import { runAs } from "../../support/operations.ts";
import { writeFiles } from "../../support/scratch.ts";
import { fillFailures, fillGuides, fillObserved } from "./sample-data.ts";
import { expectUsable, inBrowser, newShop, openPage, PHONE, startPage, visit } from "./support.ts";

const currentItemOf = (page) => page.getByLabel("The current item");

inBrowser("review", () => {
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

  test("a decision applies only to what was shown, keeps what was typed, and can be made again from the lists", async () => {
    const shop = await newShop();
    const { fix } = await fillFailures(shop);
    const { task, pitfall } = await fillGuides(shop);
    const { path } = (await shop.act("west", pitfallEdit, { id: pitfall, prevention: "Soon wrapped" }))
      .pitfall;
    const read = (file) => readFileSync(join(shop.cwd, file), "utf8");
    writeFiles(shop.cwd, {
      [path]: read(path).replace("Soon wrapped", "Truncate it before you\nrun the seeder."),
    });
    const { page, go, click, follow, sees, region } = await visit(shop, { refusals: [409] });
    const [item, toast, { keyboard }] = [currentItemOf(page), page.getByRole("status").last(), page];
    const reason = page.getByLabel("Why, if you reject it");
    await go("/review");
    await reason.fill("Half a thought");
    await keyboard.press("Escape");

    await shop.act("west", evidence, {
      task,
      finding: "Memory was low",
      supports: "starved",
      kind: "metric",
      source: "free",
    });
    await shop.act("west", evidence, { task, finding: "The wrong node", retracts: "E-2" });
    await keyboard.press("a");
    await sees(/insufficient evidence[\s\S]*Memory was low[\s\S]*has changed since you saw it/, item);
    expect([await reason.inputValue(), (await shop.act("west", caseList)).cases]).toEqual([
      "Half a thought",
      [],
    ]);

    await keyboard.press("j");
    await sees("rule proposal", item);
    expect(await page.getByLabel("The rule").inputValue()).toBe("Truncate it before you run the seeder.");
    await keyboard.press("j");
    await page.getByLabel("Keep it private").check();
    await keyboard.press("j");
    await follow("See the failure");
    await sees("Forget");
    await page.goBack();
    await sees(/recorded fix\s+4 of 4/, item);

    await shop.act("east", reject, { fix: fix.id, yes: true });
    await keyboard.press("a");
    await sees(/no longer in the queue[\s\S]*Version 1 is rejected/, item);
    await keyboard.press("a");
    await page.reload();
    await sees("no longer in the queue", item);
    await keyboard.press("a");
    await keyboard.press("j");
    await sees(/case\s+1 of 3/, item);
    expect(await reason.inputValue()).toBe("Half a thought");
    expect((await shop.act("west", show, { fingerprint: fix.fingerprint })).failure.fixes).toMatchObject([
      { rejected: true },
    ]);

    await keyboard.press("a");
    await sees("falls short", toast);
    await sees("rule proposal", item);
    await keyboard.press("r");
    await sees(/conversation\s+1 of 1/, item);
    expect(await page.getByLabel("Keep it private").isChecked()).toBe(true);

    await follow("Rules");
    await click("Reconsider", region("Rejected"));
    await follow("Decide", region("Proposed"));
    await click("Promote");
    await sees("The rule is in", toast);
    expect(read("docs/rules/PROMOTED.md")).toContain("- Truncate it before you run the seeder. (");
    await follow("Rules");
    await page.setViewportSize(PHONE);
    await sees("before you run", region("Standing"));
    await expectUsable(page);
    await click("Demote…");
    await click("Demote");
    await sees("no standing rule");

    await shop.act("west", evidence, { task, finding: "Another job's", retracts: "E-3" });
    await follow("Cases");
    await sees(/Falls short\s+new evidence/);
    await follow("Try again");
    await page.getByLabel("Accept one supported claim").check();
    await expectUsable(page);
    await click("Approve");
    await sees("Approved, single claim, in grace", item);
  });

  test("with a team's token that may not decide, the queue says so and claims nothing", async () => {
    const shop = await newShop();
    await shop.json(["sync"]);
    const [service, admin, ...others] = await Promise.all([
      startService(shop),
      newToken(shop, "boss", "--admin"),
      newToken(shop, "eye", "--read-only"),
      newToken(shop, "bot"),
    ]);
    const remote = memberOfService(shop, service.url, admin);
    await fillFailures(remote);
    await fillGuides(remote);
    await remote.json(["sync"]);
    async function queueWith(token) {
      const { url } = await startPage(remote, { env: { WAYSIGN_SERVICE_TOKEN: token } });
      const opened = await openPage(url, { refusals: [403] });
      await opened.go("/review");
      const [item, toast] = [currentItemOf(opened.page), opened.page.getByRole("status").last()];
      const choose = (kind) => opened.page.getByRole("button", { name: kind }).click();
      return { ...opened, item, toast, choose };
    }

    const [reader, writer, boss] = await Promise.all([...others, admin].map(queueWith));
    for (const { click, sees, item, toast, choose } of [reader, writer]) {
      for (const kind of [/^case/, /^recorded fix/]) {
        await choose(kind);
        await click("Approve");
        await sees(/of 4[\s\S]*needs an admin token/, item);
        expect(await toast.innerText()).toBe("");
      }
    }
    await reader.choose(/^conversation/);
    await reader.page.getByLabel("The topic").fill("Time");
    await reader.click("Accept");
    await reader.sees(/in your library.*only reads/, reader.toast);

    const { click, sees, toast, choose } = boss;
    await click("Approve");
    await sees(/Case C-\w+ is approved/, toast);
    await choose(/^recorded fix/);
    await click("Approve");
    await sees("The fix is approved", toast);
    expect((await service.api(admin, "review")).body.fixes).toEqual([]);
  });
});

/** Like the shop, but on another machine, which reaches the knowledge base through a service. */
function memberOfService(shop, url, token) {
  const member = shop.member("west", { WAYSIGN_SERVICE_URL: url, WAYSIGN_SERVICE_TOKEN: token });
  const workspace = () => shop.box.workspace(member.cwd, { env: member.env });
  return {
    ...shop,
    ...member,
    workspace,
    act: (as, operation, input) => runAs(shop.box, member, operation, input, { as }),
  };
}

import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SOON } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";
import { inBrowser, newShop, visit } from "./support.ts";

const SECRETS = ["hunter2-in-url", "key-in-query", "ACME-7731", "mapped-password", "filed-password"];
const SETTINGS = `# Mine
version: 1
database:
  url: postgres://me:hunter2-in-url@db.example/base
board:
  stale_after: 10m # agents here are slow
providers:
  url: https://models.example/v1?api=key-in-query
redact:
  patterns: [ACME-7731]
knowledge_bases:
  other/*: postgres://me:mapped-password@db.example/other
`;

inBrowser("settings", () => {
  test("they edit the file, keep its comments, refuse what the file would, and show no secret", async () => {
    const shop = await newShop();
    writeFiles(shop.env.WAYSIGN_HOME, {
      "config.yaml": SETTINGS,
      "secrets.env": "WAYSIGN_DATABASE_PASSWORD=filed-password\n",
    });
    chmodSync(join(shop.env.WAYSIGN_HOME, "secrets.env"), 0o600);
    const saved = () => readFileSync(join(shop.env.WAYSIGN_HOME, "config.yaml"), "utf8");
    const { page, go, click, follow, hasFocus, sees } = await visit(shop, { refusals: [400] });
    const answers = [];
    page.on(
      "response",
      (response) => response.url().includes("/api/config") && answers.push(response.text()),
    );
    const row = (name) => page.getByRole("form", { name, exact: true });
    const field = (name) => page.getByLabel(name, { exact: true }).and(page.locator("input, select"));
    await go("/settings");

    await field("board.stale_after").fill("soon");
    await page.keyboard.press("Enter");
    await sees("must be a duration", row("board.stale_after"));
    // A hidden value leaves its field empty, and saving that must not erase it.
    await click("Save", row("database.url"));
    expect(saved()).toBe(SETTINGS);

    await field("board.stale_after").fill("20m");
    await page.keyboard.press("Enter");
    await expect.poll(saved, SOON).toBe(SETTINGS.replace("10m", "20m"));
    await expect.poll(() => field("board.stale_after").inputValue(), SOON).toBe("20m");
    await hasFocus(field("board.stale_after"));
    await field("redact.patterns").fill("ACME-7731-B");
    await page.keyboard.press("Enter");
    await expect.poll(saved, SOON).toContain("ACME-7731-B");
    await follow("Brief");
    await sees("The brief is empty");
    await follow("Settings");
    // An editor puts another entry in the second place, while the page still shows the old list.
    await expect.poll(() => row("redact.patterns").getByText("Remove").count(), SOON).toBe(2);
    const longer = saved().replace("ACME-7731,", "ACME-7731, ACME-7731-A,");
    writeFiles(shop.env.WAYSIGN_HOME, { "config.yaml": longer });
    await click("Remove entry 2", row("redact.patterns"));
    await click("Remove entry 3", row("redact.patterns"));
    await expect.poll(saved, SOON).toBe(longer.replace(", ACME-7731-B", ""));
    await expect.poll(() => row("redact.patterns").getByText("Remove").count(), SOON).toBe(2);
    await click("Remove entry 2", row("redact.patterns"));
    await expect.poll(saved, SOON).toBe(SETTINGS.replace("10m", "20m"));
    await sees("from WAYSIGN_DATABASE_URL", row("database.url"));
    const shown = [
      await page.content(),
      await field("redact.patterns").inputValue(),
      ...(await Promise.all(answers)),
    ].join();
    expect(SECRETS.filter((secret) => shown.includes(secret))).toEqual([]);

    await follow("The repository's");
    await sees(".waysign.yaml");
    expect(await row("database.url").count()).toBe(0);
    await field("reservations.on_edit").selectOption("block");
    await click("Save", row("reservations.on_edit"));
    await sees("Reset", row("reservations.on_edit"));
    expect(readFileSync(join(shop.cwd, ".waysign.yaml"), "utf8")).toBe(
      "version: 1\nreservations:\n  on_edit: block\n",
    );
    const savedAgain = page.waitForResponse(/config$/);
    await click("Save", row("reservations.on_edit"));
    await savedAgain;
    expect(await field("reservations.on_edit").inputValue()).toBe("block");
    await click("Reset", row("reservations.on_edit"));
    await expect
      .poll(async () => (await shop.json(["config"])).settings["reservations.on_edit"].value, SOON)
      .toBe("warn");
  });

  test("saving one keeps what is typed in others, also if the reload fails, and an emptied one is removed", async () => {
    const shop = await newShop();
    writeFiles(shop.env.WAYSIGN_HOME, { "config.yaml": SETTINGS });
    const saved = () => readFileSync(join(shop.env.WAYSIGN_HOME, "config.yaml"), "utf8");
    const { page, go, click, follow, sees } = await visit(shop, { refusals: ["ERR_FAILED"] });
    const row = (name) => page.getByRole("form", { name, exact: true });
    const field = (name) => row(name).locator("input, select");
    const toast = page.locator(".toast");
    const typed = () =>
      Promise.all(["hooks.deadline", "notices.fixes"].map((name) => field(name).inputValue()));
    await go("/settings");
    await field("hooks.deadline").fill("3s");
    await field("notices.fixes").selectOption("false");
    await field("redact.patterns").fill("ACME-7731");
    await click("Add", row("redact.patterns"));
    await sees("Nothing was added. The list has this entry already.", toast);
    await click("Save", row("database.url"));
    await sees("keeps its hidden value", toast);

    await page.route("**/api/config", (route) => route.abort(), { times: 1 });
    await field("board.stale_after").fill("");
    await click("Save", row("board.stale_after"));
    await sees("taken out of the file. It is now 15m.", toast);
    await sees("The page has lost its server");
    expect([saved().includes("stale_after"), await field("board.stale_after").inputValue()]).toEqual([
      false,
      "",
    ]);
    await click("Try again");
    await follow("The repository's");
    await follow("Yours");
    await sees("not saved", row("hooks.deadline"));
    expect(await typed()).toEqual(["3s", "false"]);
  });
});

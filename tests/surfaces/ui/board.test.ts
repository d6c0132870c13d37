import { expect, test } from "vitest";
import { inbox, send } from "../../../src/work/mail/operations.ts";
import { claim } from "../../../src/work/tasks/operations/claim.ts";
import { taskShow } from "../../../src/work/tasks/operations/read.ts";
import { taskAdd } from "../../../src/work/tasks/operations/write.ts";
import { missingModule, SOON } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";
import { fillBoard, makeStale } from "./sample-data.ts";
import { DESKTOP, expectUsable, inBrowser, newShop, visit } from "./support.ts";

inBrowser("the board", () => {
  test("it follows what other processes do, without being loaded again", async () => {
    const shop = await newShop();
    const { page, sees, region } = await visit(shop);
    await sees("No agent is here yet");
    await page.evaluate("window.wasHere = true");

    await shop.json(["task", "add", "Add refunds"]);
    await sees("Add refunds", region("To do"));
    await shop.json(["claim", "T-001", "--files", "src/pay/**"]);
    await shop.json(["post", "The schema is in"]);
    await sees(/west\s+active[\s\S]*T-001\s+Add refunds\s+The schema is in/, region("Agents"));
    await sees(/src\/pay\/\*\*\s+west, T-001/, region("Reservations"));
    await shop.recordWithFix(missingModule("dayjs"), "Run npm ci");
    await sees(
      /recorded a fix[\s\S]*Run npm ci[\s\S]*hit a failure[\s\S]*dayjs[\s\S]*posted/,
      region("Timeline"),
    );
    await shop.json(["done", "T-001", "Refunds work"]);
    await sees("Add refunds", region("Done"));
    await sees(/west finished[\s\S]*T-001 Add refunds: Refunds work[\s\S]*west claimed/, region("Timeline"));
    expect(await page.evaluate("window.wasHere")).toBe(true);
  });

  test("with shared tasks it follows another machine's agents, and can write to them", async () => {
    const shop = await newShop();
    const cloud = shop.member("cloud", { WAYSIGN_DATABASE_URL: shop.url, WAYSIGN_SHARED_TASKS: "true" });
    await shop.json(["config", "set", "tasks.shared", "true"]);
    const { page, click, sees, region } = await visit(shop);
    await cloud.json(["task", "add", "Add refunds"]);
    await cloud.json(["claim", "T-001"], { as: "ada" });
    await sees(/cloud\s+another clone\s+ada@cloud\s+active[\s\S]*T-001\s+Add refunds/, region("Agents"));

    await click("Send mail");
    await page.getByRole("combobox", { name: "To" }).selectOption("ada@cloud");
    await page.getByLabel("Message").fill("Keep the old API");
    await click("Send");
    const mail = async () => (await cloud.json(["inbox"], { as: "ada" })).messages;
    await expect.poll(mail, SOON).toMatchObject([{ from: "person@west", text: "Keep the old API" }]);
  });

  test("the radar is a grid of worktrees, and long lists are paged", async () => {
    const shop = await newShop();
    const held = await fillBoard(shop);
    const { page, click, follow, hasFocus, sees, region } = await visit(shop);
    const { y, height } = await region("Agents").boundingBox();
    expect(y + height, "twenty agents fit on one screen").toBeLessThan(DESKTOP.height);
    const radar = region("Conflict radar");
    await sees(/cart\.js\s+billing × checkout/, radar);
    expect(await radar.locator("tbody td").count()).toBe(9 * 9);
    const marked = radar.getByRole("table").getByRole("button");
    expect(await marked.evaluateAll((cells) => cells.map(({ title }) => title))).toEqual([
      "1 conflict between billing and checkout",
      "1 conflict between checkout and billing",
    ]);

    await sees("Page 1 of 4", region("Doing"));
    await click("Next", region("Doing"));
    await sees(/^Doing 18\s+T-006/, region("Doing"));
    await follow("T-006", region("Doing"));
    await sees("claimed: Doing");
    await page.goBack();
    await sees("Page 2 of 4", region("Doing"));
    const previous = region("Doing").getByRole("button", { name: "Previous" });
    await previous.press("Enter");
    await page.keyboard.press("Enter");
    await sees("Page 1 of 4", region("Doing"));
    await hasFocus(previous);

    const name = region("Agents").getByRole("heading", { name: "reports-for-the-finance-team" });
    const [whole, end] = [await name.boundingBox(), await name.getByText(/^-team$/).boundingBox()];
    expect(end.x + end.width, "a long name keeps its end").toBeLessThanOrEqual(whole.x + whole.width + 1);
    await click("Next", region("Timeline"));
    await sees(/3 of 24 queries[\s\S]*Page 2/, region("Timeline"));

    // Many items of one kind must not push the other kinds off the first page.
    const files = Object.fromEntries(times(6, (index) => [`file-${index}.js`, `${index}\n`]));
    writeFiles(held[0].worktree, files);
    writeFiles(held[1].worktree, Object.fromEntries(Object.keys(files).map((path) => [path, "other\n"])));
    await click("Scan now");
    await sees(/Rotate the keys[\s\S]*Page 1 of 2/, region("Needs attention"));
    await hasFocus(radar.getByRole("button", { name: "Scan now" }));
  });

  test("a person adds a task, and a refusal keeps what was typed", async () => {
    const shop = await newShop();
    await shop.act("west", taskAdd, { title: "Add the schema" });
    const { page, click, sees, region } = await visit(shop, { refusals: [404] });
    await click("Add a task");
    const dialog = page.getByRole("dialog");
    await page.keyboard.type("Add refunds");
    await dialog.getByLabel("Priority").selectOption("high");
    await dialog.getByLabel("After these tasks").fill("T-009");
    await page.keyboard.press("Enter");
    await sees("T-009", dialog);
    await expectUsable(page);
    await dialog.getByLabel("After these tasks").fill("T-001");
    await page.keyboard.press("Enter");

    await sees(/high\s+Add refunds\s+waits for T-001\s+T-001\s+Add the schema/, region("To do"));
    expect((await shop.act("west", taskShow, { task: "T-002" })).log).toMatchObject([{ agent: "person" }]);
    expect(await region("Agents").innerText()).not.toContain("person");
  });

  test("it shows an agent's question among what needs attention", async () => {
    const shop = await newShop();
    const { sees, region } = await visit(shop);
    for (const event of ["prompt", "stop"])
      await shop.box.hook(
        shop.cwd,
        { event, session: "one", text: "Cents or euros?" },
        { host: "generic", env: shop.env },
      );
    await sees("(question): Cents or euros?", region("Needs attention"));
  });

  test("a person releases a stale claim, sends mail and sees the answer, and viewing keeps no agent live", async () => {
    const shop = await newShop();
    await shop.act("west", taskAdd, { title: "Add refunds" });
    await shop.act("west", claim, { task: "T-001" });
    const { page, go, click, hasFocus, sees, region } = await visit(shop);
    await sees("Add refunds", region("Doing"));
    expect(await page.getByRole("button", { name: "Release" }).count()).toBe(0);

    await makeStale(shop, "west");
    await go("/tasks/T-001");
    await sees("claimed: Doing");
    await go("/");
    await sees("T-001 held by west, stale", region("Needs attention"));
    await click("Release T-001");
    await click("Release");
    await sees("Add refunds", region("To do"));
    await hasFocus(region("Agents").locator(".latest"));

    await click("Send mail");
    await page.getByRole("combobox", { name: "To" }).selectOption("west");
    await page.getByLabel("Message").fill("Rebase first");
    await click("Send");
    await sees(/person to west, unread[\s\S]*Rebase first/, region("Your mail"));
    expect((await shop.act("west", inbox)).messages).toMatchObject([
      { text: expect.stringContaining("person released T-001") },
      { from: "person", from_person: true, text: "Rebase first" },
    ]);

    await shop.act("west", send, { to: "person", text: "Done that" });
    await sees("Done that", region("Your mail"));
    await expect.poll(async () => (await shop.json(["status"])).people, SOON).toEqual([]);
  });
});

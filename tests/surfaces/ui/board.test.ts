import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { post } from "../../../src/work/posts/operations.ts";
import { conflicts } from "../../../src/work/radar/operations.ts";
import { claim } from "../../../src/work/tasks/operations/claim.ts";
import { done } from "../../../src/work/tasks/operations/status-changes.ts";
import { taskAdd } from "../../../src/work/tasks/operations/write.ts";
import { missingModule, SOON } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";
import { fillBoard, fillBrief } from "./sample-data.ts";
import { DESKTOP, inBrowser, newShop, openPage, startPage, visit } from "./support.ts";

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

    await click("Show 12 more", region("Doing"));
    await follow("T-019", region("Doing"));
    await sees("claimed: Doing");
    await page.goBack();
    await sees("T-019", region("Doing"));

    const name = region("Agents").getByRole("heading", { name: "reports-for-the-finance-team" });
    const [whole, end] = [await name.boundingBox(), await name.getByText(/^-team$/).boundingBox()];
    expect(end.x + end.width, "a long name keeps its end").toBeLessThanOrEqual(whole.x + whole.width + 1);

    // Many items of one kind must not push the other kinds off the first page.
    const files = Object.fromEntries(times(6, (index) => [`file-${index}.js`, `${index}\n`]));
    writeFiles(held[0].worktree, files);
    writeFiles(held[1].worktree, Object.fromEntries(Object.keys(files).map((path) => [path, "other\n"])));
    await click("Scan now");
    await sees(/Rotate the keys[\s\S]*Page 1 of 2/, region("Needs attention"));
    await hasFocus(radar.getByRole("button", { name: "Scan now" }));
  });

  test("a conflict that is undone while agents are idle leaves the radar, which says when it scanned", async () => {
    const shop = await newShop();
    const [east, west] = ["east", "west"].map((name) => shop.box.worktree(shop.cwd, name));
    writeFiles(east, { "cart.js": "one\n" });
    writeFiles(west, { "cart.js": "two\n" });
    await shop.act("lead", conflicts);
    const { sees, misses, region } = await visit(shop);
    await sees(/scanned now[\s\S]*cart\.js/, region("Conflict radar"));
    rmSync(join(west, "cart.js"));
    await misses("cart.js", region("Conflict radar"));
  });

  test("once its worktree is removed it stays on the repository's board, and then says that it has lost that too", async () => {
    const shop = await newShop();
    const worktree = shop.box.worktree(shop.cwd, "spare");
    const { url } = await startPage({ start: (args) => shop.box.start(worktree, args, { env: shop.env }) });
    const { page, click, sees } = await openPage(url, { refusals: [400] });
    await sees("There are no tasks");
    async function add(title) {
      await click("Add a task");
      await page.keyboard.type(`${title}\n`);
    }
    shop.box.git(shop.cwd, "worktree", "remove", "--force", worktree);
    await add("Add refunds");
    await sees(/The worktree in which the page was started is gone[\s\S]*Add refunds/);
    expect((await shop.json(["task", "list"])).tasks).toMatchObject([{ title: "Add refunds" }]);

    renameSync(shop.cwd, `${shop.cwd}-moved`);
    await add("Add coupons");
    await sees("has been moved or deleted", page.getByRole("dialog"));
  });

  test("the worktrees are shown in their order of merging, and the timeline reaches back", async () => {
    const shop = await newShop();
    const [schema, refunds] = ["schema", "refunds"].map((name) => shop.box.worktree(shop.cwd, name));
    await shop.act("lead", taskAdd, { title: "Add the schema" });
    await shop.act("lead", taskAdd, { title: "Add refunds", after: ["T-001"] });
    for (const [worktree, task] of [
      [schema, "T-001"],
      [refunds, "T-002"],
    ]) {
      await shop.act(task.replace("T-00", "agent"), claim, { task }, worktree);
      shop.box.commit(worktree, { [`${task}.js`]: "1\n" });
    }
    await shop.act("agent1", done, { task: "T-001", summary: "It is in" }, schema);
    for (const index of times(30, Number)) await shop.act("agent2", post, { text: `Step ${index}` }, refunds);

    const { click, follow, sees, misses, region } = await visit(shop);
    await follow("Worktrees");
    await sees(
      /schema\s+ready[\s\S]*refunds\s+not ready[\s\S]*needs T-001 from schema/,
      region("Order of merging"),
    );
    await follow("Timeline");
    await sees("Step 29");
    await click("Next");
    await sees(/Step 0[\s\S]*agent1 finished[\s\S]*agent1 claimed/);
    await follow("Finished");
    await misses("Step");
    await sees("T-001 Add the schema: It is in");
  });

  test("a line is taken out of the brief, and put back", async () => {
    const shop = await newShop();
    await fillBrief(shop);
    const { click, follow, sees, region } = await visit(shop);
    await follow("Brief");
    await sees("unknown option: --minify → Use sh build.sh --compress");
    await click("Take out");
    await sees("--minify", region("Muted"));
    expect((await shop.json(["brief"])).lines).toEqual([]);
    await click("Put back");
    await sees("--compress", region("Often hit here"));
  });
});

import { expect, test } from "vitest";
import { register } from "../../../src/work/agents/operations.ts";
import { inbox } from "../../../src/work/mail/operations.ts";
import { post } from "../../../src/work/posts/operations.ts";
import { claim } from "../../../src/work/tasks/operations/claim.ts";
import { taskList, taskShow } from "../../../src/work/tasks/operations/read.ts";
import { done, taskUpdate } from "../../../src/work/tasks/operations/status-changes.ts";
import { taskAdd, taskEdit } from "../../../src/work/tasks/operations/write.ts";
import { times } from "../../support/scratch.ts";
import { makeStale } from "./sample-data.ts";
import { expectUsable, inBrowser, newShop, visit } from "./support.ts";

const mailOf = async (shop, name) =>
  (await shop.act(name, inbox)).messages.map(({ text }) => text).join("\n");

inBrowser("tasks on the page", () => {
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

  test("a lost answer makes no second task, and a request under way cannot be cancelled", async () => {
    const shop = await newShop();
    const { page, click, sees, region } = await visit(shop, { refusals: ["ERR_FAILED", 409] });
    const dialog = page.getByRole("dialog");
    async function addAndLoseTheAnswer(title) {
      const held = new Promise((resolve) => page.route("**/task/add", resolve, { times: 1 }));
      await click("Add a task");
      await page.keyboard.type(`${title}\n`);
      const route = await held;
      await route.fetch();
      await dialog.getByRole("button", { name: "Cancel" }).click({ force: true });
      for (const _ of times(3, Number)) await page.keyboard.press("Escape");
      await sees("can no longer be cancelled", dialog);
      await route.abort();
      await sees("not known whether this was done", dialog);
    }
    await addAndLoseTheAnswer("Add refunds");
    await click("Add");
    await sees("Added T-001.", page.locator(".toast"));

    await addAndLoseTheAnswer("Add coupons");
    await dialog.getByLabel("Title").fill("Add vouchers");
    await click("Add");
    await sees("Your earlier try was carried out after all", dialog);
    await sees(/^To do 2\s+T-001\s+Add refunds\s+T-002\s+Add coupons\s*$/, region("To do"));
  });

  test("an open task follows edits, and is edited, assigned, cancelled and reopened", async () => {
    const shop = await newShop();
    for (const title of ["Add the schema", "Add refunds"]) await shop.act("lead", taskAdd, { title });
    await shop.act("west", register);
    const { page, go, click, sees } = await visit(shop, { refusals: [409] });
    const dialog = page.getByRole("dialog");
    await go("/tasks/T-002");
    await sees("added: To do");
    await shop.act("lead", taskEdit, { task: "T-002", description: "In cents" });
    await sees("In cents");

    await click("Edit");
    await dialog.getByLabel("Description").fill("In euros");
    await dialog.getByLabel("Priority").selectOption("urgent");
    await dialog.getByLabel("After these tasks").fill("1");
    await shop.act("lead", taskEdit, {
      task: "T-002",
      title: "Add part refunds",
      description: "In whole cents",
    });
    await sees("Add part refunds");
    await click("Save");
    await sees(/would replace this description\s+In whole cents[\s\S]*changed after you saw it/, dialog);
    await expectUsable(page);
    await click("Save");
    await sees(/Add part refunds[\s\S]*urgent[\s\S]*Still waits for\s+T-001[\s\S]*In euros/);

    await click("Assign");
    await dialog.getByLabel("To").selectOption("west");
    await click("Assign", dialog);
    await sees(/Holder\s+west/);
    expect(await mailOf(shop, "west")).toContain("I have assigned T-002 to you");

    await click("Cancel the task");
    await sees("west holds it now, and is told to stop", dialog);
    await click("Cancel the task", dialog);
    await sees(/Status\s+Cancelled/);
    expect(await mailOf(shop, "west")).toContain("person cancelled T-002");
    await click("Reopen");
    await page.keyboard.type("We need it after all\n");
    await sees(/Status\s+To do/);
  });

  test("a dialog outlasts its button, and does not undo what has happened meanwhile", async () => {
    const shop = await newShop();
    for (const title of ["Add refunds", "Rotate the keys"]) await shop.act("lead", taskAdd, { title });
    await shop.act("west", claim, { task: "T-001" });
    await makeStale(shop, "west");
    const { page, go, click, hasFocus, sees, misses, region } = await visit(shop, { refusals: [409] });
    const dialog = page.getByRole("dialog");
    await sees("T-001 held by west, stale", region("Needs attention"));
    await click("Release T-001");
    await dialog.getByRole("textbox").fill("Its laptop is shut");
    await shop.act("west", post, { text: "Back again" });
    await misses("Release T-001");
    await click("Release");
    await sees("T-001 is held by west", dialog);
    expect(await dialog.getByRole("textbox").inputValue()).toBe("Its laptop is shut");
    await makeStale(shop, "west");
    await click("Release");
    await sees("Add refunds", region("To do"));
    expect(await mailOf(shop, "west")).toContain("person released T-001");

    await shop.act("west", taskUpdate, { task: "T-002", status: "blocked", reason: "No access" });
    await go("/tasks/T-002");
    await click("Unblock");
    await hasFocus(dialog.getByRole("textbox"));
    await shop.act("east", taskUpdate, { task: "T-002", status: "done", reason: "Rotated" });
    await sees(/Status\s+Done/);
    await page.keyboard.type("Access is granted\n");
    await sees("The status of T-002 changed after you saw it", dialog);
    expect((await shop.act("west", taskShow, { task: "T-002" })).task.status).toBe("done");
  });

  test("the columns are filtered, show who is blocked, and have the latest finished first", async () => {
    const shop = await newShop();
    for (const index of times(12, Number))
      await shop.act("lead", taskAdd, { title: index === 11 ? "Refund the coupons" : `Move table ${index}` });
    for (const task of ["T-002", "T-001"]) {
      await shop.act("west", claim, { task });
      await shop.act("west", done, { task, summary: "Moved" });
    }
    await shop.act("east", claim, { task: "T-003" });
    await shop.act("east", taskUpdate, { task: "T-003", status: "blocked", reason: "No access" });
    const { page, click, follow, sees, region } = await visit(shop);
    await sees(/T-001[\s\S]*T-002/, region("Done"));
    await sees("east: No access", region("Blocked"));
    await sees(/east\s+active[\s\S]*T-003\s+blocked\s+No access/, region("Agents"));

    await page.getByLabel("Filter the tasks").pressSequentially("coupons");
    await sees(/^To do 1\s+T-012/, region("To do"));
    await follow("T-012");
    await page.goBack();
    await sees(/^To do 1\s+T-012/, region("To do"));
    await page.getByLabel("Filter the tasks").clear();
    await page.getByLabel("Of this agent").selectOption("east");
    await sees(/To do 0\s+Doing 0\s+Blocked 1[\s\S]*Done 0/, region("Tasks"));

    await click("Assign a task", region("Agents").getByRole("listitem").filter({ hasText: "west" }));
    await page.getByLabel("A task that is ready").selectOption("T-012");
    await click("Assign");
    await sees("Refund the coupons", region("Agents"));
    expect((await shop.act("lead", taskList, { holder: "west" })).tasks).toMatchObject([{ id: "T-012" }]);
  });
});

import { expect, test } from "vitest";
import { leave, register } from "../../../src/work/agents/operations.ts";
import { send } from "../../../src/work/mail/operations.ts";
import { status } from "../../../src/work/status/operations.ts";
import { SOON } from "../../support/sandbox.ts";
import { times } from "../../support/scratch.ts";
import { ask } from "./sample-data.ts";
import { DESKTOP, expectUsable, inBrowser, newShop, visit } from "./support.ts";

inBrowser("mail on the page", () => {
  test("the first screen has an agent's question and a box for the answer, which keeps what was typed", async () => {
    const shop = await newShop();
    const { page, click, follow, sees, misses, region } = await visit(shop);
    await ask(shop, "Cents or euros?");
    await sees(/asks[\s\S]*Cents or euros\?/, region("Needs you"));
    const box = region("Needs you").getByRole("textbox");
    expect((await box.boundingBox()).y).toBeLessThan(DESKTOP.height / 3);
    await box.fill("Cents");
    await follow("Mail");
    await follow("Board");
    await ask(shop, "Shall I round down?");
    await sees("You began this as an answer to: Cents or euros?", region("Needs you"));
    expect(await box.inputValue()).toBe("Cents");
    await expectUsable(page);

    await click("Answer");
    await sees("yet to read your mail: Cents", region("Needs you"));
    const [{ name }] = (await shop.act("lead", status)).agents;
    await box.fill("And round down");
    const prompt = { event: "prompt", session: shop.cwd, text: "Go on" };
    const { stdout } = await shop.box.hook(shop.cwd, prompt, { host: "generic", env: shop.env });
    expect(stdout).toMatch(/From your user[\s\S]*Cents/);
    await sees(`${name} no longer waits for this answer`, region("Needs you"));
    await box.clear();
    await misses("Needs you");
  });

  test("a message to all is one entry, mail is read only once seen, and mail to an agent that left says so", async () => {
    const shop = await newShop();
    const names = times(25, (index) => `agent-${index}`);
    for (const name of [...names, "east"]) await shop.act(name, register);
    await shop.act("east", leave);
    const { page, click, follow, sees } = await visit(shop);
    async function write(to, text) {
      await click("Send mail");
      await page.getByRole("combobox", { name: "To" }).selectOption(to);
      await page.getByLabel("Message").fill(text);
      await click("Send");
    }
    await follow("Mail");
    await follow("Sent");
    await write("east", "Rebase first");
    await sees(/^Left for east\. east was not woken: it is gone/, page.locator(".toast"));
    await write("all", "Main is frozen");
    await sees("To 25 agents");
    await shop.json(["inbox"], { as: "agent-0" });
    await sees(
      /To 25 agents[\s\S]*Main is frozen\s+Not yet read by agent-1,[\s\S]*Rebase first\s+Not yet read by east \(gone\)/,
    );

    for (const name of names)
      await shop.act(name, send, { to: "person", text: `Seen by ${name}\nand noted` });
    await sees("25 unread");
    await sees(/Mail\s+25/, page.getByRole("navigation", { name: "Views" }));
    await follow("Inbox");
    const unread = async () => (await shop.act("lead", status)).people[0]?.unread ?? 0;
    await expect.poll(unread, SOON).toBeLessThan(20);
    expect(await unread(), "what is below the window stays unread").toBeGreaterThan(10);
    await page.setViewportSize({ ...DESKTOP, height: 3000 });
    await sees(/^Mail\s+0 unread/);
    await page.getByRole("button", { name: "Reply" }).first().click();
    await page.keyboard.type("Thanks");
    await click("Send");
    await sees("Sent to agent-24.", page.locator(".toast"));
  });
});

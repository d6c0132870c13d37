// The page of a machine that reaches its team only through the service, with shared tasks.
import { expect, test } from "vitest";
import { newTeam, newToken, startService } from "../../knowledge/team/support.ts";
import { missingModule, SOON } from "../../support/sandbox.ts";
import { inBrowser, visit } from "./support.ts";

/** A teammate has recorded a fix and holds a task. The page runs on another machine, with a token of `rights`. */
async function visitWithToken(rights, options) {
  const { member } = await newTeam();
  const operator = member("operator");
  const [writer, own] = [await newToken(operator, "cloud"), await newToken(operator, "desk", rights)];
  const { url } = await startService(operator);
  const machine = (name, token) =>
    member(name, { WAYSIGN_SERVICE_URL: url, WAYSIGN_SERVICE_TOKEN: token, WAYSIGN_SHARED_TASKS: "true" });
  const [cloud, desk] = [machine("cloud", writer), machine("desk", own)];
  const { fingerprint } = await cloud.recordWithFix(missingModule("dayjs"), "Run npm ci");
  await cloud.json(["task", "add", "Add refunds"]);
  await cloud.json(["claim", "T-001"], { as: "ada" });
  await cloud.json(["sync"]);
  const fixes = async () => (await cloud.json(["show", fingerprint])).failure.fixes;
  const visited = await visit(desk, options);
  await visited.sees(/ada@cloud[\s\S]*Add refunds/, visited.region("Agents"));
  return { ...visited, cloud, fingerprint, fixes, dialog: visited.page.getByRole("dialog") };
}

inBrowser("the page on a team's service", () => {
  test("a read-only token opens every view, and each change says why it was not made", async () => {
    const visited = await visitWithToken("--read-only", { refusals: [403] });
    const { page, main, dialog, turnTo, click, sees, cloud, fingerprint, fixes } = visited;
    const toast = page.locator(".toast");
    const views = {
      "/search?q=dayjs": "Run npm ci",
      "/failures": "dayjs",
      "/review": "Review",
      "/library": "There are no cards",
      "/statistics": "Repeat offenders",
      "/audit": "Audit",
      "/timeline": "ada@cloud claimed",
      "/brief": "The brief is empty",
    };
    for (const [path, text] of Object.entries(views)) {
      await turnTo(path);
      await sees(text);
      await page.waitForFunction(() => !document.querySelector("[aria-busy]"));
      expect(await main.getByRole("alert").allInnerTexts(), path).toEqual([]);
    }

    await turnTo("/");
    await click("Add a task");
    await page.keyboard.type("Add coupons\n");
    await sees(/token/, dialog.getByRole("alert"));
    expect(await dialog.getByLabel("Title").inputValue()).toBe("Add coupons");
    await click("Cancel");
    await click("Send mail");
    await page.getByRole("combobox", { name: "To" }).selectOption("ada@cloud");
    await page.getByLabel("Message").fill("Keep the old API");
    await click("Send");
    await sees(/token/, dialog.getByRole("alert"));
    await click("Cancel");

    await turnTo(`/failures/${fingerprint}`);
    await click("Approve");
    await sees(/admin/, main.getByRole("alert"));
    await click("Record a fix");
    await page.keyboard.type("Install dayjs");
    await click("Save");
    await sees(/this board/, toast);
    expect(await fixes()).toMatchObject([{ text: "Run npm ci", approved: false }]);
    expect((await cloud.json(["task", "list"])).tasks).toHaveLength(1);
  });

  test("an admin's token leads another machine's agents, approves and forgets", async () => {
    const { page, dialog, turnTo, click, sees, cloud, fingerprint, fixes } = await visitWithToken("--admin");
    await turnTo("/tasks/T-001");
    await click("Cancel the task");
    await click("Cancel the task", dialog);
    await sees(/Status\s+Cancelled/);
    const mail = async () => (await cloud.json(["inbox"], { as: "ada" })).messages.map(({ text }) => text);
    await expect.poll(mail, SOON).toEqual([expect.stringMatching(/person@desk cancelled T-001/)]);

    await turnTo(`/failures/${fingerprint}`);
    await click("Approve");
    await sees(/approved/, page.locator(".toast"));
    expect(await fixes()).toMatchObject([{ approved: true }]);
    await turnTo("/audit");
    await sees(/person \(token desk\)\s+desk\s+approved/);
    await turnTo(`/failures/${fingerprint}`);
    await click("Forget…");
    await click("Forget for good");
    await sees("No failure is here");
    expect((await cloud.json(["list"])).failures).toEqual([]);
  });
});

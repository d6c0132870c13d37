// Where the browser keeps the page's key.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { taskAdd } from "../../../src/work/tasks/operations/write.ts";
import { inBrowser, newShop, openPage, startPage } from "./support.ts";

/** Starts another server on 127.0.0.1, which records the headers that it receives. */
async function startNeighbour() {
  const heard = [];
  const server = createServer(({ headers }, response) => {
    heard.push(headers);
    response.setHeader("content-type", "text/html").end("<title>Neighbour</title>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { heard, origin: `http://127.0.0.1:${server.address().port}` };
}

inBrowser("the key", () => {
  test("a server on another port is sent nothing, and its pages can read nothing", async () => {
    const [{ url }, neighbour] = [await startPage(await newShop()), await startNeighbour()];
    const { page, sees } = await openPage(url);
    await sees("Live", page.getByRole("banner"));
    const tab = await page.context().newPage();
    await tab.goto(`${neighbour.origin}/api/status`);
    expect(neighbour.heard.flatMap(({ cookie, authorization }) => cookie ?? authorization ?? [])).toEqual([]);
    expect(await tab.evaluate("[document.cookie, localStorage.length, sessionStorage.length]")).toEqual([
      "",
      0,
      0,
    ]);
    expect(await page.context().cookies()).toEqual([]);
  });

  test("it leaves the address, and lasts through a reload, a second tab and a wrong key", async () => {
    const shop = await newShop();
    const { url } = await startPage(shop);
    const { origin } = new URL(url);
    const { page, sees } = await openPage(url, { refusals: [401] });
    await sees("Live", page.getByRole("banner"));
    expect(page.url()).toBe(`${origin}/`);
    await page.reload();
    const tab = await page.context().newPage();
    await tab.goto(`${origin}/?key=wrong`);
    for (const one of [page, tab]) await sees("Live", one.getByRole("banner"));

    await shop.act("east", taskAdd, { title: "Add refunds" });
    for (const one of [page, tab]) await sees("Add refunds", one.getByRole("main"));
  });

  test("a locked tab opens once another has the key, and a browser without storage gets in too", async () => {
    const { url } = await startPage(await newShop());
    const { page, sees } = await openPage(new URL(url).origin, { refusals: [401] });
    await sees("does not have the page's key");
    await (await page.context().newPage()).goto(url);
    await sees("Live", page.getByRole("banner"));

    const strict = await page.context().newPage();
    await strict.addInitScript(
      `Object.defineProperty(window, "localStorage", { get() { throw new Error("denied"); } })`,
    );
    await strict.goto(url);
    await sees("Live", strict.getByRole("banner"));
  });
});

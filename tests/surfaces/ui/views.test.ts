// Checks every view when filled, when empty, with markup in stored text, and with its data sources
// unavailable.
import { expect, test } from "vitest";
import { approve } from "../../../src/fixes/operations/review.ts";
import { libraryList } from "../../../src/guides/library/operations/cards.ts";
import { taskAdd } from "../../../src/work/tasks/operations/write.ts";
import { freePort } from "../../support/network.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";
import { fillBoard, fillFailures, fillGuides, fillObserved } from "./sample-data.ts";
import { DESKTOP, expectUsable, inBrowser, newShop, openPage, PHONE, startPage, visit } from "./support.ts";

const TAG = "<img src=x onerror=alert(1)>";
const MARKUP = ` ${TAG} [a](javascript:alert(2)) ![b](https://pixel.example/p.png)`;
const RIGHT_TO_LEFT = "אחת cart שתיים";
const ODD_MARKDOWN = `Fish &amp; chips &lt;b&gt; \`&amp;\`

|${times(12, (index) => `column${index}|`).join("")}
|${"-|".repeat(12)}
`;

inBrowser("the views", () => {
  test("each has its address, shows markup as text, and is usable in light, in dark and on a phone", async () => {
    const shop = await newShop();
    const observed = await fillObserved(shop, MARKUP);
    const [held] = await fillBoard(shop, MARKUP);
    const { fingerprints, fix } = await fillFailures(shop, MARKUP);
    const { pitfall } = await fillGuides(shop, MARKUP);
    await shop.act("lead", approve, { fix: fix.id, yes: true });
    const { documents } = await shop.act("lead", libraryList);
    const card = documents.find(({ title }) => title === "Kestrel rollout");
    const topic = documents.find(({ kind }) => kind === "topic");

    const { task: odd } = await shop.act("lead", taskAdd, {
      title: RIGHT_TO_LEFT,
      description: ODD_MARKDOWN,
    });

    const views = [
      ["/", /20 active\s+1 waiting\s+1 stale/, TAG],
      [`/tasks/${held.task}`, /Needed by[\s\S]*See the plan\.[\s\S]*claimed: Doing/, TAG],
      [`/tasks/${odd.id}`, /Fish & chips <b> &amp;[\s\S]*column11/],
      ["/mail?box=sent", "No mail is here"],
      ["/worktrees", /Order of merging[\s\S]*reports-for-the-finance-team/],
      ["/timeline?topic=posts", "queries are moved", TAG],
      ["/brief", "The brief is empty"],
      ["/search?q=kestrel+hosts", /Approximate: confirm before reuse[\s\S]*Source: .*rolling\.md/],
      ["/search?q=dayjs", /Run npm ci/, TAG],
      ["/failures", /EADDRINUSE/, TAG],
      [`/failures/${fingerprints[0]}`, /10 times[\s\S]*trust 0\.50\s+untried[\s\S]*approved/, TAG],
      [`/failures/${observed}`, /-16\n+\+19[\s\S]*Dead ends \(1\)/, TAG],
      ["/matcher", "Paste an error"],
      ["/review", /case[\s\S]*rule proposal[\s\S]*conversation[\s\S]*observed fix/, TAG],
      ["/library", "Canteen"],
      ["/library?kind=pitfall", "Seeding hangs", TAG],
      [`/library/${card.id}`, "ten hosts at a time", TAG],
      [`/library/${topic.id}`, /fifty hosts[\s\S]*Kestrel rollout › Decision/],
      [`/library/pitfalls/${pitfall}`, "Seed only an empty database.", TAG],
      ["/playbooks?component=operator", /ClusterPolicy\s+Depends on\s+kernel\s+Needed by\s+driver/, TAG],
      ["/playbooks/off-bus", /Xid 79[\s\S]*Cordon <node>\./, TAG],
      ["/statistics", /Hit rate\s+26%[\s\S]*Repeat offenders[\s\S]*10 times[\s\S]*Latency/, TAG],
      ["/audit", /lead\s+west\s+approved/],
      ["/settings", "board.stale_after"],
    ];
    const { page, main, turnTo, sees } = await visit(shop);
    for (const [path, ...texts] of views) {
      await page.emulateMedia({ colorScheme: "light" });
      await page.setViewportSize(DESKTOP);
      await turnTo(path);
      for (const text of texts) await sees(text);
      await expectUsable(page);
      expect(await main.locator("img, script, [href^=javascript]").count()).toBe(0);
      await page.emulateMedia({ colorScheme: "dark" });
      await page.setViewportSize(PHONE);
      await expectUsable(page);
    }

    await turnTo(`/tasks/${odd.id}`);
    await sees(RIGHT_TO_LEFT);
    const [first, last] = await main.getByRole("heading", { level: 1 }).evaluate(({ firstChild: text }) =>
      [0, text.length - 1].map((index) => {
        const letter = new Range();
        letter.setStart(text, index);
        letter.setEnd(text, index + 1);
        return letter.getBoundingClientRect().x;
      }),
    );
    expect(first, "Hebrew begins on the right").toBeGreaterThan(last);
  }, 300_000);

  test("each says what to do while it is empty, and is reached by keyboard", async () => {
    const { page, main, go, hasFocus, sees } = await visit(await newShop());
    await sees(/waysign init[\s\S]*waysign task import[\s\S]*git worktree add[\s\S]*waysign reserve/);
    await expectUsable(page);
    const advice = {
      Mail: "waysign send",
      Worktrees: "There is nothing to merge",
      Timeline: "Nothing has happened",
      Brief: "three sessions",
      Search: "Type a few words",
      Failures: "waysign run",
      Matcher: "load a sample",
      Review: "Nothing waits for you",
      Library: "waysign library add",
      Playbooks: "waysign playbook add",
      Statistics: "waysign replay",
      Audit: "the review queue",
    };
    for (const [name, text] of Object.entries(advice)) {
      await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).press("Enter");
      await sees(text);
      await expect.poll(() => page.title()).toBe(`${name} · waysign`);
      await hasFocus(name === "Search" ? page.getByRole("searchbox") : main);
    }
    await page.goBack();
    await sees("waysign replay");
    for (const path of ["/no/such/view", "/tasks/100%"]) {
      await go(path);
      await sees("Nothing is at this address");
    }
  });

  test("a chosen theme outweighs the system's and lasts to the next start, here outside a repository", async () => {
    const { box, repo } = boardSandbox();
    const startIn = (cwd) => startPage({ start: (args) => box.start(cwd, args) });
    const [one, next] = await Promise.all([startIn(repo), startIn(box.folder("plain"))]);
    const { page } = await openPage(one.url, { colorScheme: "light" });
    const ground = (tab) => tab.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await ground(page);
    await page.getByLabel("Theme").selectOption("dark");
    const other = await page.context().newPage();
    await other.goto(next.url);
    await other.getByText("Outside any repository").waitFor();
    expect(await ground(other)).not.toBe(light);
  });

  test("with the database away the board works on, and the other views say so", async () => {
    const shop = await newShop(`postgres://waysign@127.0.0.1:${await freePort()}/away`);
    const { fingerprints } = await fillFailures(shop);
    const { page, go, sees } = await visit(shop, { refusals: [503] });
    for (const path of ["/failures", `/failures/${fingerprints[0]}`, "/review", "/statistics", "/audit"]) {
      await go(path);
      await sees(/The knowledge base is away[\s\S]*Try again/);
    }
    await expectUsable(page);
    await go("/search?q=dayjs");
    await sees(/Only the board's copy[\s\S]*Run npm ci/);
    await go("/search?q=unheard+of");
    await sees("could not be searched");
    await go("/");
    await sees(/not synced\s+21 events unsent[\s\S]*recorded a fix/);
  });

  test("with the daemon away, a view says so and recovers once it is back", async () => {
    const shop = await newShop();
    // Inside a sandbox waysign starts no daemon, which keeps it unavailable for this test.
    const embedded = { ...shop.box.machine(), WAYSIGN_DATABASE_URL: "" };
    const { url } = await startPage(shop, { env: embedded });
    const { go, sees, click } = await openPage(url, { refusals: [503] });
    await go("/settings");
    await sees(/Daemon\s+Not running/);
    await go("/failures");
    await sees(/The knowledge base is away[\s\S]*daemon/);
    await shop.json(["sync"], { env: { ...embedded, SANDBOX_RUNTIME: "" } });
    await click("Try again");
    await sees("No failure is here");
  });

  test("broken settings, a server that has ended and a missing key each get their own message", async () => {
    const shop = await newShop();
    const { url, child } = await startPage(shop);
    const { page, main, turnTo, sees, misses } = await openPage(url, {
      refusals: [500, "ERR_CONNECTION_REFUSED"],
    });
    await sees(/No agent is here yet[\s\S]*There are no tasks/);
    for (const [path, loaded] of [
      ["/failures", "No failure is here"],
      ["/", "There are no tasks"],
    ]) {
      writeFiles(shop.cwd, { ".waysign.yaml": "colour: blue\n" });
      await sees("Not connected", page.getByRole("banner"));
      await turnTo(path);
      await sees(/\.waysign\.yaml:1: unknown key/);
      await page.waitForFunction(() => !document.querySelector("[aria-busy]"));
      expect(await main.getByRole("alert").count()).toBe(1);
      writeFiles(shop.cwd, { ".waysign.yaml": "" });
      await sees(loaded);
      await misses("unknown key");
    }

    const stranger = await openPage(new URL("/?key=guess", url).href, { refusals: [401] });
    await stranger.sees(/Locked[\s\S]*Open the whole address/);
    expect(page.url()).not.toContain("key");

    child.kill("SIGTERM");
    await sees("The page has lost its server");
  });
});

// Helpers that open the built page in real Chromium, on a repository that the test fills with data.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import axe from "axe-core";
import { beforeAll, describe, expect, onTestFinished } from "vitest";
import { SILENT } from "../../../src/core/operations/context.ts";
import { parseInput } from "../../../src/core/operations/operation.ts";
import { Workspace } from "../../../src/core/workspace/workspace.ts";
import { LocalContext } from "../../../src/surfaces/local-context.ts";
import { newTeam } from "../../knowledge/team/support.ts";
import { hasBrowser, launchBrowser } from "../../support/browser.ts";
import { hasServer } from "../../support/engines.ts";
import { SOON } from "../../support/sandbox.ts";

export const PHONE = { width: 360, height: 740 };
export const DESKTOP = { width: 1440, height: 900 };

let browser;

/** Groups tests that share one browser. They are skipped without Chromium or a PostgreSQL server. */
export function inBrowser(name, tests) {
  describe.skipIf(!hasBrowser || !hasServer)(name, () => {
    beforeAll(async () => {
      const home = mkdtempSync(join(tmpdir(), "waysign-"));
      browser = await launchBrowser(home);
      return () => browser.close().finally(() => rmSync(home, { recursive: true, force: true }));
    });
    tests();
  });
}

/**
 * Creates a clone with its own knowledge base. `act` runs an operation in this process, to fill it quickly.
 */
export async function newShop(url = undefined) {
  const team = await newTeam(url);
  const member = team.member("west");
  const env = { ...team.box.env, ...member.env };
  async function act(as, operation, input = {}, cwd = member.cwd) {
    const context = new LocalContext(await Workspace.open({ cwd, env, as }), SILENT);
    try {
      return await operation.run(context, parseInput(operation, input));
    } finally {
      await context.close();
    }
  }
  const workspace = (cwd = member.cwd) => team.box.workspace(cwd, { env: member.env });
  return { ...team, ...member, act, workspace };
}

export async function startPage(shop, options = {}) {
  const started = shop.start(["ui", "--no-open", "--json"], options);
  await expect.poll(() => started.output.stdout, SOON).toContain("\n");
  const { url, error } = JSON.parse(started.output.stdout);
  expect(error).toBeUndefined();
  return { ...started, url };
}

/**
 * The test fails on any error in the console, and on a request to anywhere else. The browser itself logs
 * each answer that is no success, so a test names the `refusals` that it provokes.
 */
export async function openPage(url, { refusals = [], ...options } = {}) {
  const context = await browser.newContext({ viewport: DESKTOP, ...options });
  context.setDefaultTimeout(SOON.timeout);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    const isProvoked = refusals.some((refusal) => message.text().includes(String(refusal)));
    if (["error", "warning"].includes(message.type()) && !isProvoked) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`fetched ${request.url()}`);
  });
  onTestFinished(async () => {
    const seen = [...faults];
    await context.close();
    expect(seen).toEqual([]);
  });
  await page.goto(url);

  const main = page.getByRole("main");
  return {
    page,
    main,
    go: (path) => page.goto(new URL(path, url).href),
    /**
     * Navigates as Back does, without a page load. A load is slow, mainly because axe must be injected again.
     */
    turnTo: (path) =>
      page.evaluate(`history.pushState(null, "", "${path}"); dispatchEvent(new PopStateEvent("popstate"))`),
    /** A double click whose second half waits until `first` has seen the effect of the first. */
    async clickTwice(button, first) {
      await button.click();
      await first();
      await button.hover();
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
    },
    hasFocus: (locator) =>
      expect.poll(() => locator.evaluate((node) => node === document.activeElement), SOON).toBe(true),
    click: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
    follow: (name, within = page) => within.getByRole("link", { name }).first().click(),
    region: (name) => page.getByRole("region", { name, exact: true }),
    sees: (text, within = main) => expect.poll(() => within.innerText(), SOON).toMatch(text),
    misses: (text, within = main) => expect.poll(() => within.innerText(), SOON).not.toMatch(text),
  };
}

export const visit = async (shop, options = {}) => openPage((await startPage(shop)).url, options);

/**
 * Waits for the view to load, then checks that axe finds nothing serious and nothing overflows the window.
 */
export async function expectUsable(page) {
  await page.waitForFunction(() => !document.querySelector("[aria-busy]"));
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
  const overflow = await page.evaluate("document.documentElement.scrollWidth - innerWidth");
  expect({ at: page.url(), serious, overflow }).toEqual({ at: page.url(), serious: [], overflow: 0 });
}

// The page as a person gets it: in real Chromium, from the address until the view is painted.
import { launchBrowser } from "../../support/browser.ts";
import type { Machine } from "./machine.ts";
import { startServer } from "./servers.ts";

const isLoaded = () => document.querySelector("main h1") && !document.querySelector("[aria-busy]");

async function alertOncePainted() {
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return document.querySelector("[role=alert]")?.textContent;
}

export async function openBrowser(machine: Machine, cwd: string) {
  const { url, stop } = await startServer(machine, cwd, ["ui", "--no-open"]);
  const browser = await launchBrowser(machine.folder("browser"));
  const page = await browser.newPage();
  await page.goto(url);
  return {
    async load(path: string): Promise<void> {
      await page.goto(new URL(path, url).href);
      await page.waitForFunction(isLoaded);
      const alert = await page.evaluate(alertOncePainted);
      if (alert) throw new Error(`${path}: ${alert}`);
    },
    close: () => browser.close().then(stop),
  };
}

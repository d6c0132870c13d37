import { once } from "node:events";
import type { Command } from "commander";
import * as z from "zod/mini";
import { fieldsOf } from "../../core/operations/describe.ts";
import { parseInput } from "../../core/operations/operation.ts";
import { stopSignal } from "../../core/system/stop-signals.ts";
import type { Caller } from "../../core/workspace/workspace.ts";
import { portField } from "../service/options.ts";
import { type Invocation, print, printJson } from "./command.ts";
import { declareOption, optionValues } from "./schema-arguments.ts";

const input = z.object({ port: portField(0) });
const fields = fieldsOf(input);

export function declarePageOptions(command: Command): void {
  for (const field of fields) declareOption(command, field, false);
  command.option("--no-open", "Only print the page's address, and open no browser");
}

export function pageOptions(name: string, { options }: Invocation): { port?: number; opens: boolean } {
  return { ...parseInput({ name, input }, optionValues(fields, options)), opens: options.open !== false };
}

/** Serves the page on `caller`'s data until the process is told to end. */
export async function showPage(
  { json, reporter }: Invocation,
  caller: Caller,
  { port, opens }: ReturnType<typeof pageOptions>,
): Promise<void> {
  const page = await (await import("../ui/server/server.ts")).startPage(caller, port);
  const signalled = stopSignal();
  reporter.clear();
  await (json
    ? printJson({ url: page.url })
    : print(`The page is at this address, until Ctrl-C:\n${page.url}`));
  if (opens)
    openBrowser(page.urlForOneUse()).catch(() =>
      reporter.warn("No browser could be opened. Open the address by hand."),
    );
  await signalled;
  await page.stop();
}

async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  const opener = await open(url);
  const [code] = opener.exitCode === null ? await once(opener, "exit") : [opener.exitCode];
  if (code !== 0) throw new Error(`the opener ended with ${code}`);
}

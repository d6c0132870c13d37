// `waysign-hook serve HOST`: the resident that a host's plugin keeps as its child. It reads a payload from each
// line, and answers each with one line. It ends with its input, and so with its host.

import { createInterface } from "node:readline";
import { parseObject } from "../../../../hooks/shared/payload.ts";
import type { Env } from "../../../core/files/paths.ts";
import { expectLongWait } from "../../../core/startup/tuning.ts";
import type { HookOrigin } from "../session/session-agent.ts";
import { Resident } from "./resident.ts";

export async function servePlugin(origin: HookOrigin, env: Env): Promise<void> {
  expectLongWait();
  const resident = new Resident(env);
  const reply = (json: string): Promise<boolean> =>
    new Promise((resolve) => process.stdout.write(`${json}\n`, (error) => resolve(!error)));
  process.stdout.on("error", () => {});
  for await (const line of createInterface({ input: process.stdin })) {
    // The plugin then runs the program for this event, and starts a new resident for the next.
    if (resident.isOutdated) return;
    await resident.answer(origin, parseObject(line), reply);
  }
}

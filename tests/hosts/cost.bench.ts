// What the hooks add to a tool call in a real host: its time from the model's reply to the next request, against the
// same host without waysign. `npm run test:hosts -- --bench` runs this.
import { spawnSync } from "node:child_process";
import { test } from "vitest";
import { elapsedMs } from "../bench/support/clocks.ts";
import { median, ms, ratio, report } from "../bench/support/measure.ts";
import { claude } from "./drivers/claude.ts";
import { codex } from "./drivers/codex.ts";
import { opencode } from "./drivers/opencode.ts";
import { Machine } from "./machine.ts";

const CALLS = { warmUp: 5, timed: 60 };

async function sessionOf(driver, hooks) {
  const machine = new Machine();
  await machine.configure(driver);
  if (hooks === "program") await machine.waysign("config", "set", "hooks.resident", "false");
  if (hooks !== "none") await machine.waysign("init", "--host", driver.name);
  return machine.start(driver, machine.worktree("payments"));
}

test.each([
  { driver: claude, kinds: ["resident", "program"] },
  { driver: codex, kinds: ["program"] },
  { driver: opencode, kinds: ["resident", "program"] },
])("$driver.name", async ({ driver, kinds }) => {
  const work = { node: () => elapsedMs(() => spawnSync(process.execPath, ["-e", "0"], { env: {} })) };
  for (const hooks of ["none", ...kinds]) {
    const session = await sessionOf(driver, hooks);
    work[hooks] = (call) => session.shell(`echo ${call}`).then(() => session.turnaroundMs);
  }
  const times = Object.fromEntries(Object.keys(work).map((name) => [name, []]));
  for (let call = 0; call < CALLS.warmUp + CALLS.timed; call++)
    for (const [name, run] of Object.entries(work)) times[name].push(await run(call));
  const msOf = (name) => median(times[name].slice(CALLS.warmUp));
  report(`${driver.name} without waysign`, ms(msOf("none")), `node -e 0 ${ms(msOf("node"))}`);
  for (const kind of kinds) {
    const addedMs = msOf(kind) - msOf("none");
    report(`  hooks by the ${kind} add`, ms(addedMs), ratio(addedMs / msOf("node")));
  }
});

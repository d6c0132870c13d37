// Installs the hosts, then runs their tests cut off from the network. With --bench it times their hooks
// instead. Other arguments go to vitest.
// WAYSIGN_TEST_HOSTS names a folder in which the hosts are kept between runs.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { installHosts } from "./setup/install.mjs";
import { isolation } from "./setup/isolate.mjs";

const VITEST = ["node_modules/vitest/vitest.mjs", "run", "--config", "tests/vitest.config.ts"];
/** The hosts' sandboxes leave /tmp writable, which a real repository's `.git` is not. */
const SCRATCH = "/var/tmp";
const NOT_ISOLATED = `\`unshare\` or \`ip\` does not work here. The hosts still get a scratch home and a made-up key,
but they can reach the network and read machine-wide settings.`;

const NO_TMUX = "These tests drive hosts in a terminal, and need tmux. Install it, and run them again.";

function runTests(folder) {
  const prefix = isolation();
  if (!prefix) console.error(NOT_ISOLATED);
  const words = process.argv.slice(2);
  const selection = words[0] === "--bench" ? ["host-costs", ...words.slice(1)] : ["hosts", ...words];
  const vitest = [process.execPath, ...VITEST, "--project", ...selection];
  const [program, ...args] = [...(prefix ?? []), ...vitest];
  const env = { ...process.env, WAYSIGN_TEST_HOSTS: folder, TMPDIR: SCRATCH };
  return spawnSync(program, args, { env, stdio: "inherit" }).status ?? 1;
}

if (spawnSync("tmux", ["-V"]).status !== 0) throw new Error(NO_TMUX);
const kept = process.env.WAYSIGN_TEST_HOSTS;
const folder = kept ? resolve(kept) : mkdtempSync(join(tmpdir(), "waysign-hosts-"));
// Ctrl-C ends the child. This process outlives it, to remove the hosts.
process.on("SIGINT", () => {});
try {
  installHosts(folder);
  process.exitCode = runTests(folder);
} finally {
  if (!kept) rmSync(folder, { recursive: true, force: true });
}

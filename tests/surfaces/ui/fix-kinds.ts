// Made-up failures with a fix of each kind. They are written as the events that learning would emit.
import { agentByName } from "../../../coord/agents/agent.ts";
import { occurrenceOf } from "../../../src/fixes/capture/occurrence.ts";
import { recordPreexisting } from "../../../src/fixes/learning/preexisting.ts";
import { fix } from "../../../src/fixes/operations/fix-and-feedback.ts";
import { emit, sourceOf } from "../../../src/fixes/recording/emit.ts";
import { observedFix } from "../../../src/fixes/recording/observed-fix.ts";
import { recordFailure } from "../../../src/fixes/recording/record-failure.ts";
import { post } from "../../../src/work/posts/operations.ts";

const WRONG_RATE = "src/rate.ts(1,7): error TS2304: Cannot find name 'rateOfVat'.";

const OUTPUTS = {
  command: "sh: 1: python: not found",
  setup: "Error: Cannot find module './generated/client'",
  patch: WRONG_RATE,
  sibling: `${WRONG_RATE}\nsrc/ledger.ts(9,2): error TS2339: Property 'year' does not exist on type 'Ledger'.`,
  commit: "Error: a coupon has left the cart twice",
  flagged: "Error: EACCES: permission denied, mkdir '/usr/lib/shop'",
  risky: "Error: the cache of the bundler is corrupt",
  preexisting: "FAILED tests/test_total.py::test_rounds - AssertionError: assert 3 == 4",
};

const CHANGES = {
  command: {
    kind: "command",
    commands: ["python3"],
    difference: { program: "python", removed: ["python"], added: ["python3"], before: "python" },
  },
  setup: { kind: "setup", commands: ["node generate.js"] },
  patch: {
    kind: "patch",
    files: ["rate.txt"],
    diff: "--- a/rate.txt\n+++ b/rate.txt\n@@ -1 +1 @@\n-16\n+19\n",
    otherFiles: ["notes.md"],
  },
  commit: { kind: "commit", arrival: { commit: "67f9c04".padEnd(40, "a"), branch: "main" } },
  flagged: { kind: "setup", commands: ["sudo npm install"], doubt: "unsafe" },
};

/** Gives the failures' fingerprints, by the names in `OUTPUTS`. */
export async function fillKinds(shop) {
  await shop.act("west", post, { text: "Starting" });
  const workspace = await shop.workspace();
  const { board, config } = workspace;
  const agent = agentByName(board, "west");
  const fingerprints = {};
  for (const [name, output] of Object.entries(OUTPUTS)) {
    const occurrence = occurrenceOf(workspace, { output, command: "make check" });
    fingerprints[name] = occurrence.failure.fingerprint;
    recordFailure(board, agent, { occurrence });
    if (name === "preexisting") recordPreexisting({ board, agent }, occurrence.failure);
    if (!CHANGES[name]) continue;
    const change = { files: [], commands: [], marks: [], deadEnds: [], tookMs: 60_000, ...CHANGES[name] };
    const seen = { occurrence, change, source: sourceOf(agent, Date.now()), authorId: agent.id };
    const payload = observedFix(
      { ...seen, projectId: "shop", isNeededByOthers: true },
      config.settings,
      Date.now(),
    );
    emit(board, { kind: "fix", payload });
  }
  await shop.act("west", fix, { fingerprint: fingerprints.risky, text: "Run `rm -rf .cache`" });
  return fingerprints;
}

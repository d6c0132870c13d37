// Made-up work and knowledge for the page to show. `mark` is added to every text that a user or an agent
// writes, so that a test can check how the page treats markup.

import { agentByName } from "../../../coord/agents/agent.ts";
import { recordHeartbeat } from "../../../coord/agents/heartbeat.ts";
import { DAY, HOUR } from "../../../src/core/time/duration.ts";
import { occurrenceOf } from "../../../src/fixes/capture/occurrence.ts";
import { fix } from "../../../src/fixes/operations/fix-and-feedback.ts";
import { recordFailure } from "../../../src/fixes/recording/record-failure.ts";
import { libraryAdd } from "../../../src/guides/library/operations/add.ts";
import { libraryCapture, libraryStage } from "../../../src/guides/library/operations/conversations.ts";
import { libraryAbsorb } from "../../../src/guides/library/operations/topics.ts";
import { pitfallHit } from "../../../src/guides/pitfalls/operations/change.ts";
import { pitfallDraft } from "../../../src/guides/pitfalls/operations/draft.ts";
import { configSet } from "../../../src/install/config/operations.ts";
import { post } from "../../../src/work/posts/operations.ts";
import { conflicts } from "../../../src/work/radar/operations.ts";
import { claim } from "../../../src/work/tasks/operations/claim.ts";
import { done, taskUpdate } from "../../../src/work/tasks/operations/status-changes.ts";
import { taskAdd } from "../../../src/work/tasks/operations/write.ts";
import { NOTES } from "../../guides/library/support.ts";
import { investigate, LOGGED, PLAYBOOK, PROBED } from "../../guides/playbooks/support.ts";
import { FakeHost } from "../../support/host.ts";
import { missingModule } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";

const AREAS = [
  "billing",
  "checkout",
  "search",
  "shipping",
  "accounts",
  "catalogue",
  "mailer",
  "reports-for-the-finance-team",
];
const HOSTS = ["claude", "codex", "gemini"];

export async function makeStale(shop, name) {
  const sql =
    "UPDATE agents SET seen_at = seen_at - :ms, seen_awake_ms = seen_awake_ms - :ms WHERE name = :name";
  (await shop.workspace()).board.run(sql, { name, ms: HOUR });
}

/** Twenty agents in eight worktrees. One waits, one is stale, and two worktrees conflict. */
export async function fillBoard(shop, mark = "") {
  const { act, box, cwd } = shop;
  const worktrees = AREAS.map((area) => box.worktree(cwd, area));
  const add = async (title, more = {}) =>
    (await act("lead", taskAdd, { title: `${title}${mark}`, ...more })).task.id;
  const held = [];
  for (const index of times(19, Number)) {
    const [area, worktree] = [AREAS[index % AREAS.length], worktrees[index % AREAS.length]];
    const name = `${HOSTS[Math.floor(index / AREAS.length)]}-${area}`;
    const task = await add(`Move ${area} to the new schema, part ${index + 1}`, {
      description: `See **the plan**.${mark}`,
    });
    await act(name, claim, { task, files: [`src/${area}/part-${index}/**`] }, worktree);
    await act(
      name,
      post,
      { text: `${index + 3} of 24 queries are moved, and the tests pass${mark}` },
      worktree,
    );
    held.push({ name, task, worktree });
  }
  await add("Drop the old tables", { after: [held[0].task], priority: "high" });
  await act("lead", taskUpdate, {
    task: await add("Rotate the keys"),
    status: "blocked",
    reason: `No access to the vault${mark}`,
  });
  await act(held[9].name, done, { task: held[9].task, summary: `Moved${mark}` }, held[9].worktree);

  writeFiles(worktrees[0], { "cart.js": "one\n" });
  writeFiles(worktrees[1], { "cart.js": "two\n" });
  await act("lead", conflicts);
  const { board } = await shop.workspace();
  const waiting = agentByName(board, held[3].name);
  recordHeartbeat(board, waiting, {
    worktree: waiting.worktree,
    branch: waiting.branch,
    activity: "waiting",
  });
  await makeStale(shop, held[2].name);
  return held;
}

/** Two failures, each hit daily for ten days. On the last five days a fix was known for the first. */
export async function fillFailures(shop, mark = "") {
  await shop.act("west", post, { text: "Starting" });
  const workspace = await shop.workspace();
  const agent = agentByName(workspace.board, "west");
  const outputs = [missingModule(`dayjs${mark}`), "Error: listen EADDRINUSE: address already in use :::3000"];
  const fingerprints = outputs.map((output, index) => {
    const occurrence = occurrenceOf(workspace, { output, command: "node app.js" });
    for (const day of times(10, Number)) {
      const lookup = { wasHit: index === 0 && day < 5, ms: 4 + day + index * 9 };
      recordFailure(workspace.board, agent, {
        occurrence,
        lookup,
        observedAtMs: Date.now() - day * DAY,
      });
    }
    return occurrence.failure.fingerprint;
  });
  const recorded = await shop.act("west", fix, {
    fingerprint: fingerprints[0],
    text: `Run npm ci in each new worktree${mark}`,
  });
  return { fingerprints, fix: recorded.fix };
}

/** An observed fix with a diff and a dead end, from real runs. */
export async function fillObserved(shop, mark = "") {
  shop.box.commit(shop.cwd, {
    "rate.txt": "16\n",
    "check.sh": 'grep -q ^19 rate.txt || { echo "error: the rate of VAT is wrong" >&2; exit 1; }\n',
  });
  const check = (as = "west") => shop.cli(["run", "--", "sh", "check.sh"], { as });
  await check();
  writeFiles(shop.cwd, { "rate.txt": "17\n" });
  await check();
  writeFiles(shop.cwd, { "rate.txt": `19${mark}\n` });
  await check();
  // Only a fix that a second agent has needed waits for a review.
  writeFiles(shop.cwd, { "rate.txt": "16\n" });
  return /known failure (\w+)/.exec((await check("east")).stderr)[1];
}

export async function fillGuides(shop, mark = "") {
  const { act, cwd } = shop;
  const lesson = {
    solution: `Truncate \`coupons\` first.${mark}`,
    prevention: "Seed only an empty database.",
  };
  const { pitfall } = await act("west", pitfallDraft, { text: `Seeding hangs on coupons${mark}`, ...lesson });
  for (const context of ["at night", "after a rebase", "in CI"])
    await act("west", pitfallHit, { id: pitfall.id, context });

  const notes = shop.box.folder("notes");
  writeFiles(notes, { ...NOTES, "rolling.md": `${NOTES["rolling.md"]}\n${mark}\n` });
  await act("west", libraryAdd, { sources: [notes] });
  await act("west", libraryAbsorb, { yes: true });
  await act("west", configSet, { key: "library.conversations", value: "true" });
  await act("west", libraryCapture, {
    session: "chat",
    user: "Why do we store times in UTC?",
    agent: `Because summer time repeats an hour.${mark}`,
  });
  await act("west", libraryStage);

  const title = "The GPU has left the bus";
  writeFiles(cwd, { "docs/playbooks/gpu.yaml": PLAYBOOK.replace(title, JSON.stringify(title + mark)) });
  const task = await investigate(shop, LOGGED, PROBED);
  await act("west", done, { task, summary: `Replaced the riser${mark}` });
  return { pitfall: pitfall.id, task };
}

/** Three sessions run a script the wrong way and then the right one, which gives the brief a line. */
export async function fillBrief(shop) {
  shop.box.commit(shop.cwd, {
    "build.sh": '[ "$1" = --compress ] || { echo "unknown option: $1"; exit 2; }\n',
  });
  for (const session of ["one", "two", "three"]) {
    const worktree = shop.box.worktree(shop.cwd, `build-${session}`);
    const host = await FakeHost.started(shop.box, worktree);
    await host.bash("sh build.sh --minify");
    await host.bash("sh build.sh --compress");
    await host.fire("SessionEnd");
  }
}

/** A session that ends its turn with this question. */
export async function ask(shop, question, worktree = shop.cwd) {
  for (const event of ["prompt", "stop"])
    await shop.box.hook(
      worktree,
      { event, session: worktree, text: question },
      { host: "generic", env: shop.env },
    );
}

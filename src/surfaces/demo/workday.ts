// What `waysign demo --ui` adds to the story, so that every view has something to show. The shop and its past
// are made up, and all of it is entered by real commands.
import { EXIT } from "../../core/errors.ts";
import { HOOK_PATH, SAMPLE_NOTES_PATH } from "../../core/package.ts";
import { DAY, HOUR, isoTime } from "../../core/time/duration.ts";
import { type Demo, findInOutput } from "./run-demo.ts";
import type { DemoCall, DemoSandbox } from "./sandbox.ts";

const CREW = [
  {
    who: "billing",
    task: "Round VAT per invoice line",
    post: "Rounding is in. Two fixtures still expect the old totals",
    reserves: "src/billing/**",
  },
  {
    who: "checkout",
    task: "Let guests pay without an account",
    post: "Guest sessions work, now the confirmation mail",
    reserves: "src/checkout/**",
  },
  { who: "east", task: "Show refunds in the order history", post: "The list renders, paging next" },
  {
    who: "search",
    task: "Rank products by stock and sales",
    post: "p95 is down from 310 ms to 84 ms",
    reserves: "src/search/rank.js",
  },
  {
    who: "shipping",
    task: "Add pickup points",
    post: "Wrote the migration, and am importing the carrier's list",
    reserves: "migrations/**",
  },
  { who: "west", task: "Retry failed webhooks with backoff", post: "Retries are idempotent now" },
];
const NEW_WORKTREES = ["billing", "checkout", "search", "shipping"];

const PAST_FAILURES = [
  {
    command: "npm run dev",
    output: "Error: listen EADDRINUSE: address already in use :::3000",
    times: 23,
    fix: "Give each worktree its own PORT in .env",
  },
  {
    command: "npm run seed",
    output: 'error: duplicate key value violates unique constraint "coupons_code_key"',
    times: 11,
  },
  {
    command: "npx tsc",
    output: "src/cart/total.ts(41,7): error TS2322: Type 'string' is not assignable to type 'number'.",
    times: 6,
  },
];
const PAST_DAYS = 28;

const EVIDENCE = [
  { finding: "7 of 8 GPUs are listed", probe: "count-gpus", source: "nvidia-smi" },
  { finding: "The driver lost it as the job died", probe: "kernel-log", source: "dmesg" },
];

const VAT = {
  "billing/vat.js": "module.exports = (net) => net * 0.19;\n",
  "billing/vat.test.js":
    'Error.stackTraceLimit = 1;\nconst vat = require("./vat.js")(9.99);\nif (vat !== 1.9) throw new RangeError("VAT is not rounded to cents");\n',
};

const flags = (values: Record<string, string>): string[] =>
  Object.entries(values).flatMap(([name, value]) => [`--${name}`, value]);

const waysign = (sandbox: DemoSandbox, who: string, ...words: string[]): Promise<DemoCall> =>
  sandbox.run(who, ["waysign", ...words]);

/** In the main worktree, where the page is opened. */
const inShop = (sandbox: DemoSandbox, ...words: string[]): Promise<DemoCall> =>
  waysign(sandbox, "shop", ...words, "--as", "lead");

export async function addWorkday({ sandbox, output }: Demo): Promise<void> {
  const steps = [recordThePast, writeItDown, investigate, startWork, learnAFix, askThePerson];
  for (const name of NEW_WORKTREES)
    await sandbox.run("shop", ["git", "worktree", "add", "-b", `feat/${name}`, `../${name}`]);
  for (const [index, step] of steps.entries()) {
    output.progress(`Adding a day's work for the page: step ${index + 1} of ${steps.length}`);
    await step(sandbox);
  }
}

async function recordThePast(sandbox: DemoSandbox): Promise<void> {
  for (const { times, fix, ...event } of PAST_FAILURES) {
    // Most of them lately, as with a failure that is getting worse.
    const ageMsOf = (index: number): number => HOUR + (index / times) ** 2 * PAST_DAYS * DAY;
    const events = Array.from({ length: times }, (_, index) => ({
      ...event,
      observed_at: isoTime(Date.now() - ageMsOf(index)),
    }));
    const recorded = await sandbox.run(
      "west",
      ["waysign", "record", "--event", "-", "--json"],
      [EXIT.ok],
      JSON.stringify(events),
    );
    if (fix) await waysign(sandbox, "west", "fix", findInOutput(recorded, /[0-9a-f]{12}/), fix);
  }
}

async function writeItDown(sandbox: DemoSandbox): Promise<void> {
  const sections = flags({
    solution: "Truncate `coupons`, then seed again.",
    prevention: "Seed only an empty database.",
  });
  const symptom = "Seeding fails on coupons_code_key";
  const drafted = await inShop(sandbox, "pitfall", "draft", symptom, ...sections, "--json");
  const { pitfall } = JSON.parse(drafted.output) as { pitfall: { id: string } };
  for (const where of ["a fresh worktree", "the nightly job", "a rebase"])
    await inShop(sandbox, "pitfall", "hit", pitfall.id, where);
  await inShop(sandbox, "library", "add", SAMPLE_NOTES_PATH);
  await inShop(sandbox, "library", "absorb", "--yes");
  for (const pack of ["starter", "gpu"]) await inShop(sandbox, "playbook", "add", pack);
}

async function investigate(sandbox: DemoSandbox): Promise<void> {
  const known = flags({ symptom: "NVRM: Xid 79", set: "node=gpu-7" });
  const task = findInOutput(
    await inShop(sandbox, "investigate", "The ranking job lost a GPU", ...known),
    /T-\d+/,
  );
  for (const { finding, ...origin } of EVIDENCE)
    await inShop(sandbox, "evidence", task, finding, ...flags({ supports: "xid-79", ...origin }));
  await inShop(sandbox, "done", task, "Reseated the riser of gpu-7");
}

async function startWork(sandbox: DemoSandbox): Promise<void> {
  const add = async (...words: string[]): Promise<string> =>
    findInOutput(await waysign(sandbox, "east", "task", "add", ...words), /T-\d+/);
  const started = [];
  for (const { who, task: title, post, reserves } of CREW) {
    const task = await add(title);
    started.push(task);
    await waysign(sandbox, who, "claim", task, ...(reserves ? ["--files", reserves] : []));
    await waysign(sandbox, who, "post", post);
  }
  await inShop(sandbox, "claim", await add("Review the refunds branch"));
  await inShop(sandbox, "post", "Two remarks sent to east, the rest reads well");
  await add("Export invoices as PDF", ...started.slice(0, 1).flatMap((task) => ["--after", task]));
  await add("Fix the coupon race at checkout", "--priority", "high");
  await add("Translate the mails", "--priority", "low");
  const blocked = await add("Move to the new payment API");
  await waysign(sandbox, "east", "task", "update", blocked, "blocked", "The sandbox keys are missing");

  sandbox.write({
    "checkout/cart.js": "exports.owner = null;\n",
    "shipping/cart.js": "exports.pickupPoint = null;\n",
  });
  await waysign(sandbox, "east", "conflicts");
}

async function learnAFix(sandbox: DemoSandbox): Promise<void> {
  const test = ["waysign", "run", "--", "node", "vat.test.js"];
  sandbox.write(VAT);
  await sandbox.run("billing", ["git", "add", "."]);
  await sandbox.run("billing", ["git", "commit", "--message", "Add VAT"]);
  await sandbox.run("billing", test, [1]);
  sandbox.write({ "billing/vat.js": "module.exports = (net) => Math.round(net * 19) / 100;\n" });
  await sandbox.run("billing", test);
  await sandbox.run("shipping", ["waysign", "run", "--", "node", "test.js"], [1]);
}

/** A session that ends its turn with a question, as any host can report it. */
async function askThePerson(sandbox: DemoSandbox): Promise<void> {
  const text = "Should a partial refund give the coupon back, or keep it spent?";
  await sandbox.run("shop", ["git", "worktree", "add", "-b", "feat/coupons", "../coupons"]);
  const { cwd } = sandbox.callerIn("coupons");
  for (const event of [{ event: "prompt" }, { event: "stop", text }]) {
    const input = JSON.stringify({ ...event, session: "coupons", cwd });
    await sandbox.run("coupons", ["node", HOOK_PATH, "generic"], [EXIT.ok], input);
  }
}

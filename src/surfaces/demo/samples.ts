// `waysign demo --samples`: five real failures, each through every stage and then through recall.
import { EXIT } from "../../core/errors.ts";
import { type Demo, findInOutput } from "./run-demo.ts";

interface Sample {
  title: string;
  command: string[];
  expected: number;
}

const deploy = `const token = "ghp_" + require("node:crypto").randomBytes(18).toString("hex");
console.error(new Date().toISOString(), "ERROR upload refused for token", token + ": HTTP 401");
process.exit(1);
`;
const needs = (name: string): string => `Error.stackTraceLimit = 1;\nrequire("${name}");\n`;
const ledger = `Error.stackTraceLimit = 1;\nthrow new RangeError("ledger period 13 is out of range");\n`;

const FILES = {
  "shop/app.js": needs("dayjs"),
  "shop/report.js": needs("left-pad"),
  "shop/deploy.js": deploy,
  "shop/ledger.js": ledger,
  "billing/ledger.js": ledger,
};

const KNOWN_FIXES = [
  { where: "shop", command: ["node", "app.js"], fix: "Run npm ci in each new worktree" },
  { where: "shop", command: ["node", "deploy.js"], fix: "Renew the deploy token: it lasts one day" },
  { where: "billing", command: ["node", "ledger.js"], fix: "The billing year has 12 periods: use closeYear" },
];

const SAMPLES: Sample[] = [
  {
    title: "The same failure in another worktree, at another line",
    command: ["node", "app.js"],
    expected: EXIT.ok,
  },
  {
    title: "Another time and another secret, and still the same failure",
    command: ["node", "deploy.js"],
    expected: EXIT.ok,
  },
  {
    title: "A lookalike, which is only offered as approximate",
    command: ["node", "report.js"],
    expected: EXIT.notFound,
  },
  { title: "A failure that nobody has seen", command: ["git", "switch", "refunds"], expected: EXIT.notFound },
  {
    title: "One whose only match is another project's, and is refused",
    command: ["node", "ledger.js"],
    expected: EXIT.notFound,
  },
];

const ANY_FAILURE = Array.from({ length: 255 }, (_, index) => index + 1);

export async function samplesDemo({ sandbox, output, show }: Demo): Promise<object> {
  sandbox.write(FILES);
  for (const project of ["shop", "billing"]) await sandbox.makeRepository(project);
  await sandbox.run("shop", ["git", "worktree", "add", "-b", "west", "../west"]);
  sandbox.write({ "west/app.js": `// Moved down by an edit.\n\n${FILES["shop/app.js"]}` });

  output.chapter("Three fixes are recorded, in two projects");
  for (const { where, command, fix } of KNOWN_FIXES) {
    const failed = await sandbox.run(where, ["waysign", "run", "--", ...command], ANY_FAILURE);
    await show(where, ["waysign", "fix", findInOutput(failed, /(?<=waysign fix )[0-9a-f]+/), fix]);
  }
  output.progress("Waiting for the embedded PostgreSQL to start for the first time");
  for (const project of ["shop", "billing"]) await sandbox.run(project, ["waysign", "sync"]);

  for (const [index, { title, command, expected }] of SAMPLES.entries()) {
    output.chapter(`${index + 1}. ${title}`);
    const piped = await sandbox.run("west", command, ANY_FAILURE);
    await show("west", ["waysign", "explain"], [EXIT.ok], piped);
    await show("west", ["waysign", "recall"], [expected], piped);
  }
  output.chapter("In its own project, that last one has its fix");
  await show(
    "billing",
    ["waysign", "recall"],
    [EXIT.ok],
    await sandbox.run("billing", ["node", "ledger.js"], ANY_FAILURE),
  );
  return { samples: SAMPLES.length };
}

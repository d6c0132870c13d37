// The story of `waysign demo`. Each step uses what the one before it printed.
import { EXIT } from "../../core/errors.ts";
import { type Demo, findInOutput } from "./run-demo.ts";

const WORKTREES = ["east", "west"];

/** The tests fail in every fresh worktree, since git ignores the generated file. The build has a flag that agents guess wrong. */
const SHOP = {
  "shop/.gitignore": "generated/\n",
  "shop/generate.js": `const fs = require("node:fs");
fs.mkdirSync("generated", { recursive: true });
fs.writeFileSync("generated/prices.json", JSON.stringify({ tea: 4, coffee: 5 }));
`,
  "shop/build.js": `const unknown = process.argv.slice(2).find((flag) => flag !== "--compress");
if (unknown) console.error(\`error: unknown option '\${unknown}'\`);
else console.log("built");
process.exit(unknown ? 1 : 0);
`,
  "shop/test.js": `try {
  console.log("ok:", Object.keys(require("./generated/prices.json")).length, "prices");
} catch (error) {
  console.error("Error:", error.message);
  process.exit(1);
}
`,
};

export async function mainDemo({ sandbox, output, show }: Demo): Promise<object> {
  sandbox.write(SHOP);
  await sandbox.makeRepository("shop");
  for (const name of WORKTREES)
    await sandbox.run("shop", ["git", "worktree", "add", "-b", name, `../${name}`]);
  // The demo has no host, so it goes through `run`. Under a host, the hooks see every command without that.
  const run = ["waysign", "run", "--"];
  const test = [...run, "node", "test.js"];

  output.chapter("1. Two agents, each in its own worktree, race for one task");
  const task = findInOutput(await show("east", ["waysign", "task", "add", "Add refunds"]), /T-\d+/);
  const claims = await Promise.all(
    WORKTREES.map((who) => show(who, ["waysign", "claim", task], [0, EXIT.held])),
  );
  const winner = claims.find(({ exit_code }) => exit_code === 0)?.who;
  const other = claims.find(({ exit_code }) => exit_code === EXIT.held)?.who;
  if (!winner || !other) throw new Error("the race did not have exactly one winner");

  output.chapter(`2. A command fails for ${winner}, which fixes it and writes nothing down`);
  const fingerprint = findInOutput(await show(winner, test, [1]), /(?<=waysign fix )[0-9a-f]+/);
  await show(winner, [...run, "node", "generate.js"]);
  await show(winner, test);
  await show(winner, ["waysign", "post", "tests pass, refunds next"]);

  output.chapter(`3. It fails for ${other} too, which is handed what worked`);
  const handed = await show(other, test, [1]);
  const fix = findInOutput(handed, /F-[0-9a-f]+/);
  await show(other, [...run, ...findInOutput(handed, /(?<=`).+(?=`)/).split(" ")]);
  await show(other, test);

  output.chapter(`4. ${winner} finds the right way to run a command, and ${other} need not look for it`);
  const build = [...run, "node", "build.js"];
  await show(winner, [...build, "--minify"], [1]);
  await show(winner, [...build, "--compress"]);
  const fixedCommand = findInOutput(await show(other, [...build, "--minify"], [1]), /(?<=Use `)[^`]+/);
  await show(other, [...run, ...fixedCommand.split(" ")]);

  output.chapter("5. An agent in a new worktree is told at its start, before anything fails");
  await sandbox.run("shop", ["git", "worktree", "add", "-b", "north", "../north"]);
  await show("north", ["waysign", "brief"]);

  output.chapter("6. A fresh clone reads it back from PostgreSQL, with the trust it has earned");
  output.progress("Waiting for the embedded PostgreSQL to start for the first time");
  await sandbox.run(other, ["waysign", "sync"]);
  await sandbox.run(".", ["git", "clone", "shop", "clone"]);
  await show("clone", ["waysign", "show", fingerprint]);
  await show("clone", ["waysign", "db", "status"]);

  output.chapter("7. The board, as a person sees it");
  await show("shop", ["waysign", "status"]);
  await show(winner, ["waysign", "done", task, "Refunds work"]);
  return { winner, fingerprint, fix };
}

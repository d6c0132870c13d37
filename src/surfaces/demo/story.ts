// The story of `waysign demo`. Each step uses what the one before it printed.
import { EXIT } from "../../core/errors.ts";
import { found, type Play } from "./run-demo.ts";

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

export async function tellStory({ stage, audience, play }: Play): Promise<object> {
  stage.write(SHOP);
  await stage.makeRepository("shop");
  for (const name of WORKTREES) await stage.run("shop", ["git", "worktree", "add", "-b", name, `../${name}`]);
  // In a host, the hooks see every command without this.
  const run = ["waysign", "run", "--"];
  const test = [...run, "node", "test.js"];

  audience.chapter("1. Two agents, each in its own worktree, race for one task");
  const task = found(await play("east", ["waysign", "task", "add", "Add refunds"]), /T-\d+/);
  const claims = await Promise.all(
    WORKTREES.map((who) => play(who, ["waysign", "claim", task], [0, EXIT.held])),
  );
  const winner = claims.find(({ exit_code }) => exit_code === 0)?.who;
  const other = claims.find(({ exit_code }) => exit_code === EXIT.held)?.who;
  if (!winner || !other) throw new Error("the race did not have exactly one winner");

  audience.chapter(`2. A command fails for ${winner}, which mends it and writes nothing down`);
  const fingerprint = found(await play(winner, test, [1]), /(?<=waysign fix )[0-9a-f]+/);
  await play(winner, [...run, "node", "generate.js"]);
  await play(winner, test);
  await play(winner, ["waysign", "post", "tests pass, refunds next"]);

  audience.chapter(`3. It fails for ${other} too, which is handed what worked`);
  const handed = await play(other, test, [1]);
  const fix = found(handed, /F-[0-9a-f]+/);
  await play(other, [...run, ...found(handed, /(?<=`).+(?=`)/).split(" ")]);
  await play(other, test);

  audience.chapter(`4. ${winner} finds the right way to run a command, and ${other} need not look for it`);
  const build = [...run, "node", "build.js"];
  await play(winner, [...build, "--minify"], [1]);
  await play(winner, [...build, "--compress"]);
  const remedy = found(await play(other, [...build, "--minify"], [1]), /(?<=Use `)[^`]+/);
  await play(other, [...run, ...remedy.split(" ")]);

  audience.chapter("5. An agent in a new worktree is told at its start, before anything fails");
  await stage.run("shop", ["git", "worktree", "add", "-b", "north", "../north"]);
  await play("north", ["waysign", "brief"]);

  audience.chapter("6. A fresh clone reads it back from PostgreSQL, with the trust it has earned");
  audience.progress("Waiting for the embedded PostgreSQL to start for the first time");
  await stage.run(other, ["waysign", "sync"]);
  await stage.run(".", ["git", "clone", "shop", "clone"]);
  await play("clone", ["waysign", "show", fingerprint]);
  await play("clone", ["waysign", "db", "status"]);

  audience.chapter("7. The board, as a person sees it");
  await play("shop", ["waysign", "status"]);
  await play(winner, ["waysign", "done", task, "Refunds work"]);
  return { winner, fingerprint, fix };
}

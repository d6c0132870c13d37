// The story of `waysign demo`. Every line of output is a real command's, and each step uses what the
// one before it printed.
import { EXIT } from "../base/errors.ts";
import type { Env } from "../base/paths.ts";
import { type Call, Stage } from "./stage.ts";

export interface Audience {
  chapter(title: string): void;
  call(call: Call): void;
  progress(message: string): void;
}

export interface DemoResult {
  winner: string;
  fingerprint: string;
  fix: string;
  calls: Call[];
}

const WORKTREES = ["east", "west"];

/** It fails in every fresh worktree, since git ignores the generated file. */
const SHOP = {
  "shop/.gitignore": "generated/\n",
  "shop/generate.js": `const fs = require("node:fs");
fs.mkdirSync("generated", { recursive: true });
fs.writeFileSync("generated/prices.json", JSON.stringify({ tea: 4, coffee: 5 }));
`,
  "shop/test.js": `try {
  console.log("ok:", Object.keys(require("./generated/prices.json")).length, "prices");
} catch (error) {
  console.error("Error:", error.message);
  process.exit(1);
}
`,
};

export async function runDemo(
  env: Env,
  audience: Audience,
): Promise<DemoResult | { interruptedBy: NodeJS.Signals }> {
  const cancel = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => cancel.abort(signal);
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  for (const signal of signals) process.on(signal, interrupt);
  const stage = new Stage(env, cancel.signal);
  try {
    await buildRepository(stage);
    return await tell(stage, audience);
  } catch (error) {
    if (!cancel.signal.aborted) throw error;
    return { interruptedBy: cancel.signal.reason as NodeJS.Signals };
  } finally {
    audience.progress("Cleaning up");
    await stage.close();
    for (const signal of signals) process.off(signal, interrupt);
  }
}

async function buildRepository(stage: Stage): Promise<void> {
  stage.write(SHOP);
  await stage.run("shop", ["git", "init"]);
  await stage.run("shop", ["git", "remote", "add", "origin", "https://git.example/demo/shop.git"]);
  await stage.run("shop", ["git", "add", "."]);
  await stage.run("shop", ["git", "commit", "--message", "Open the shop"]);
  for (const name of WORKTREES) await stage.run("shop", ["git", "worktree", "add", "-b", name, `../${name}`]);
}

async function tell(stage: Stage, audience: Audience): Promise<DemoResult> {
  const calls: Call[] = [];
  async function play(who: string, words: string[], expected?: number[]): Promise<Call> {
    const call = await stage.run(who, words, expected);
    calls.push(call);
    audience.call(call);
    return call;
  }
  const test = ["waysign", "run", "--", "node", "test.js"];

  audience.chapter("1. Two agents, each in its own worktree, race for one task");
  const task = found(await play("east", ["waysign", "task", "add", "Add refunds"]), /T-\d+/);
  const claims = await Promise.all(
    WORKTREES.map((who) => play(who, ["waysign", "claim", task], [0, EXIT.held])),
  );
  const winner = claims.find(({ exitCode }) => exitCode === 0)?.who;
  const other = claims.find(({ exitCode }) => exitCode === EXIT.held)?.who;
  if (!winner || !other) throw new Error("the race did not have exactly one winner");

  audience.chapter(`2. A command fails for ${winner}, which finds the fix and records it`);
  const fingerprint = found(await play(winner, test, [1]), /(?<=waysign fix )[0-9a-f]+/);
  await play(winner, ["node", "generate.js"]);
  await play(winner, test);
  await play(winner, ["waysign", "fix", fingerprint, "Run `node generate.js` in each new worktree"]);
  await play(winner, ["waysign", "post", "tests pass, refunds next"]);

  audience.chapter(`3. It fails for ${other} too, which is handed the fix`);
  const handed = await play(other, test, [1]);
  const fix = found(handed, /F-[0-9a-f]+/);
  await play(other, found(handed, /(?<=`).+(?=`)/).split(" "));
  await play(other, test);
  await play(other, ["waysign", "feedback", fix, "--outcome", "success"]);

  audience.chapter("4. A fresh clone, with an empty board, reads it back from PostgreSQL");
  audience.progress("Waiting for the embedded PostgreSQL to start for the first time");
  await stage.run(other, ["waysign", "sync"]);
  await stage.run(".", ["git", "clone", "shop", "clone"]);
  await play("clone", ["waysign", "show", fingerprint]);
  await play("clone", ["waysign", "db", "status"]);

  audience.chapter("5. The board, as a person sees it");
  await play("shop", ["waysign", "status"]);
  await play(winner, ["waysign", "done", task, "Refunds work"]);
  return { winner, fingerprint, fix, calls };
}

function found({ command, output }: Call, pattern: RegExp): string {
  const text = pattern.exec(output)?.[0];
  if (text === undefined) throw new Error(`\`${command}\` did not print what the demo's next step needs`);
  return text;
}

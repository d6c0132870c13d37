import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { TOPIC_SUMMARIES } from "../../../src/surfaces/cli/catalogue.ts";
import { DAILY, JOB_EXAMPLES } from "../../../src/surfaces/cli/topics.ts";
import { firstWords, listedCommands } from "../../../src/surfaces/cli/help/listing.ts";
import { buildProgram } from "../../../src/surfaces/cli/program.ts";
import { boardSandbox } from "../../support/sandbox.ts";

const COMMANDS = await listedCommands();

/** Parses the line as a shell and then waysign would, and runs nothing. */
async function commandCalledBy(example) {
  const line = example.replace(/ [<>] \S+$/, "");
  const words = execFileSync("sh", ["-fc", `printf '%s\\n' ${line}`], { encoding: "utf8" })
    .trimEnd()
    .split("\n");
  const called = [];
  const program = await buildProgram(
    words,
    async ({ name }) => void called.push(name),
    () => {},
  );
  await program.parseAsync(words, { from: "user" });
  return COMMANDS.find(({ name }) => name === called[0]);
}

test("the overview has the daily commands first, and then each job with its commands and an example", async () => {
  const { box, repo } = boardSandbox();
  const parts = (await box.cli(repo, ["--help"])).stdout.split("\n\n").filter((part) => /^.*:\n/.test(part));
  expect(parts.map((part) => part.split("\n")[0])).toEqual(["Every day:", ...Object.keys(JOB_EXAMPLES)]);
  for (const [job, example] of Object.entries(JOB_EXAMPLES)) {
    const part = parts.find((text) => text.startsWith(job));
    const words = firstWords(COMMANDS.filter((command) => command.job === job)).map(({ word }) => word);
    expect(part.match(/(?<=^ {2})[a-z]+/gm)).toEqual(words);
    expect(part).toContain(`$ waysign ${example}`);
  }
});

test("every example is a call of what it stands under", async () => {
  for (const { name, example } of COMMANDS) expect((await commandCalledBy(example)).name).toBe(name);
  for (const [job, example] of Object.entries(JOB_EXAMPLES))
    expect((await commandCalledBy(example)).job).toBe(job);
  for (const [example] of DAILY) expect(example).toContain((await commandCalledBy(example)).name);
});

test("a topic's help has an example of each of its commands", async () => {
  const { box, repo } = boardSandbox();
  const topics = new Set(COMMANDS.flatMap(({ name }) => name.match(/^\w+(?= )/) ?? []));
  const isNoCommand = (topic) => !COMMANDS.some(({ name }) => name === topic);
  expect([...topics].filter(isNoCommand).toSorted()).toEqual(Object.keys(TOPIC_SUMMARIES).toSorted());
  const { stdout, stderr } = await box.cli(repo, ["help", "library"]);
  const examples = COMMANDS.filter(({ name }) => name.startsWith("library ")).map(({ example }) => example);
  expect([stdout.match(/(?<=^ {2}waysign ).*/gm), stderr]).toEqual([examples, ""]);
});

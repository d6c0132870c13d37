import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { PARENT_SUMMARIES } from "../../../src/surfaces/cli/catalogue.ts";
import { firstWords, listedCommands } from "../../../src/surfaces/cli/help/listing.ts";
import { buildProgram } from "../../../src/surfaces/cli/program.ts";
import { DAILY, TOPIC_NAMES, TOPICS } from "../../../src/surfaces/cli/topics.ts";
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

const partsOf = ({ stdout }) => stdout.split("\n\n").filter((part) => /^.*:\n/.test(part));
const wordsIn = (part) => part.match(/(?<=^ {2})[a-z]+/gm);

test("the overview has a dozen daily commands and the topics, and fits a tall screen", async () => {
  const { box, repo } = boardSandbox();
  const help = await box.cli(repo, ["--help"]);
  const [daily, topics] = partsOf(help);
  expect([daily.match(/^ {2}waysign /gm).length, wordsIn(topics)]).toEqual([12, TOPIC_NAMES]);
  expect(help.stdout.split("\n").length).toBeLessThan(36);
  for (const words of [[], ["help"], ["-h"]]) expect((await box.cli(repo, words)).stdout).toBe(help.stdout);
});

test("`help TOPIC` has the topic's commands and an example, and `help --all` has every topic", async () => {
  const { box, repo } = boardSandbox();
  const all = partsOf(await box.cli(repo, ["help", "--all"]));
  expect(all).toHaveLength(TOPIC_NAMES.length);
  for (const [index, topic] of TOPIC_NAMES.entries()) {
    const words = firstWords(COMMANDS.filter((command) => command.topic === topic)).map(({ word }) => word);
    expect(wordsIn(all[index])).toEqual(words);
    expect(all[index]).toContain(`$ waysign ${TOPICS[topic].example}`);
    expect(partsOf(await box.cli(repo, ["help", topic]))).toEqual([all[index]]);
  }
});

test("`help` takes a command in the plural too", async () => {
  const { box, repo } = boardSandbox();
  expect((await box.cli(repo, ["help", "pitfalls"])).stdout).toContain("Usage: waysign pitfall ");
});

test("no topic hides a command's own help", () => {
  expect(firstWords(COMMANDS).filter(({ word }) => TOPIC_NAMES.includes(word))).toEqual([]);
});

test("every example is a call of what it stands under", async () => {
  for (const { name, example } of COMMANDS) expect((await commandCalledBy(example)).name).toBe(name);
  for (const [topic, { example }] of Object.entries(TOPICS))
    expect((await commandCalledBy(example)).topic).toBe(topic);
  for (const [example] of DAILY) expect(example).toContain((await commandCalledBy(example)).name);
});

test("the help of a command such as `library` has an example of each subcommand", async () => {
  const { box, repo } = boardSandbox();
  const parents = new Set(COMMANDS.flatMap(({ name }) => name.match(/^\w+(?= )/) ?? []));
  const isNoCommand = (word) => !COMMANDS.some(({ name }) => name === word);
  expect([...parents].filter(isNoCommand).toSorted()).toEqual(Object.keys(PARENT_SUMMARIES).toSorted());
  const { stdout, stderr } = await box.cli(repo, ["help", "library"]);
  const examples = COMMANDS.filter(({ name }) => name.startsWith("library ")).map(({ example }) => example);
  expect([stdout.match(/(?<=^ {2}waysign ).*/gm), stderr]).toEqual([examples, ""]);
});

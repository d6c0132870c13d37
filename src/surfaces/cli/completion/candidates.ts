// Shell completion: the words that may come next on a command line.
import { type Argument, Command, Option } from "commander";
import { bareWords, HELP_OPTION, withCommonOptions } from "../common-options.ts";
import {
  type DescribedWord,
  declared,
  firstWords,
  type ListedCommand,
  listedCommands,
} from "../help/listing.ts";
import { fieldOf } from "../schema-arguments.ts";
import { TOPIC_NAMES, TOPICS } from "../topics.ts";

/** The fields that take a task's id. */
const TASK_FIELDS = ["task", "after", "not_after"];
const FLAG_WITH_VALUE = /^(--[\w-]+)=(.*)$/s;

const TOPIC_WORDS = TOPIC_NAMES.map((word) => ({ word, summary: TOPICS[word].title }));

type ReadTasks = () => Promise<DescribedWord[]>;

/** The last word is the one being typed, and may be empty. */
export async function candidatesFor(
  words: readonly string[],
  readTasks: ReadTasks,
): Promise<DescribedWord[]> {
  const before = words.slice(0, -1);
  const current = words.at(-1) ?? "";
  const [, flag, value = ""] = FLAG_WITH_VALUE.exec(current) ?? [];
  if (flag) {
    const values = await candidatesFor([...before, flag, value], readTasks);
    return values.map(({ word, summary }) => ({ word: `${flag}=${word}`, summary }));
  }
  const all = before.includes("--") ? [] : await allAfter(before, current.startsWith("-"), readTasks);
  return all.filter(({ word }) => word.startsWith(current));
}

async function allAfter(
  before: readonly string[],
  isFlag: boolean,
  readTasks: ReadTasks,
): Promise<DescribedWord[]> {
  const [first, second] = bareWords(before).filter((word, index) => index > 0 || word !== "help");
  const commands = await listedCommands(first);
  const named = (wanted?: string): ListedCommand | undefined => commands.find(({ name }) => name === wanted);
  const command = named(`${first} ${second}`) ?? named(first);
  const { options, registeredArguments } = withCommonOptions(command ? declared(command) : new Command());
  const takesValue = (word?: string): Option | undefined =>
    options.find(({ long, required }) => long === word && required);

  const pending = takesValue(before.at(-1));
  if (pending) return valuesOf(pending, readTasks);
  if (isFlag) return [...options, new Option(...HELP_OPTION)].map(asWord);
  if (first === undefined) return [...(before.includes("help") ? TOPIC_WORDS : []), ...firstWords(commands)];
  const subcommands = commands.filter(({ name }) => name !== first);
  if (subcommands.length > 0 && second === undefined)
    return subcommands.map(({ name, summary }) => ({ word: name.slice(first.length + 1), summary }));

  const given = before.filter((word, index) => !word.startsWith("-") && !takesValue(before[index - 1]));
  const argument = command && registeredArguments[given.length - command.name.split(" ").length];
  return argument ? valuesOf(argument, readTasks) : [];
}

async function valuesOf(parameter: Argument | Option, readTasks: ReadTasks): Promise<DescribedWord[]> {
  const { key = "", choices = [] } = fieldOf(parameter) ?? {};
  return TASK_FIELDS.includes(key) ? readTasks() : choices.map((word) => ({ word, summary: "" }));
}

const asWord = ({ long = "", description }: Option): DescribedWord => ({ word: long, summary: description });

// Runs one call of the CLI, and turns any error into a message and an exit code.

import { inspect } from "node:util";
import { type Command, CommanderError } from "commander";
import { EXIT, WaysignError } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import { lines, wrap } from "../../core/terminal/layout.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { callerRedactor } from "../../core/workspace/workspace.ts";
import { PARENT_SUMMARIES } from "./catalogue.ts";
import { COMPLETE_WORD, print, printJson } from "./command.ts";
import { bareWords } from "./common-options.ts";
import { buildProgram, type Dispatch } from "./program.ts";
import { TerminalReporter } from "./progress.ts";
import { ignoreStreamErrors } from "./streams.ts";
import { isTopic, TOPIC_NAMES } from "./topics.ts";

/**
 * Put before an argument that only looks like a flag, so that commander takes it as text. No real argument
 * can hold a NUL.
 */
const AS_TEXT = "\0";

export async function main(argv: readonly string[]): Promise<number> {
  const words = withAliases(argv);
  const flags = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const reporter = new TerminalReporter();
  let exitCode: number = EXIT.ok;
  let entered: Command | undefined;
  ignoreStreamErrors();

  const dispatch: Dispatch = async (command, parsed) => {
    const options = unmark(parsed.optsWithGlobals());
    exitCode = await command.execute({
      caller: {
        cwd: workingFolder(),
        env: process.env,
        as: options.as,
        tool: { kind: "shell", words: argv },
      },
      json: options.json === true,
      reporter,
      arguments: unmark(parsed.processedArgs),
      options,
    });
  };

  try {
    if (words[0] === COMPLETE_WORD) {
      const { answerShell } = await import("./completion/answer.ts");
      await answerShell(words.slice(1), { cwd: workingFolder(), env: process.env });
      return EXIT.ok;
    }
    const help = await listingAskedFor(flags);
    if (help) {
      await print(help);
      return EXIT.ok;
    }
    const program = await buildProgram(words, dispatch, (command) => {
      entered = command;
    });
    entered = program;
    const marked = words.map((word) => (isTextWithDash(word, program) ? AS_TEXT + word : word));
    await program.parseAsync(marked, { from: "user" });
    return exitCode;
  } catch (error) {
    reporter.clear();
    // Commander has printed help, or the reader has closed the pipe, as `head` does. Neither is an error.
    if ((error instanceof CommanderError && error.exitCode === 0) || errorCode(error) === "EPIPE")
      return EXIT.ok;
    if (!(error instanceof CommanderError)) return fail(explainFault(error), flags);
    const { usageError } = await import("./usage-error.ts");
    return fail(await usageError(error, entered, words), flags);
  }
}

/** Rewrites `--version` to `version`, and `help X` to `X --help`. */
function withAliases(argv: readonly string[]): string[] {
  const [first, ...rest] = argv;
  if (first === "--version" || first === "-V") return ["version", ...rest];
  return first === undefined || first === "help" ? [...rest.map(singular), "--help"] : [...argv];
}

/** The docs say "tasks" and "pitfalls", where the commands are `task` and `pitfall`. */
function singular(word: string): string {
  return word.endsWith("s") && Object.hasOwn(PARENT_SUMMARIES, word.slice(0, -1)) ? word.slice(0, -1) : word;
}

/** The overview, a topic's commands or all of them, if the call asks for one of those. */
async function listingAskedFor(words: readonly string[]): Promise<string | undefined> {
  const [first] = bareWords(words);
  const asksForHelp = words.includes("--help") || words.includes("-h");
  if (!asksForHelp || (first !== undefined && !isTopic(first))) return undefined;
  const { commandList, overview } = await import("./help/pages.ts");
  if (first !== undefined) return commandList([first]);
  return words.includes("--all") ? commandList(TOPIC_NAMES) : overview();
}

/** Whether a word such as "- a list" is text: it has a space, and is no `--flag=value`. */
function isTextWithDash(word: string, command: Command): boolean {
  const declares = ({ options, commands }: Command): boolean =>
    options.some(({ long }) => word.startsWith(`${long}=`)) || commands.some(declares);
  return word.startsWith("-") && /\s/.test(word) && !declares(command);
}

/** Takes `AS_TEXT` off again, at any depth of what commander has parsed. */
function unmark<T>(value: T): T {
  const restore = (_key: string, item: unknown): unknown =>
    typeof item === "string" ? item.replace(AS_TEXT, "") : item;
  return JSON.parse(JSON.stringify(value), (key, item) => restore(key, item) ?? undefined) as T;
}

function workingFolder(): string {
  try {
    return process.cwd();
  } catch (cause) {
    throw new WaysignError("bad_input", {
      message: "The working folder no longer exists.",
      next: "Change to a worktree that does.",
      cause,
    });
  }
}

async function fail(error: WaysignError, flags: readonly string[]): Promise<number> {
  if (flags.includes("--json")) await printJson({ error }).catch(() => {});
  else process.stderr.write(`${lines(wrap(`waysign: ${error.message}`), wrap(error.next))}\n`);
  if (flags.includes("--debug")) process.stderr.write(`${callerRedactor(process.env)(inspect(error))}\n`);
  return error.exitCode;
}

import { inspect } from "node:util";
import { type Command, CommanderError } from "commander";
import { EXIT, WaysignError } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import { lines, wrap } from "../../core/terminal/layout.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { callerRedactor } from "../../core/workspace/workspace.ts";
import { COMPLETE_WORD, printJson } from "./command.ts";
import { buildProgram, type Dispatch } from "./program.ts";
import { TerminalReporter } from "./progress.ts";
import { ignoreStreamErrors } from "./streams.ts";

/** No argument can hold a NUL, so it can mark text that only looks like a flag, such as "- a list". */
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
    const program = await buildProgram(words, dispatch, (command) => {
      entered = command;
    });
    entered = program;
    const marked = words.map((word) => (isTextWithDash(word, program) ? AS_TEXT + word : word));
    await program.parseAsync(marked, { from: "user" });
    return exitCode;
  } catch (error) {
    reporter.clear();
    // Help was asked for, or the reader has had enough, as `head` does.
    if ((error instanceof CommanderError && error.exitCode === 0) || errorCode(error) === "EPIPE")
      return EXIT.ok;
    if (!(error instanceof CommanderError)) return fail(explainFault(error), flags);
    const { usageError } = await import("./usage-error.ts");
    return fail(await usageError(error, entered, words), flags);
  }
}

function withAliases(argv: readonly string[]): string[] {
  const [first, ...rest] = argv;
  if (first === "--version" || first === "-V") return ["version", ...rest];
  return first === undefined || first === "help" ? [...rest, "--help"] : [...argv];
}

function isTextWithDash(word: string, command: Command): boolean {
  const declares = ({ options, commands }: Command): boolean =>
    options.some(({ long }) => word.startsWith(`${long}=`)) || commands.some(declares);
  return word.startsWith("-") && /\s/.test(word) && !declares(command);
}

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

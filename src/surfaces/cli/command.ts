import type { Command } from "commander";
import type { Caller } from "../../core/workspace/workspace.ts";
import type { TerminalReporter } from "./progress.ts";
import { writeOutput } from "./streams.ts";

/**
 * The hidden command that lists what may follow the words after it. Completion scripts that users have
 * installed call it by this name.
 */
export const COMPLETE_WORD = "__complete";

/** One call of the CLI, once it is parsed. */
export interface Invocation {
  caller: Caller;
  json: boolean;
  reporter: TerminalReporter;
  arguments: unknown[];
  options: Record<string, unknown>;
}

export interface CliCommand {
  /** One word, or two as in "task add". */
  name: string;
  summary: string;
  /** An example call, without the leading "waysign". */
  example: string;
  hidden?: boolean;
  /** Declares its arguments and options. */
  declare?(command: Command): void;
  /** Returns the exit code. */
  execute(invocation: Invocation): Promise<number>;
}

/** Resolves once the text has left the process. */
export function print(text: string): Promise<void> {
  return writeOutput(`${text}\n`);
}

export function printJson(document: unknown): Promise<void> {
  return print(JSON.stringify(document));
}

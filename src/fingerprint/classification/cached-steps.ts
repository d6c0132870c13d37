import { COMMAND_READ_CHARS_MAX } from "../../core/limits.ts";
import { parseCommand, type ShellStep } from "./shell.ts";

let latest: { line: string; steps: ShellStep[] } | undefined;

/**
 * Parses the command line of a shell call, and caches the result. One hook may need the same steps three
 * times: to find the command's repository, to look for edits of reserved files, and to tell whether it
 * succeeded.
 */
export function shellSteps(command: string): ShellStep[] {
  const line = command.slice(0, COMMAND_READ_CHARS_MAX);
  if (latest?.line !== line) latest = { line, steps: parseCommand(line) };
  return latest.steps;
}

import { isEchoedCommand, type OutputLineKind, PROGRAM_AND_FILE } from "./line-kinds.ts";
import { type OutputLines, range } from "./output-lines.ts";
import { WRAPPER } from "./shapes.ts";

/** Words that could be a command, such as `zork check all`: they do not start as a sentence does. */
const MAY_BE_COMMAND = /^(?:(?:\d*[a-z]|[A-Z][a-z]+[A-Z])[\w.+-]* |[A-Z]\w+ --?[a-z])(?!.*\s\w+: )/;
const BARE_PROGRAM = /^[a-z][a-z\d-]*$/;

/**
 * The index of the line on which a runner such as make has echoed its command, before the program's own
 * output. This guess covers unknown programs, so it is made only if a runner's closing message is present.
 */
export function echoedCommandAt(output: OutputLines, kinds: OutputLineKind[]): number | undefined {
  if (!output.hasBefore(output.lines.length, WRAPPER)) return undefined;
  const opening = kinds.findIndex((kind) => kind !== "ignored" && kind !== "progress");
  // If an echo was recognised already, the next line is the program's own. The exception is npm's `> make`,
  // after which make echoes a command too.
  const isCommand = (at: number) => isEchoedCommand(output, at) || PROGRAM_AND_FILE.test(output.at(at));
  const echo = range(0, opening).findLast(isCommand);
  if (echo !== undefined && !output.at(echo).startsWith(">")) return undefined;
  const line = output.at(opening);
  // A lone word with an empty line below it is a title.
  const isProgram = BARE_PROGRAM.test(line) && output.at(opening + 1) !== "";
  return isProgram || MAY_BE_COMMAND.test(line) ? opening : undefined;
}

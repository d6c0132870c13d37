import { isEcho, PROGRAM_AND_FILE, type Tone } from "./line-kinds.ts";
import { type OutputLines, range } from "./output-lines.ts";
import { WRAPPER } from "./shapes.ts";

/** Words that do not open as a sentence does, which are a command only if a runner has echoed them. */
const MAY_BE_COMMAND = /^(?:(?:\d*[a-z]|[A-Z][a-z]+[A-Z])[\w.+-]* |[A-Z]\w+ --?[a-z])(?!.*\s\w+: )/;
const BARE_PROGRAM = /^[a-z][a-z\d-]*$/;

/** The line on which a runner has repeated its command, before the program said anything. */
export function openingEcho(output: OutputLines, tones: Tone[]): number | undefined {
  if (!output.hasBefore(output.lines.length, WRAPPER)) return undefined;
  const opening = tones.findIndex((tone) => tone !== "silent" && tone !== "chatters");
  // What follows an echo is the program's own, unless it is npm's echo of a script that may run make.
  const isCommand = (at: number) => isEcho(output, at) || PROGRAM_AND_FILE.test(output.at(at));
  const echo = range(0, opening).findLast(isCommand);
  if (echo !== undefined && !output.at(echo).startsWith(">")) return undefined;
  const line = output.at(opening);
  // A word that stands apart is a title.
  const isProgram = BARE_PROGRAM.test(line) && output.at(opening + 1) !== "";
  return isProgram || MAY_BE_COMMAND.test(line) ? opening : undefined;
}

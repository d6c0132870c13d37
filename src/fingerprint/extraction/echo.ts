import { type Page, range } from "../lines/page.ts";
import { WRAPPER } from "../lines/shapes.ts";
import { isEcho, PROGRAM_AND_FILE, type Tone } from "../readers/tone.ts";

/** Words that do not open as a sentence does, which are a command only if a runner has echoed them. */
const MAY_BE_COMMAND = /^(?:(?:\d*[a-z]|[A-Z][a-z]+[A-Z])[\w.+-]* |[A-Z]\w+ --?[a-z])(?!.*\s\w+: )/;
const BARE_PROGRAM = /^[a-z][a-z\d-]*$/;

/** The line on which a runner has repeated its command, before the program said anything. */
export function openingEcho(page: Page, tones: Tone[]): number | undefined {
  if (!page.hasBefore(page.lines.length, WRAPPER)) return undefined;
  const opening = tones.findIndex((tone) => tone !== "silent" && tone !== "chatters");
  // What follows an echo is the program's own, unless it is npm's echo of a script that may run make.
  const isCommand = (at: number) => isEcho(page, at) || PROGRAM_AND_FILE.test(page.at(at));
  const echo = range(0, opening).findLast(isCommand);
  if (echo !== undefined && !page.at(echo).startsWith(">")) return undefined;
  const line = page.at(opening);
  // A word that stands apart is a title.
  const isProgram = BARE_PROGRAM.test(line) && page.at(opening + 1) !== "";
  return isProgram || MAY_BE_COMMAND.test(line) ? opening : undefined;
}

import { isatty } from "node:tty";
import { WaysignError } from "../../core/errors.ts";
import { readInput, STDIN } from "../../core/files/input.ts";
import { decode } from "../../core/text/decode.ts";

/** The text of a file, or of standard input for "-". */
export function readText(path: string): string {
  if (path === STDIN && isatty(0)) {
    throw new WaysignError("bad_input", {
      message: "This command reads standard input, and nothing is piped to it.",
      next: "Pipe the text in, or redirect a file with <.",
    });
  }
  return decode(readInput(path));
}

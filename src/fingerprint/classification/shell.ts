import { WORD_MASKS } from "../../core/redaction/masks.ts";
import { delimitersIn, splitHereDocuments } from "./here-documents.ts";
import { findProgram } from "./launchers.ts";

/** One simple command of a command line. `program` and `args` are without launchers and variables. */
export interface ShellStep {
  program: string;
  args: string[];
  /** All its words as they were written, with quotes, variables and launchers, but without redirections. */
  words: string[];
  /** The files that its output is redirected to. */
  outputs: string[];
  /** The operator after it: `|`, `&&`, `||`, `;`, or nothing for the last. */
  operator: string;
  /** Whether its stdout goes to a file. */
  redirected: boolean;
  /** Whether its stderr goes to `/dev/null`. */
  discardsErrors: boolean;
  /** Whether the program belongs to the project or a package, and not to the system, as `bin/test` does. */
  isOwnProgram: boolean;
  /** Whether its output goes into a variable, as in `ROOT=$(go env GOROOT)`. */
  isCaptured?: boolean;
  /** The text of its here-document. */
  input?: string;
}

/**
 * Commands are parsed after redaction, and the angle brackets of `<secret>` must not read as redirections.
 */
const MASK = WORD_MASKS.join("|");
const REDIRECTION = String.raw`(?!${MASK})\d?(?:>>?|<{1,3}|&>>?)&? ?[^\s|;&()]*`;
const OPERATOR = String.raw`\|\||&&|\|&?|[;&\n]`;
const COMMENT = String.raw`(?<!\S)#[^\n]*`;
/** `$(…)`, with two more levels of brackets inside. */
const SUBSTITUTION = String.raw`\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`;
/** Brackets inside a path, as in `app/(shop)/page.tsx`, which open no subshell. */
const IN_PATH = String.raw`(?<=/)\([\w.-]+\)`;
const WORD = String.raw`(?:${MASK}|${SUBSTITUTION}|${IN_PATH}|[^\s|;&()<>"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+`;
const TOKEN = new RegExp(`${COMMENT}|(${REDIRECTION})|(${OPERATOR})|(${WORD})`, "gs");

/** `NAME=$(command)`. Its group is the command. */
const CAPTURE = /^\w+="?\$\((.*)\)"?$/s;
/** A lone `&`, which leaves a command running in the background. */
export const IN_BACKGROUND = /(?<![&>|])&(?![&>])/;
/** A quoted string. An escaped character is matched too, so that `\"` does not open one. */
const QUOTED = /(\\.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/gs;
const TO_FILE = /^[1&]?>(?!&)/;
const OUTPUT_FILE = /^[\d&]?>>? ?([^&>].*)/;
const ERRORS_TO_NOWHERE = /[2&]> ?\/dev\/null|> ?\/dev\/null 2>&1/;
/** A bare name, or a path in a system folder such as `/usr/bin`. */
const SYSTEM_PROGRAM = /^(?:[^/]*$|\/(?:usr\/(?:local\/)?|opt\/\w+\/|nix\/\S+\/)?s?bin\/)/;
const FOLDERS_AND_EXTENSION = /^.*[\\/]|\.(?:exe|cmd|bat)$/g;
const SHELL = /^(?:ba|z|da|k)?sh$/;
/** The `-c` or `-lc` of `bash -c 'script'`. */
const SCRIPT_FLAG = /^-[a-z]*c$/;

/** The parts of one simple command, as they were written. */
interface RawCommand {
  words: string[];
  redirections: string[];
  input?: string;
}

/**
 * Splits a command line into steps. It knows enough of the shell's grammar to tell which programs ran and
 * whose exit code the line has. The script of `bash -c` is parsed too.
 */
export function parseCommand(line: string): ShellStep[] {
  const { script, documents } = splitHereDocuments(line);
  const steps: ShellStep[] = [];
  let raw: RawCommand = { words: [], redirections: [] };
  const finishStep = (operator: string) => {
    steps.push(...stepsOf(raw, operator));
    raw = { words: [], redirections: [] };
  };
  const tokens = script.replaceAll("\\\n", " ").matchAll(TOKEN);
  for (const [token, redirection, operator, word] of tokens) {
    if (delimitersIn(token).includes(documents[0]?.delimiter ?? "")) raw.input = documents.shift()?.text;
    if (redirection) raw.redirections.push(redirection);
    if (word) raw.words.push(word);
    if (operator) finishStep(canonical(operator));
  }
  finishStep("");
  return endingIn(steps, "");
}

export const unquoted = (word: string): string => word.replace(QUOTED, "$1$2$3");

/** Maps operators that treat the exit code alike to one: `|&` to `|`, and a newline or `&` to `;`. */
function canonical(operator: string): string {
  if (operator === "|&") return "|";
  return operator === "\n" || operator === "&" ? ";" : operator;
}

function stepsOf({ words, redirections, input }: RawCommand, operator: string): ShellStep[] {
  const plain = words.map(unquoted);
  const { index, isPackaged } = findProgram(plain);
  const [path, ...args] = plain.slice(index);
  if (path === undefined) return endingIn(words.flatMap(capturedSteps), operator);

  const program = path.replace(FOLDERS_AND_EXTENSION, "");
  const script = SHELL.test(program) && SCRIPT_FLAG.test(args[0] ?? "") ? parseCommand(args[1] ?? "") : [];
  // In `sh -c 'exit 9'` the shell itself is the only program, so it stays the step.
  if (script.some((step) => step.program !== "exit")) return endingIn(script, operator);

  const redirected = redirections.some((redirection) => TO_FILE.test(redirection));
  const outputs = redirections
    .flatMap((redirection) => OUTPUT_FILE.exec(redirection)?.[1] ?? [])
    .map(unquoted);
  const discardsErrors = ERRORS_TO_NOWHERE.test(redirections.join(" "));
  const isOwnProgram = isPackaged || !SYSTEM_PROGRAM.test(path);
  return [{ program, args, words, outputs, operator, redirected, discardsErrors, isOwnProgram, input }];
}

/**
 * The steps inside `NAME=$(…)`. With `2>&1`, the errors are captured in order to be printed later, so those
 * steps count as ordinary ones.
 */
function capturedSteps(assignment: string): ShellStep[] {
  const script = CAPTURE.exec(assignment)?.[1] ?? "";
  return parseCommand(script).map((step) => ({ ...step, isCaptured: !script.includes("2>&1") }));
}

/** The steps, with the last one's operator replaced. */
export function endingIn(steps: ShellStep[], operator: string): ShellStep[] {
  return steps.map((step, index) => (index === steps.length - 1 ? { ...step, operator } : step));
}

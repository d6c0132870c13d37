import { WORD_MASKS } from "../../core/redaction/masks.ts";
import { delimitersIn, splitHereDocuments } from "./here-documents.ts";
import { findProgram } from "./launchers.ts";

/** One simple command of a shell line, launchers and variables taken off. */
export interface Step {
  program: string;
  args: string[];
  /** All of it as it was written, quotes, variables and launchers included, but for its redirections. */
  words: string[];
  /** The files that its output goes to. */
  outputs: string[];
  /** The operator after it: `|`, `&&`, `||`, `;`, or nothing for the last. */
  operator: string;
  /** Its output goes to a file. */
  redirected: boolean;
  /** Its complaints go to `/dev/null`. */
  discardsErrors: boolean;
  /** Its program is the project's own or a package's, even if it has a standard one's name, as `bin/test` has. */
  isOwnProgram: boolean;
  /** Its output goes into a variable, as in `ROOT=$(go env GOROOT)`. */
  isCaptured?: boolean;
  /** The text of its here-document. */
  input?: string;
}

/** Commands are redacted first, and a mask's brackets redirect nothing. */
const MASK = WORD_MASKS.join("|");
const REDIRECTION = String.raw`(?!${MASK})\d?(?:>>?|<{1,3}|&>>?)&? ?[^\s|;&()]*`;
const OPERATOR = String.raw`\|\||&&|\|&?|[;&\n]`;
const COMMENT = String.raw`(?<!\S)#[^\n]*`;
/** `$(…)`, with two more levels of brackets inside. */
const SUBSTITUTION = String.raw`\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`;
/** As in `app/(shop)/page.tsx`. */
const IN_PATH = String.raw`(?<=/)\([\w.-]+\)`;
const WORD = String.raw`(?:${MASK}|${SUBSTITUTION}|${IN_PATH}|[^\s|;&()<>"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+`;
const TOKEN = new RegExp(`${COMMENT}|(${REDIRECTION})|(${OPERATOR})|(${WORD})`, "gs");

const CAPTURE = /^\w+="?\$\((.*)\)"?$/s;
/** A lone `&`, behind which a command runs on. */
export const IN_BACKGROUND = /(?<![&>|])&(?![&>])/;
/** An escaped character is matched so that it is passed over: `\"` opens nothing. */
const QUOTED = /(\\.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/gs;
const TO_FILE = /^[1&]?>(?!&)/;
const OUTPUT_FILE = /^[\d&]?>>? ?([^&>].*)/;
const ERRORS_TO_NOWHERE = /[2&]> ?\/dev\/null|> ?\/dev\/null 2>&1/;
const SYSTEM_PROGRAM = /^(?:[^/]*$|\/(?:usr\/(?:local\/)?|opt\/\w+\/|nix\/\S+\/)?s?bin\/)/;
const FOLDERS_AND_EXTENSION = /^.*[\\/]|\.(?:exe|cmd|bat)$/g;
const SHELL = /^(?:ba|z|da|k)?sh$/;
const SCRIPT_FLAG = /^-[a-z]*c$/;

/** The parts of one simple command, as they were written. */
interface Written {
  words: string[];
  redirections: string[];
  input?: string;
}

/** Enough of the shell's grammar to tell which programs ran, and whose exit code the line has. */
export function parseCommand(line: string): Step[] {
  const { script, documents } = splitHereDocuments(line);
  const steps: Step[] = [];
  let written: Written = { words: [], redirections: [] };
  const finishStep = (operator: string) => {
    steps.push(...stepsOf(written, operator));
    written = { words: [], redirections: [] };
  };
  const tokens = script.replaceAll("\\\n", " ").matchAll(TOKEN);
  for (const [token, redirection, operator, word] of tokens) {
    if (delimitersIn(token).includes(documents[0]?.delimiter ?? "")) written.input = documents.shift()?.text;
    if (redirection) written.redirections.push(redirection);
    if (word) written.words.push(word);
    if (operator) finishStep(canonical(operator));
  }
  finishStep("");
  return endingIn(steps, "");
}

export const unquoted = (word: string): string => word.replace(QUOTED, "$1$2$3");

function canonical(operator: string): string {
  if (operator === "|&") return "|";
  return operator === "\n" || operator === "&" ? ";" : operator;
}

function stepsOf({ words, redirections, input }: Written, operator: string): Step[] {
  const plain = words.map(unquoted);
  const { index, isPackaged } = findProgram(plain);
  const [path, ...args] = plain.slice(index);
  if (path === undefined) return endingIn(words.flatMap(capturedSteps), operator);

  const program = path.replace(FOLDERS_AND_EXTENSION, "");
  const script = SHELL.test(program) && SCRIPT_FLAG.test(args[0] ?? "") ? parseCommand(args[1] ?? "") : [];
  // A script of nothing but `exit 9` has no program but its shell.
  if (script.some((step) => step.program !== "exit")) return endingIn(script, operator);

  const redirected = redirections.some((redirection) => TO_FILE.test(redirection));
  const outputs = redirections
    .flatMap((redirection) => OUTPUT_FILE.exec(redirection)?.[1] ?? [])
    .map(unquoted);
  const discardsErrors = ERRORS_TO_NOWHERE.test(redirections.join(" "));
  const isOwnProgram = isPackaged || !SYSTEM_PROGRAM.test(path);
  return [{ program, args, words, outputs, operator, redirected, discardsErrors, isOwnProgram, input }];
}

/** Whoever captures a command's errors too means to show them later, so those steps count as any other. */
function capturedSteps(assignment: string): Step[] {
  const script = CAPTURE.exec(assignment)?.[1] ?? "";
  return parseCommand(script).map((step) => ({ ...step, isCaptured: !script.includes("2>&1") }));
}

export function endingIn(steps: Step[], operator: string): Step[] {
  return steps.map((step, index) => (index === steps.length - 1 ? { ...step, operator } : step));
}

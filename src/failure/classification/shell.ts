import { WORD_MASKS } from "../redaction/masks.ts";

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
}

/** Commands are redacted first, and a mask's brackets redirect nothing. */
const MASK = WORD_MASKS.join("|");
const REDIRECTION = String.raw`(?!${MASK})\d?(?:>>?|<{1,3}|&>>?)&? ?[^\s|;&()]*`;
const OPERATOR = String.raw`\|\||&&|\|&?|[;&\n]`;
const WORD = String.raw`(?:${MASK}|[^\s|;&()<>"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+`;
const TOKEN = new RegExp(`(${REDIRECTION})|(${OPERATOR})|(${WORD})`, "gs");
const HERE_DOCUMENT = /(<<-? ?["']?(\w+)["']?[^\n]*)\n.*?\n\s*\2(?=\n|$)/gs;
const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'/gs;
const TO_FILE = /^[1&]?>(?!&)/;
const OUTPUT_FILE = /^[\d&]?>>? ?([^&>].*)/;
const ERRORS_TO_NOWHERE = /[2&]> ?\/dev\/null|> ?\/dev\/null 2>&1/;
const ASSIGNMENT = /^\w+=/;
const FLAG_OR_DURATION = /^(?:-|\d+[smhd]?$)/;
const FOLDERS_AND_EXTENSION = /^.*[\\/]|\.(?:exe|cmd|bat)$/g;
const SHELL = /^(?:ba|z|da|k)?sh$/;
const SCRIPT_FLAG = /^-[a-z]*c$/;
const PYTHON = /^python[\d.]*$/;

const KEYWORDS = new Set(["if", "then", "else", "elif", "fi", "do", "done", "while", "until", "!", "{", "}"]);
const LAUNCHERS = new Set([
  ...["sudo", "env", "time", "timeout", "nice", "nohup", "exec", "stdbuf", "xargs", "cross-env"],
  ...["npx", "pnpx", "bunx", "uvx"],
]);
const TWO_WORD_LAUNCHERS = new Set([
  ...["npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bundle exec", "waysign run"],
  ...["uv run", "poetry run", "pipenv run", "pdm run", "pipx run"],
]);

/** Enough of the shell's grammar to tell which programs ran, and whose exit code the line has. */
export function parseCommand(line: string): Step[] {
  const steps: Step[] = [];
  let words: string[] = [];
  let redirections: string[] = [];
  const finishStep = (operator: string) => {
    steps.push(...stepsOf(words, operator, redirections));
    words = [];
    redirections = [];
  };
  for (const [, redirection, operator, word] of line.replace(HERE_DOCUMENT, "$1").matchAll(TOKEN)) {
    if (redirection) redirections.push(redirection);
    if (word) words.push(word);
    if (operator) finishStep(canonical(operator));
  }
  finishStep("");
  return endingIn(steps, "");
}

function canonical(operator: string): string {
  if (operator === "|&") return "|";
  return operator === "\n" || operator === "&" ? ";" : operator;
}

function stepsOf(words: string[], operator: string, redirections: string[]): Step[] {
  const [path, ...args] = withoutLaunchers(words.map((word) => word.replace(QUOTED, "$1$2")));
  if (path === undefined || path.startsWith("#")) return [];
  const program = path.replace(FOLDERS_AND_EXTENSION, "");
  const script = SHELL.test(program) && SCRIPT_FLAG.test(args[0] ?? "") ? parseCommand(args[1] ?? "") : [];
  // A script of nothing but `exit 9` has no program but its shell.
  if (script.some((step) => step.program !== "exit")) return endingIn(script, operator);
  const redirected = redirections.some((redirection) => TO_FILE.test(redirection));
  const outputs = redirections.flatMap(
    (redirection) => OUTPUT_FILE.exec(redirection)?.[1]?.replace(QUOTED, "$1$2") ?? [],
  );
  const discardsErrors = ERRORS_TO_NOWHERE.test(redirections.join(" "));
  return [{ program, args, words, outputs, operator, redirected, discardsErrors }];
}

export function endingIn(steps: Step[], operator: string): Step[] {
  return steps.map((step, index) => (index === steps.length - 1 ? { ...step, operator } : step));
}

function withoutLaunchers(words: string[]): string[] {
  let start = 0;
  let launched = false;
  for (let word = words[0]; word !== undefined; word = words[start]) {
    const next = words[start + 1];
    if (TWO_WORD_LAUNCHERS.has(`${word} ${next}`) || (PYTHON.test(word) && next === "-m")) {
      start += 2;
      launched = true;
    } else if (LAUNCHERS.has(word)) {
      start++;
      launched = true;
    } else if (KEYWORDS.has(word) || ASSIGNMENT.test(word) || (launched && FLAG_OR_DURATION.test(word))) {
      start++;
    } else break;
  }
  return words.slice(start);
}

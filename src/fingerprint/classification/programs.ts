// What is known about common programs: how to read their exit codes, and whose errors their output holds.

import type { ShellStep } from "./shell.ts";

/**
 * What a step does, which decides how its exit code and its output are read:
 * - `asks`: exit code 1 is its answer "no", as for `grep` and `diff`.
 * - `shows`: it prints text from elsewhere, as `cat` does, so errors in that text are not its own.
 * - `arranges`: it prints nothing and only prepares for other steps, as `cd` and `export` do.
 * - `works`: anything else. Errors in its output are its own.
 */
export type StepRole = "asks" | "shows" | "arranges" | "works";

const words = (list: string) => new Set(list.split(" "));

const ASKS = words(
  "grep egrep fgrep zgrep rg ag ack diff colordiff diff3 cmp test [ [[ expr which type command hash pgrep " +
    "pkill pidof lsof fuser ps read printenv id getent mountpoint pg_isready",
);
const SHOWS = words(
  "cat bat zcat head tail less more tee echo printf sed awk cut sort uniq wc tr nl column ls tree find fd jq yq " +
    "strings xxd od base64 journalctl dmesg history man pwd date stat readlink file du df seq yes waysign",
);
const PRINTS_FILES = words("cat bat zcat head tail sed grep rg journalctl");
const SEARCHES = words("grep egrep fgrep rg ag ack");
const ARRANGES = words("cd pushd popd export unset set source . true : exit sleep wait for mkdir touch rm");

/** The subcommands and flags with which a program has the role `asks`, as in `git diff` and `kill -0`. */
const ASKS_WITH = new Map([
  [
    "git",
    words(
      "grep diff diff-index diff-files merge-base check-ignore config show-ref rev-parse symbolic-ref cat-file",
    ),
  ],
  ["npm", words("outdated ls")],
  ["pnpm", words("outdated")],
  ["yarn", words("outdated")],
  ["systemctl", words("is-active is-enabled status")],
  ["jq", words("-e")],
  ["kill", words("-0")],
  ["nc", words("-z -zv -vz")],
]);
/** The same for the role `shows`. */
const SHOWS_WITH = new Map([
  ["git", words("log show status blame branch reflog ls-files")],
  ["kubectl", words("describe")],
  ["unzip", words("-p -l")],
]);
/** Subcommands that show stored text, at whatever depth: `docker compose logs`, `gh run view`. */
const SHOWING_SUBCOMMANDS = words("logs view");
const FLAGS_WITH_VALUE = words("-C -c -n --namespace --context");

/** Exit codes other than 1 by which a program answers "no". */
const OTHER_CODES_FOR_NO = new Map([
  ["systemctl", [3, 4]],
  ["getent", [2]],
  ["pg_isready", [2]],
  ["mountpoint", [32]],
]);
/** xargs exits with 123 if a program that it ran exited with 1. */
const NO_THROUGH_XARGS = 123;

/** SQL clients, which can report a failed statement, continue, and exit with 0. */
const CONTINUES_AFTER_ERRORS = words("psql sqlite3 mysql mariadb sqlcmd sqlplus");
/**
 * Clients that print a server's response, which may quote any error. Their own errors start with their name.
 */
const FETCHES = words("curl wget gh glab");
/** Programs that run a command on another machine or in a container, as in `ssh web cat app.log`. */
const RUNS_ELSEWHERE = words("ssh docker podman kubectl");
const UNTIL_STOPPED = words("dev serve start watch preview runserver --watch --follow");

export function roleOf(step: ShellStep): StepRole {
  const { program, args } = step;
  if (step.isCaptured) return "arranges";
  // A project's `bin/test` is not the standard `test`, and does real work.
  if (step.isOwnProgram && program !== "waysign" && hasStandardName(program)) return "works";
  if (ASKS.has(program) || usesAny(step, ASKS_WITH)) return "asks";
  if (SHOWS.has(program) || usesAny(step, SHOWS_WITH) || args.includes("--help")) return "shows";
  if (ARRANGES.has(program)) return "arranges";
  const operands = operandsOf(step);
  if (operands.slice(0, 2).some((operand) => SHOWING_SUBCOMMANDS.has(operand))) return "shows";
  return RUNS_ELSEWHERE.has(program) && operands.some((operand) => PRINTS_FILES.has(operand))
    ? "shows"
    : "works";
}

function hasStandardName(program: string): boolean {
  return ASKS.has(program) || SHOWS.has(program) || ARRANGES.has(program);
}

/** Whether the step's subcommand or one of its flags is listed for its program in `table`. */
function usesAny(step: ShellStep, table: Map<string, Set<string>>): boolean {
  const listed = table.get(step.program);
  const flags = step.args.filter((arg) => arg.startsWith("-"));
  return listed !== undefined && [...operandsOf(step).slice(0, 1), ...flags].some((word) => listed.has(word));
}

/** Whether the exit code is this step's way to answer "no". */
export function meansNo(step: ShellStep, exitCode: number): boolean {
  if (roleOf(step) !== "asks") return false;
  return [1, NO_THROUGH_XARGS, ...(OTHER_CODES_FOR_NO.get(step.program) ?? [])].includes(exitCode);
}

/** Whether the step is a server, a watcher or a `tail -f`, which ends only when somebody stops it. */
export function runsUntilStopped(step: ShellStep): boolean {
  const follows = roleOf(step) === "shows" && step.args.includes("-f");
  return follows || step.args.some((arg) => UNTIL_STOPPED.has(arg));
}

/** Whether the output has an error of this program. By Unix custom it starts with the name: `tar: …`. */
export function printedOwnError({ program }: ShellStep, text: string): boolean {
  const prefix = `${program}: `;
  return text.startsWith(prefix) || text.includes(`\n${prefix}`) || text.includes(`: ${prefix}`);
}

export function fetches({ program }: ShellStep): boolean {
  return FETCHES.has(program);
}

export function printsFiles({ program }: ShellStep): boolean {
  return PRINTS_FILES.has(program);
}

/** Whether the step is grep or the like. Its `file:line: text` output resembles a compiler's errors. */
export function searches({ program, args }: ShellStep): boolean {
  return SEARCHES.has(program) || (program === "git" && args.includes("grep"));
}

export function continuesAfterErrors({ program }: ShellStep): boolean {
  return CONTINUES_AFTER_ERRORS.has(program);
}

/** The arguments that are neither flags nor the values of well-known flags. */
export function operandsOf({ args }: ShellStep): string[] {
  return args.filter((arg, index) => !arg.startsWith("-") && !FLAGS_WITH_VALUE.has(args[index - 1] ?? ""));
}

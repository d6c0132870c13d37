import type { Step } from "./shell.ts";

/**
 * - `asks`: exit code 1 is its answer "no".
 * - `shows`: it prints text that came from elsewhere, errors and all.
 * - `arranges`: it only prepares or ends a line, and prints nothing.
 * - `works`: anything else. What it prints is its own.
 */
export type Role = "asks" | "shows" | "arranges" | "works";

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

/** The subcommands and flags that give a program another role than its usual one. */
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
const SHOWS_WITH = new Map([
  ["git", words("log show status blame branch reflog ls-files")],
  ["kubectl", words("describe")],
  ["unzip", words("-p -l")],
]);
/** Subcommands that show stored text, at whatever depth: `docker compose logs`, `gh run view`. */
const SHOWING_SUBCOMMANDS = words("logs view");
const FLAGS_WITH_VALUE = words("-C -c -n --namespace --context");

/** Exit codes for "no" beside 1. */
const OTHER_NOES = new Map([
  ["systemctl", [3, 4]],
  ["getent", [2]],
  ["pg_isready", [2]],
  ["mountpoint", [32]],
]);
/** What xargs makes of the 1 of a program that it ran. */
const NO_THROUGH_XARGS = 123;

/** Clients that report a failed statement, go on, and exit with 0. */
const CARRIES_ON = words("psql sqlite3 mysql mariadb sqlcmd sqlplus");
/** Clients that print what a server holds, and sign their own complaints. */
const FETCHES = words("curl wget gh glab");
/** Programs that run another one elsewhere. */
const RUNS_ELSEWHERE = words("ssh docker podman kubectl");
const UNTIL_STOPPED = words("dev serve start watch preview runserver --watch --follow");

export function roleOf(step: Step): Role {
  const { program, args } = step;
  if (step.isCaptured) return "arranges";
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

function usesAny(step: Step, table: Map<string, Set<string>>): boolean {
  const telling = table.get(step.program);
  const flags = step.args.filter((arg) => arg.startsWith("-"));
  return (
    telling !== undefined && [...operandsOf(step).slice(0, 1), ...flags].some((word) => telling.has(word))
  );
}

export function meansNo(step: Step, exitCode: number): boolean {
  if (roleOf(step) !== "asks") return false;
  return [1, NO_THROUGH_XARGS, ...(OTHER_NOES.get(step.program) ?? [])].includes(exitCode);
}

/** A server or a follower of a log, which ends only when somebody stops it. */
export function runsUntilStopped(step: Step): boolean {
  const follows = roleOf(step) === "shows" && step.args.includes("-f");
  return follows || step.args.some((arg) => UNTIL_STOPPED.has(arg));
}

/** By custom a program puts its name before a complaint, and before nothing else. */
export function complains({ program }: Step, text: string): boolean {
  const signature = `${program}: `;
  return text.startsWith(signature) || text.includes(`\n${signature}`) || text.includes(`: ${signature}`);
}

export function fetches({ program }: Step): boolean {
  return FETCHES.has(program);
}

export function printsFiles({ program }: Step): boolean {
  return PRINTS_FILES.has(program);
}

/** It prints lines of source behind their file and number, as a compiler does its errors. */
export function searches({ program, args }: Step): boolean {
  return SEARCHES.has(program) || (program === "git" && args.includes("grep"));
}

export function carriesOn({ program }: Step): boolean {
  return CARRIES_ON.has(program);
}

export function operandsOf({ args }: Step): string[] {
  return args.filter((arg, index) => !arg.startsWith("-") && !FLAGS_WITH_VALUE.has(args[index - 1] ?? ""));
}

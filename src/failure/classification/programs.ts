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
  "grep egrep fgrep zgrep rg ag ack diff cmp test [ [[ which type command hash pgrep pkill pidof lsof ps read",
);
const SHOWS = words(
  "cat bat zcat head tail less more tee echo printf sed awk cut sort uniq wc tr nl column ls tree find fd jq yq " +
    "strings xxd od journalctl dmesg history man printenv pwd date stat file du df seq yes",
);
const PRINTS_FILES = words("cat bat zcat head tail sed grep rg journalctl");
const ARRANGES = words("cd pushd popd export unset set source . true : exit sleep wait for mkdir touch rm");

const SUBCOMMAND_ROLES = new Map<string, Role>([
  ...["grep", "diff", "diff-index", "diff-files", "merge-base", "check-ignore", "config", "show-ref"].map(
    (name) => [`git ${name}`, "asks"] as const,
  ),
  ...["npm outdated", "pnpm outdated", "systemctl is-active", "systemctl is-enabled"].map(
    (name) => [name, "asks"] as const,
  ),
  ...["log", "show", "status", "blame", "branch", "reflog", "cat-file", "ls-files"].map(
    (name) => [`git ${name}`, "shows"] as const,
  ),
  ...["docker logs", "podman logs", "kubectl logs", "kubectl describe", "systemctl status", "waysign"].map(
    (name) => [name, "shows"] as const,
  ),
]);

/** Subcommands that show stored text, at whatever depth: `docker compose logs`, `gh run view`. */
const SHOWING_SUBCOMMANDS = words("logs view");
const FLAGS_WITH_VALUE = words("-C -c -n --namespace --context");

/** Clients that report a failed statement, go on, and exit with 0. */
const CARRIES_ON = words("psql sqlite3 mysql mariadb sqlcmd sqlplus");

export function roleOf(step: Step): Role {
  const { program } = step;
  if (ASKS.has(program)) return "asks";
  if (SHOWS.has(program)) return "shows";
  if (ARRANGES.has(program)) return "arranges";
  const [first = "", second = ""] = operandsOf(step);
  if (SHOWING_SUBCOMMANDS.has(first) || SHOWING_SUBCOMMANDS.has(second)) return "shows";
  return SUBCOMMAND_ROLES.get(`${program} ${first}`) ?? SUBCOMMAND_ROLES.get(program) ?? "works";
}

export function printsFiles({ program }: Step): boolean {
  return PRINTS_FILES.has(program);
}

export function carriesOn({ program }: Step): boolean {
  return CARRIES_ON.has(program);
}

export function operandsOf({ args }: Step): string[] {
  return args.filter((arg, index) => !arg.startsWith("-") && !FLAGS_WITH_VALUE.has(args[index - 1] ?? ""));
}

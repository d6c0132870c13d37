// Classifies one step of a shell line by what it changes, judging only by its words. Learning uses this to
// decide which commands can be part of a fix, and whether a rerun was a plain retry.
import { operandsOf, roleOf } from "../../../fingerprint/classification/programs.ts";
import type { ShellStep } from "../../../fingerprint/classification/shell.ts";
import { OF_TESTS } from "../../../fingerprint/classification/test-commands.ts";

/**
 * - `moves`: replaces the worktree's content, as `git checkout` or `git reset` does.
 * - `merges`: brings in other commits, as a rebase or a cherry-pick does.
 * - `stashes` and `unstashes`: sets the agent's uncommitted work aside, or brings it back.
 * - `edits`: writes text to files, as `sed -i` does. The diff shows that, so a fix omits the command.
 * - `handles_files` (`cp`, `mkdir`) and `changes` (`npm install`): can be a step of a fix.
 * - `unknown`: an inline script such as `node -e`, which may do anything and is of no use to another agent.
 * - `checks`: a test, a linter or a commit. It is no part of a fix, but a rerun after it is no plain retry.
 * - `none`: only reads.
 */
export type StepEffect =
  | "moves"
  | "merges"
  | "stashes"
  | "unstashes"
  | "edits"
  | "handles_files"
  | "changes"
  | "unknown"
  | "checks"
  | "none";

/** A regex that matches exactly one of the space-separated alternatives. */
export const oneOfWords = (list: string): RegExp => new RegExp(`^(?:${list.replaceAll(" ", "|")})$`);

const GIT_MOVES = oneOfWords("checkout switch reset revert am bisect");
const GIT_MERGES = oneOfWords("pull rebase merge cherry-pick");
/** Tells the operand of `git checkout src/a.ts` or `git checkout .` from the name of a branch. */
const FILE_OR_FOLDER = /^\.$|\/$|\.[a-z]\w*$/;
const GIT_EDITS = oneOfWords("apply restore");
const GIT_CHANGES = oneOfWords("submodule lfs clean mv rm");
const HANDLES_FILES = oneOfWords("cp mv rm rmdir ln mkdir touch chmod chown unlink");
const SETS_UP = oneOfWords(String.raw`export unset source \. pkill`);
const PATCHES = oneOfWords("patch apply_patch ed ex");
const INTERPRETER = oneOfWords(String.raw`node deno bun tsx python[\d.]* ruby perl php sh bash`);
const INLINE_FLAG = oneOfWords("-[cep] --eval --print -");
const CHECKER = oneOfWords(
  "pytest unittest jest vitest mocha ava rspec phpunit tsc eslint biome ruff flake8 mypy pyright pylint shellcheck " +
    "rubocop golangci-lint curl wget ping dig nslookup uname whoami hostname env sleep",
);
/** Subcommands and script names that only check, as in `npm run lint` or `go vet`. */
const CHECKS = /^(?:(?:test|lint|check|typecheck|type-check|vet|clippy|verify)(?::.*)?|t)$/;
const QUERIES = oneOfWords(
  "ls list ps images inspect info show why status get version help outdated audit doctor freeze",
);
const QUERY_FLAG = oneOfWords("--version --dry-run --check --list --test");
const WRITING_FLAG = oneOfWords("--fix --write --update-?[sS]napshots? --output -[uoO] fix");

const FORMATTER = oneOfWords("black isort rustfmt");
const FIXING_FLAG = oneOfWords("--fix --write --apply --auto-?correct");
const FIXING_TASK = /^(?:fmt|format|fix)$|^(?:fix|format)[:-](?!check)|[:-](?:fix|write)$/;
const ONLY_CHECKS = oneOfWords("--check --diff --dry-run --verify-no-changes");

export function effectOf(step: ShellStep): StepEffect {
  const { program, args } = step;
  if (program === "git") return gitEffect(step);
  if (step.isCaptured) return "none";
  if (HANDLES_FILES.test(program)) return "handles_files";
  if (SETS_UP.test(program)) return "changes";
  if (writesText(step)) return "edits";
  if (roleOf(step) !== "works") return step.outputs.every((path) => path === "/dev/null") ? "none" : "checks";
  if (isFixer(step)) return "changes";
  if (args.some((arg) => QUERY_FLAG.test(arg))) return "checks";
  if (INTERPRETER.test(program) && INLINE_FLAG.test(args[0] ?? "-")) return "unknown";
  const isQuery = operandsOf(step)
    .slice(0, 2)
    .some((operand) => CHECKS.test(operand) || QUERIES.test(operand));
  const onlyChecks =
    CHECKER.test(program) || runsTests(step) || isQuery || ["-v", "-V"].includes(args.join());
  return onlyChecks && !args.some((arg) => WRITING_FLAG.test(arg)) ? "checks" : "changes";
}

/** Whether a step rewrites source files: a formatter, or a linter with a flag such as `--fix`. */
export function isFixer(step: ShellStep): boolean {
  const { program, args } = step;
  if (program === "git" || args.some((arg) => ONLY_CHECKS.test(arg))) return false;
  if (FORMATTER.test(program) || args.some((arg) => FIXING_FLAG.test(arg))) return true;
  if (args.includes("-w") && /fmt|format|imports|prettier/.test(program)) return true;
  return operandsOf(step)
    .slice(0, 3)
    .some((operand) => FIXING_TASK.test(operand));
}

export function runsTests({ program, args }: ShellStep): boolean {
  return [program, ...args.slice(0, 2)].some((word) => OF_TESTS.test(word));
}

export const belongsInFix = (effect: StepEffect): boolean =>
  effect === "changes" || effect === "handles_files";

function gitEffect(step: ShellStep): StepEffect {
  const [subcommand = "", next, value] = operandsOf(step);
  const restoresFiles =
    subcommand === "checkout" &&
    (step.args.includes("--") || FILE_OR_FOLDER.test(operandsOf(step).at(-1) ?? ""));
  if (restoresFiles || GIT_EDITS.test(subcommand)) return "edits";
  if (next === "list" || next === "show" || next === "status") return "none";
  if (subcommand === "stash") return stashEffect(next);
  if (GIT_MERGES.test(subcommand)) return "merges";
  if (GIT_MOVES.test(subcommand)) return "moves";
  if (GIT_CHANGES.test(subcommand) || (subcommand === "config" && value)) return "changes";
  return roleOf(step) === "works" ? "checks" : "none";
}

function stashEffect(action: string | undefined): StepEffect {
  if (action === "pop" || action === "apply") return "unstashes";
  return action === "drop" || action === "clear" ? "checks" : "stashes";
}

function writesText(step: ShellStep): boolean {
  const { program, args, outputs } = step;
  const editsInPlace = /^(?:g?sed|perl)$/.test(program) && args.some((arg) => /^-\w*i|^--in-place/.test(arg));
  const makesFile = roleOf(step) !== "works" && outputs.some((path) => !/^\/(?:dev|tmp)\//.test(path));
  return editsInPlace || makesFile || PATCHES.test(program);
}

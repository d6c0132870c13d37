// Recognises the commands that run a project's tests.
import { operandsOf, roleOf } from "./programs.ts";
import type { ShellStep } from "./shell.ts";

/** Matches a test runner, a script with a name such as `test:unit`, or a file of tests. */
export const OF_TESTS =
  /^(?:(?:py|vi|unit|run)?tests?(?::.*|\.\w+)?|jest|mocha|rspec|phpunit|ava)$|(?:^|\/)test_\w+\.py$|[._](?:test|spec)\.\w+$|\/(?:run)?tests?(?:\.\w+)?$/;
/** Further names that count only in the place of a program or a task, as in `npm t` or `gradle :app:test`. */
const STARTS_TESTS =
  /^(?:t|tox|ctest|pest|nextest|test-.+|:.+:test)$|(?:^|\/)(?:run|unit|integration|e2e)[-_]?[tT]ests?(?:\.\w+)?$/;

/** Programs whose first operand is a task, such as `test`. */
const TAKES_TASK =
  /^(?:p?npm|yarn|bun|deno|turbo|nx|ng|playwright|go|cargo|dotnet|swift|dart|flutter|mix|rails|composer|hatch|bazel|meson|stack|cabal|lein|manage\.py|artisan)$/;
/** Programs of which any operand is a task, as in `mvn clean test`. */
const TAKES_TASKS = /^(?:g?make|just|task|rake|mvnw?|gradlew?|sbt|zig)$/;
const INTERPRETER = /^(?:node|tsx|python[\d.]*|ruby|perl|php|sh|bash)$/;
/**
 * What may stand before a task: `run`, a toolchain such as `+nightly`, or a word that takes a package's name.
 */
const BEFORE_TASK = /^(?:run|run-script|task|workspace|\+.+)$/;
const TAKES_PACKAGE = /^(?:-[wF]|--(?:workspace|filter|prefix|cwd|dir)|workspace)$/;
/** With these arguments a runner only lists, compiles or installs, or keeps running until it is stopped. */
const GIVES_NO_RESULT =
  /^(?:--(?:version|list|listTests|collect-only|co|no-run|dry-run|check|eval|init|watch|watchAll)|list|(?:test[:-])?watch)$/;

/** Whether the step itself runs tests. Naming them is not enough, as in `git add tests` or `npm i jest`. */
export function isTestRun(step: ShellStep): boolean {
  const { program, args } = step;
  if (roleOf(step) !== "works" || args.some((arg) => GIVES_NO_RESULT.test(arg))) return false;
  if (!INTERPRETER.test(program)) return whatRuns(step).some(startsTests);
  const [script = "", ...rest] = operandsOf(step);
  return args.includes("--test") || whatRuns({ ...step, program: script, args: rest }).some(startsTests);
}

const startsTests = (word: string): boolean => OF_TESTS.test(word) || STARTS_TESTS.test(word);

/** The words that say what a step runs: its tasks if its program takes any, and otherwise the program. */
function whatRuns(step: ShellStep): string[] {
  const { program, args } = step;
  if (TAKES_TASKS.test(program)) return operandsOf(step);
  if (!TAKES_TASK.test(program)) return [program];
  const withoutPackages = args.filter((_, index) => !TAKES_PACKAGE.test(args[index - 1] ?? ""));
  return operandsOf({ ...step, args: withoutPackages })
    .filter((operand) => !BEFORE_TASK.test(operand))
    .slice(0, 1);
}

// Reads a test runner's output to see whether the tests that had failed have now passed. A narrower rerun,
// such as `pytest -k cart`, counts as a pass only if it visibly ran each of them.
import type { Failure } from "../../../fingerprint/types.ts";

const PASSED_LINE = [
  /^\s*(?:[✓✔√]|PASS(?:ED)?\b|--- PASS:|ok \d+(?: -)?)\s+(.+)/,
  /^\s*(?:test )?(.+?)(?: \.\.\.)? (?:PASSED|ok)\b/,
];
const AFTER_NAME = /(?:\s+\([^()]*\)|\s+[\d.]+ ?m?s)+$/;
const WAS_SKIPPED = /# ?(?:skip|todo)|\bskipped\b/i;
const NAME_SEPARATOR = /::| [>›] /;
const SOME_PASSED =
  /\b[1-9]\d* pass(?:ed|ing)?\b|^[#ℹ] pass [1-9]|\bPassed: +[1-9]|^OK\b|^ok\s(?!.*no tests)/m;
export const SELECTS_BY_NAME =
  /^(?:-[tkgF]|-run|--grep|--filter|--workspace|--test-?[nN]ame-?[pP]attern|--deselect|--exclude)(?:=|$)/;
const FILE_NAME = /^\S+\.\w+$/;
const NAME_CHARS_MIN = 3;
const LINES_READ_MAX = 5000;
const LINE_CHARS_MAX = 500;

export function showsTestsPassing(failure: Failure, args: readonly string[], output: string): boolean {
  const listed = output
    .split("\n", LINES_READ_MAX)
    .flatMap((line) => passedName(line.slice(0, LINE_CHARS_MAX)) ?? []);
  // A quiet runner lists no tests. If it reports passes and no skips, the tests and files in its arguments
  // are taken to have passed.
  const asked =
    SOME_PASSED.test(output) && !/\bskipped\b/.test(output)
      ? args.filter((arg) => NAME_SEPARATOR.test(arg) || FILE_NAME.test(arg))
      : [];
  const names = [...listed, ...asked].map((name) => name.split(NAME_SEPARATOR).at(-1) ?? "");
  const runsWholeFiles = !args.some((arg) => SELECTS_BY_NAME.test(arg));
  const chosen = SOME_PASSED.test(output) ? chosenNames(args).map((name) => name.toLowerCase()) : [];
  const errors = failure.signature.split("\n");
  return errors.every(
    (error) =>
      chosen.some((name) => error.split(": ", 1).join().toLowerCase().includes(name)) ||
      names.some((name) =>
        FILE_NAME.test(name)
          ? runsWholeFiles &&
            hasName(errors.length === 1 ? failure.excerpt : error, name.replace(/^\.\//, ""))
          : isErrorOfTest(error, name),
      ),
  );
}

/**
 * The names that `-k`, `--filter` and the like select. An expression that excludes tests, such as `not slow`,
 * gives none.
 */
export function chosenNames(args: readonly string[]): string[] {
  const values = args.flatMap((arg, at) => {
    if (!SELECTS_BY_NAME.test(arg) || /deselect|exclude/.test(arg)) return [];
    return arg.includes("=") ? arg.slice(arg.indexOf("=") + 1) : (args[at + 1] ?? []);
  });
  return values
    .filter((value) => !/\b(?:not|and)\b|^!/.test(value))
    .flatMap((value) => value.split(/ or |\|/))
    .map((name) => name.replace(/^[(^]+|[)$]+$|\.{3}$/g, "").trim())
    .filter((name) => name.length >= NAME_CHARS_MIN);
}

function passedName(line: string): string | undefined {
  const name = PASSED_LINE.map((form) => form.exec(line)?.[1]).find(Boolean);
  return name && !WAS_SKIPPED.test(line) ? name.replace(AFTER_NAME, "").trim() : undefined;
}

/**
 * Whether this line of a failure's signature belongs to the named test. Such a line starts with the test's
 * full name, as in `cart > adds tax: …`, and `name` must be its last part.
 */
function isErrorOfTest(error: string, name: string): boolean {
  const end = error.indexOf(`${name}: `);
  return name.length >= NAME_CHARS_MIN && end >= 0 && /(?:^|::|[>›] |\.)$/.test(error.slice(0, end));
}

function hasName(text: string, file: string): boolean {
  return text.split(/[\s:()]+/).some((word) => word === file || word.endsWith(`/${file}`));
}

// Tells whether one run of tests has repeated another, by the arguments with which each picked its tests.
import type { ShellStep } from "../../fingerprint/classification/shell.ts";

/** The flags whose value picks tests by name, in pytest, Jest, Vitest, Mocha, Go, Node and Gradle. */
const FILTER_FLAG = /^(?:-[ktg]|-run|--(?:grep|tests|testNamePattern|test-name-pattern))(?:=|$)/;
const TEST_FILE = /^[^*]*(?:[._-](?:test|spec)\.\w+|\btest_\w+\.py|::.+)$/;
/** `tests/` and `./...` are usually all the tests, while `tests/cart` is a part of them. */
const INNER_FOLDER = /^(?:\.\/)?\w[\w-]*(?:\/[\w-]+)+(?:\/|\/\.\.\.)?$/;
const NAMED_SUITE = /^test:(?!(?:all|ci|run|cov|coverage)$)/;

/** Whether `later` ran at least the tests of `earlier`. A run that picks no tests is taken to run all. */
export function covers(later: readonly ShellStep[], earlier: readonly ShellStep[]): boolean {
  const [now, before] = [later.map(picksOf), earlier.map(picksOf)];
  const includes = (wide: Picks, narrow: Picks): boolean =>
    wide.names.every((name) => narrow.names.includes(name)) &&
    (wide.places.length === 0 ||
      (narrow.places.length > 0 &&
        narrow.places.every((place) => wide.places.some((outer) => place.startsWith(outer)))));
  return before.every((narrow) => now.some((wide) => includes(wide, narrow)));
}

interface Picks {
  /** Files, folders and suites. Each adds tests to the run. */
  places: string[];
  /** Filters by name. Each takes tests out of it. */
  names: string[];
}

function picksOf({ args }: ShellStep): Picks {
  const picks: Picks = { places: [], names: [] };
  for (const [index, arg] of args.entries()) {
    const before = args[index - 1] ?? "";
    // As in `npm test -- cart`, which hands the word to the runner.
    const isHandedOn = before === "--" && !arg.startsWith("-");
    if (FILTER_FLAG.test(arg)) picks.names.push(arg.replace(FILTER_FLAG, "") || (args[index + 1] ?? ""));
    else if (isHandedOn || [TEST_FILE, INNER_FOLDER, NAMED_SUITE].some((pattern) => pattern.test(arg)))
      picks.places.push(arg.replace(/^\.\/|\/(?:\.\.\.)?$/g, ""));
  }
  return picks;
}

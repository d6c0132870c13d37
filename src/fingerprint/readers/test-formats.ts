// The formats of test runners, which tests.ts reads. Supporting another runner takes one more entry here.

/** How one family of test runners reports a failing test. */
export interface TestFormat {
  /** The line that announces a failing test. Its first group is the test's name. */
  heading: RegExp;
  /** A line that must come earlier in the output, for a heading such as `1) name` that could be anything. */
  after?: RegExp;
  /** The first line that is no longer part of the report. By default, the report is what is indented. */
  until?: RegExp;
  /**
   * For a report that may stand above its heading: the line that starts the test and ends in its name, such
   * as `=== RUN   TestTotal`. It is used only if there is no report below the heading.
   */
  since?: RegExp;
  /** For a report that always stands above its heading: it starts after the nearest line that matches. */
  follows?: RegExp;
  /** The test's name may continue on the lines below the heading. */
  nameGoesOn?: true;
  /** The heading names only an assertion, and a comment above it may name the test. */
  namedInComment?: true;
  /** The prefix of the report's lines that hold the error, such as pytest's `E   `. It is stripped. */
  marker?: RegExp;
  /** For a report that mixes the test's log with its failures: how each entry starts. */
  entry?: RegExp;
}

/** In Bun's output: another test's result, the name of the next file, or the summary. */
const BUN_BOUNDARY =
  /^\((?:fail|pass|skip|todo)\) |^\S+\.[cm]?[jt]sx?:$|^# Unhandled |^ *\d+ (?:pass$|tests? failed:)/;

export const TEST_FORMATS: readonly TestFormat[] = [
  // pytest
  {
    // `____ test_total ____`. Other tools draw titles the same way, but theirs are plain lower-case words.
    heading: /^_+ (?!(?!test)[a-z ]+ _+$)(?:ERROR (?:at \w+ of|collecting) )?([^_ ].*?|_\w.*?) _+$/,
    until: /^(?:={3,}|-{3,} Captured)/,
    marker: /^E {2,}/,
  },
  // unittest
  { heading: /^(?:FAIL|ERROR): (\w+ \([\w.]+\))/, until: /^(?:={20,}|Ran \d+ test)/ },
  // nose
  { heading: /^(?:FAIL|ERROR): (\w+\.[\w.]+)$/, after: /^={70}$/, until: /^(?:={20,}|Ran \d+ test)/ },
  // Jest
  { heading: /^\s*● (?!Console$|Validation |Deprecation )(.+)/ },
  // Vitest
  { heading: /^\s*FAIL +(?:\|\S+\| +)?(\S+ > .+|\S+(?= \[ \S+ \]$))/, until: /^\s*(?:⎯|Test Files )/ },
  // Minitest, whose next line names the test
  { heading: /^\s*(?:\d+\) )?(?:Failure|Error):()$/, after: /^# Running/, until: /^$/, nameGoesOn: true },
  // Mocha, RSpec, PHPUnit and Jasmine
  {
    heading: /^\s*\d+\) (.+)/,
    after: /^\s*(?:\d+ failing|Failures:|There (?:was|were) \d+ (?:failure|error)s?:)$/,
    nameGoesOn: true,
    until: /^(?:Finished in|FAILURES!|ERRORS!|Failed examples|\d+ specs?,)/,
  },
  // Playwright
  { heading: /^\s+\d+\) (?:\[[\w -]+\] › )?(\S+:\d+:\d+ › [^─]+)/ },
  // ExUnit
  { heading: /^\s+\d+\) (?:doc)?test (.+ \([\w.]+\))$/ },
  // go test
  {
    heading: /^\s*--- FAIL: (\S+)/,
    until: /^(?!\s|panic: )|^\s+--- /,
    since: /^=== (?:RUN|CONT|NAME) /,
    entry: /^\s*\S+\.go:\d+:|^panic: /,
  },
  // cargo test
  { heading: /^---- (.+) stdout ----$/, until: /^failures:$/ },
  // TAP
  {
    heading: /^\s*not ok \d+(?: -)? (?!.*# (?:TODO|SKIP))(.+)/,
    until: /^[^\s#]|^\s*(?:\.\.\.$|stack:|ok \d|1\.\.\d|# (?:Subtest|Looks like))/,
    namedInComment: true,
  },
  // node --test
  { heading: /^\s*✖ (.+) \([\d.]+m?s\)$/ },
  // bun test, and a file of tests that threw before any of them ran
  { heading: /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/, until: /^/, follows: BUN_BOUNDARY },
  { heading: /^# (Unhandled error between tests)$/, until: BUN_BOUNDARY },
  // Test::More under prove
  { heading: /^# {3}Failed test '(.+)'$/, until: /^(?!# {2})/ },
  // Surefire
  {
    heading: /^(?:\[ERROR\] )?(?!Tests run)(\S+) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/,
    until: /^(?:$|\[)/,
  },
  // Gradle
  { heading: /^(\S+ > .+) FAILED$/ },
  // dotnet test
  { heading: /^\s+Failed (\S+) \[[^\]]*s\]$/, until: /^\s*(?:Stack Trace:|Failed!)/ },
  // GoogleTest
  { heading: /^\[ {2}FAILED {2}\] (\S+).* \(\d+ ms\)$/, until: /^/, since: /^\[ RUN / },
];

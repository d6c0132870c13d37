/** How one family of test runners reports a failing test. */
export interface TestFormat {
  /** The heading of the report. Its group is the test's name. */
  heading: RegExp;
  /** A line that must have come earlier, where the heading alone could be anything. */
  after?: RegExp;
  /** The first line that is no longer part of the report. Without it, the report is what is indented. */
  until?: RegExp;
  /** The report lies above its heading, from the line that matches this and names the test, if nothing is below. */
  since?: RegExp;
  /** The report always lies above its heading, and begins after the nearest line that matches this. */
  follows?: RegExp;
  /** The name may take further lines. */
  nameGoesOn?: true;
  /** The heading names only an assertion, and a comment above it may name the test. */
  namedInComment?: true;
  /** Only these lines of the report speak of the failure. The match is taken off them. */
  marker?: RegExp;
  /** The report mixes what the test logged with what it asserted, and each entry opens with this. */
  entry?: RegExp;
}

/** Another test's result, the name of the next file, or the summary. */
const BUN_BOUNDARY =
  /^\((?:fail|pass|skip|todo)\) |^\S+\.[cm]?[jt]sx?:$|^# Unhandled |^ *\d+ (?:pass$|tests? failed:)/;

export const TEST_FORMATS: readonly TestFormat[] = [
  // pytest
  {
    // Other tools draw their titles in the same way, but those are plain words and no test's name.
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

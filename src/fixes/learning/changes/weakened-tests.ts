// A pass that was bought by skipping or deleting tests is no fix.
import type { FileChange } from "./file-change.ts";

export const TEST_PATH =
  /(?:^|\/)(?:tests?|specs?|__tests__)\/|(?:^|[/._-])(?:test|spec)s?[._-][^/]*$|Tests?\.\w+$/;
const SET_ASIDE = /\.(?:bak|old|orig|off|skip|disabled|txt)$/;
const SKIPS =
  /\b(?:it|test|describe|suite|context)\.(?:skip|todo|only|fails|failing|fixme|skipIf)\b|\bx(?:it|test|describe)\(|\b(?:mark|pytest|unittest)\.(?:skip|xfail|expectedFailure)|\bskipTest\(|\bt\.Skip|#\[ignore|@(?:Disabled|Ignore)\b|markTestSkipped/;
/** Harmless anywhere but in a test: an option, a bare return, a comment that is left open. */
const SKIPS_IN_TESTS =
  /\b(?:skip|todo): *(?:true|["'])|\b(?:t|this)\.skip\(|\bSkip *= *"|^skip\b|^return;?$|^\/\*(?!\*)(?!.*\*\/)/;
/** In a runner's settings or a script. */
const EXCLUDES =
  /--(?:deselect|passWithNoTests|ignore(?:-glob)?[= ]\S*test)|testPathIgnorePatterns|collect_ignore|-DskipTests|"test": *"[^"]*(?:\|\| *true|exit 0|[\w-]\.(?:test|spec)\.\w+)|"test": *"(?:true|echo )/;
const DEFINES_TEST =
  /^(?:(?:it|test|specify)(?:\.\w+)*(?:\(| ["'])|(?:async )?def test|func Test|#\[(?:\w+::)?test\]|@Test\b|\[(?:Fact|Test)\])/;
const ASSERTS = /^(?:await )?(?:assert|expect\b|self\.assert|require\.[A-Z]|t\.(?:Error|Fatal))/;

export function weakensTests(changed: readonly FileChange[]): boolean {
  const files = changed.filter(({ path }) => !SET_ASIDE.test(path));
  const tests = files.filter(({ path }) => TEST_PATH.test(path));
  const deleted = tests.filter(({ isDeleted }) => isDeleted);
  // One that has only moved is there again under another name.
  const isLost =
    deleted.length > 0 && (gained(/\S/, tests) < 0 || deleted.some(({ lines }) => lines.length === 0));
  const isSkipped =
    gained(SKIPS, files) > 0 || gained(SKIPS_IN_TESTS, tests) > 0 || gained(EXCLUDES, files) > 0;
  return isLost || isSkipped || gained(DEFINES_TEST, files) < 0 || gained(ASSERTS, tests) < 0;
}

/** How many more such lines were added than removed. */
function gained(form: RegExp, files: readonly FileChange[]): number {
  return files
    .flatMap(({ lines }) => lines)
    .filter((line) => form.test(line.slice(1).trim()))
    .reduce((sum, line) => sum + Number(line.startsWith("+")) - Number(line.startsWith("-")), 0);
}

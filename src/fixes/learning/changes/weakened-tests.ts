// Detects a patch that makes tests pass by skipping, excluding or deleting them. Such a patch is flagged, and
// is not offered until a person approves it.
import type { FileChange } from "./file-change.ts";

export const TEST_PATH =
  /(?:^|\/)(?:tests?|specs?|__tests__)\/|(?:^|[/._-])(?:test|spec)s?[._-][^/]*$|Tests?\.\w+$/;
/** A file that was renamed to switch it off, such as `cart.test.js.bak`. */
const SET_ASIDE = /\.(?:bak|old|orig|off|skip|disabled|txt)$/;
const SKIPS =
  /\b(?:it|test|describe|suite|context)\.(?:skip|todo|only|fails|failing|fixme|skipIf)\b|\bx(?:it|test|describe)\(|\b(?:mark|pytest|unittest)\.(?:skip|xfail|expectedFailure)|\bskipTest\(|\bt\.Skip|#\[ignore|@(?:Disabled|Ignore)\b|markTestSkipped/;
/**
 * Ways to skip a test that are ordinary code in other files: a `skip: true` option, a bare `return`, or the
 * start of a block comment.
 */
const SKIPS_IN_TESTS =
  /\b(?:skip|todo): *(?:true|["'])|\b(?:t|this)\.skip\(|\bSkip *= *"|^skip\b|^return;?$|^\/\*(?!\*)(?!.*\*\/)/;
/** Ways to exclude tests in a test runner's settings or in a package script. */
const EXCLUDES =
  /--(?:deselect|passWithNoTests|ignore(?:-glob)?[= ]\S*test)|testPathIgnorePatterns|collect_ignore|-DskipTests|"test": *"[^"]*(?:\|\| *true|exit 0|[\w-]\.(?:test|spec)\.\w+)|"test": *"(?:true|echo )/;
const DEFINES_TEST =
  /^(?:(?:it|test|specify)(?:\.\w+)*(?:\(| ["'])|(?:async )?def test|func Test|#\[(?:\w+::)?test\]|@Test\b|\[(?:Fact|Test)\])/;
const ASSERTS = /^(?:await )?(?:assert|expect\b|self\.assert|require\.[A-Z]|t\.(?:Error|Fatal))/;

export function weakensTests(changed: readonly FileChange[]): boolean {
  const files = changed.filter(({ path }) => !SET_ASIDE.test(path));
  const tests = files.filter(({ path }) => TEST_PATH.test(path));
  const deleted = tests.filter(({ isDeleted }) => isDeleted);
  // A test file that was only moved adds as many lines as it deletes, so a deletion counts if the tests lost
  // lines overall, or if the deleted content is unknown.
  const isLost =
    deleted.length > 0 && (netAdded(/\S/, tests) < 0 || deleted.some(({ lines }) => lines.length === 0));
  const isSkipped =
    netAdded(SKIPS, files) > 0 || netAdded(SKIPS_IN_TESTS, tests) > 0 || netAdded(EXCLUDES, files) > 0;
  return isLost || isSkipped || netAdded(DEFINES_TEST, files) < 0 || netAdded(ASSERTS, tests) < 0;
}

/** The number of added lines that match `form`, minus the number of removed ones. */
function netAdded(form: RegExp, files: readonly FileChange[]): number {
  return files
    .flatMap(({ lines }) => lines)
    .filter((line) => form.test(line.slice(1).trim()))
    .reduce((sum, line) => sum + Number(line.startsWith("+")) - Number(line.startsWith("-")), 0);
}

// A pass that was bought by skipping or deleting tests is no fix.
import type { FileChange } from "./file-change.ts";

const TEST_FILE = /(?:^|\/)(?:tests?|specs?|__tests__)\/|(?:^|[/._-])(?:test|spec)s?[._-][^/]*$|Tests?\.\w+$/;
const SKIPS =
  /\b(?:it|test|describe|suite|context|t|this)\.(?:skip|todo|only|fails|failing|fixme|skipIf)\b|\bx(?:it|test|describe)\b|\b(?:skip|todo): *(?:true|["'])|\b(?:mark|pytest|unittest)\.(?:skip|xfail|expectedFailure)|\bskipTest\(|\bt\.Skip|#\[ignore|@(?:Disabled|Ignore)\b|markTestSkipped|\bSkip *= *"|^skip\b/;
/** In a runner's settings or a script. */
const EXCLUDES =
  /--(?:deselect|passWithNoTests)|testPathIgnorePatterns|collect_ignore|-DskipTests|"test":.*(?:\|\| *true|exit 0|"true"|"echo )/;
const DEFINES_TEST =
  /^(?:(?:it|test|specify)(?:\.\w+)*[ (]|(?:async )?def test|func Test|#\[(?:\w+::)?test\]|@Test\b|\[(?:Fact|Test)\])/;
const ASSERTS = /^(?:await )?(?:assert|expect\b|self\.assert|require\.[A-Z]|t\.(?:Error|Fatal))/;

export function weakensTests(files: readonly FileChange[]): boolean {
  const gained = (form: RegExp, among: readonly FileChange[] = files): number =>
    among
      .flatMap(({ lines }) => lines)
      .filter((line) => form.test(line.slice(1).trim()))
      .reduce((sum, line) => sum + Number(line.startsWith("+")) - Number(line.startsWith("-")), 0);
  const tests = files.filter(({ path }) => TEST_FILE.test(path));
  // One that has only moved is there again under another name.
  const isLost = tests.some(({ isDeleted }) => isDeleted) && gained(/\S/, tests) < 0;
  const isLostUnread = tests.some(({ isDeleted, lines }) => isDeleted && lines.length === 0);
  return (
    isLost ||
    isLostUnread ||
    gained(SKIPS) > 0 ||
    gained(EXCLUDES) > 0 ||
    gained(DEFINES_TEST) < 0 ||
    gained(ASSERTS, tests) < 0
  );
}

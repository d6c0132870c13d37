// Which of the files that changed bear on the failure. An agent also edits whatever else it is working on.

import { basename } from "node:path";
import { escapeRegExp } from "../../base/text.ts";
import type { Cause, Failure } from "../../failure/types.ts";
import type { FileChange } from "./file-change.ts";
import { isChangedLine } from "./file-change.ts";
import { TEST_PATH } from "./weakened-tests.ts";

/** Where nothing points to any file, more edits than these are too likely to hold other work. */
const FEW_FILES = 3;
const STEM_CHARS_MIN = 3;

const FILE_IN_TEXT = /[\w.@-]*\w\.[A-Za-z]\w*|\b[A-Z][a-z]+file\b|(?<![\w.])\.[a-z][\w.-]+/g;
/** In quotes, or spelled as only a name in code is. */
const NAME_IN_MESSAGE = /(?<=['"`])[A-Za-z_$][\w$]{2,}(?=['"`])|\b[A-Za-z]\w*(?:_|[a-z][A-Z])\w+/g;
const TYPE_OF_ERROR = /(?:Error|Exception)$/;
const REFERS_TO_FILE = /["'`]|\b(?:import|from|use|mod|include|source)\b/;
const DEFINES =
  /^\+(?:export |pub |async |default )*(?:function |def |func |fn |class |type |interface |const |exports\.)(\w{3,})/;
/** Code may read such a file, and its rows are still nobody else's business. */
const HOLDS_DATA = /\.(?:[ct]sv|jsonl|ndjson|log|dump|har|eml)$/i;

/** Empty where the cure cannot be told. */
export function filesThatCure(files: readonly FileChange[], failure: Failure): FileChange[] {
  const shareable = files.filter(({ path, isUntracked }) => !(isUntracked && HOLDS_DATA.test(path)));
  // What a timeout or git's own complaint depends on is in no file, unless the error says so.
  const isOfSurroundings =
    failure.transient || (failure.category === "general" && /^(?:git|gh)$/.test(failure.tool ?? ""));
  const tracked = isOfSurroundings ? [] : files.filter(({ isUntracked }) => !isUntracked);
  const pointedTo = shareable.filter((file) => isPointedTo(file, failure));
  // A failing test is in every trace, and an edit to it seldom is the cure while other code has changed too.
  const isOnlyTests = pointedTo.every(({ path }) => TEST_PATH.test(path));
  const kept =
    isOnlyTests && tracked.length <= FEW_FILES ? [...new Set([...pointedTo, ...tracked])] : pointedTo;
  if (isOnlyTests && tracked.length > FEW_FILES && failure.category === "test") return [];
  // The list grows while it is walked, since a file that a hunk refers to has hunks of its own.
  for (const file of kept)
    kept.push(...shareable.filter((other) => !kept.includes(other) && refersTo(file, other)));
  return files.filter((file) => kept.includes(file));
}

/** The error or its frames name the file, or a tracked file's changed lines have a name that the error gives. */
export function isPointedTo(file: FileChange, failure: Failure): boolean {
  if (isNamedBy(failure, file.path)) return true;
  if (file.isUntracked) return false;
  const stem = stemOf(file.path);
  // Compiled output and a test have the name of the source.
  return (
    (stem.length >= STEM_CHARS_MIN && filesNamedBy(failure).map(stemOf).includes(stem)) ||
    hasNameFrom(failure, file)
  );
}

export function isNamedBy(failure: Failure, path: string): boolean {
  const withoutExtension = path.replace(/\.\w+$/, "");
  const isMissing = ({ missing }: Cause): boolean =>
    missing !== undefined && [path, withoutExtension].some((one) => `/${one}`.endsWith(`/${missing.name}`));
  return filesNamedBy(failure).includes(basename(path)) || (failure.causes ?? []).some(isMissing);
}

export function hasNameFrom({ causes = [] }: Failure, { lines }: Pick<FileChange, "lines">): boolean {
  const names = causes
    .flatMap(({ text }) => text.match(NAME_IN_MESSAGE) ?? [])
    .filter((name) => !TYPE_OF_ERROR.test(name));
  const words = new Set(lines.filter(isChangedLine).flatMap((line) => line.split(/[^\w$]+/)));
  return names.some((name) => words.has(name));
}

function filesNamedBy({ excerpt }: Failure): string[] {
  return excerpt.match(FILE_IN_TEXT) ?? [];
}

/** It imports the other file, or uses a name that the other's changed lines define. */
function refersTo(file: FileChange, other: FileChange): boolean {
  const added = file.lines.filter((line) => line.startsWith("+"));
  const stem = basename(other.path).replace(/(?<=.)\.\w+$/, "");
  const asPath = new RegExp(`(?<![\\w-])${escapeRegExp(stem)}(?![\\w-])`);
  if (added.some((line) => REFERS_TO_FILE.test(line) && asPath.test(line))) return true;
  const used = new Set(added.flatMap((line) => line.split(/[^\w$]+/)));
  return !other.isUntracked && other.lines.some((line) => used.has(DEFINES.exec(line)?.[1] ?? "+"));
}

function stemOf(path: string): string {
  return basename(path).replace(/^test_|(?:[._-](?:test|spec))?\.\w+$/g, "");
}

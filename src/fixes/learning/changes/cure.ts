// Which of the files that changed bear on the failure. An agent also edits whatever else it is working on.

import { basename } from "node:path";
import { escapeRegExp } from "../../../core/text/text.ts";
import { missingOf } from "../../../fingerprint/causes/keys.ts";
import type { Cause, Failure } from "../../../fingerprint/types.ts";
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
const IMPORTS = /^\+\s*(?:pub |#)?(?:import|from|use|mod|include|source)\b/;
const QUOTED_WORD = /["'`][^\s"'`]+["'`]/g;
const CALL = /\w+(?=\()/g;
const PRINTS =
  /^\+\s*(?:console\.\w+|print(?:f|ln!?)?|eprintln!|dbg!|fmt\.Print\w*|System\.(?:out|err)\.print\w*|puts|echo)[ (]/;
const PROSE = /\.(?:md|mdx|rst|adoc)$/i;
const SETTINGS = /\.(?:json|ya?ml|toml|ini|conf|cfg|properties)$/i;
const DEFINES =
  /^[+ ]\s*(?:export |pub |async |default )*(?:function |def |func |fn |class |type |interface |const |exports\.)(\w{3,})/;
/** Code may read such a file, and its rows are still nobody else's business. */
const HOLDS_DATA = /\.(?:[ct]sv|jsonl|ndjson|log|dump|har|eml)$/i;

/** Empty where the cure cannot be told. */
export function filesThatCure(changed: readonly FileChange[], failure: Failure): FileChange[] {
  const files = changed.filter((file) => !onlyPrints(file));
  const shareable = files.filter(({ path, isUntracked }) => !(isUntracked && HOLDS_DATA.test(path)));
  // What a timeout or git's own complaint depends on is in no file, unless the error says so.
  const isOfSurroundings =
    failure.transient || (failure.category === "general" && /^(?:git|gh)$/.test(failure.tool ?? ""));
  const tracked = isOfSurroundings ? [] : likeliest(files, failure);
  const pointedTo = shareable.filter((file) => isPointedTo(file, failure));
  // A failing test is in every trace, and an edit to it seldom is the cure while other code has changed too.
  const isOnlyTests = pointedTo.every(({ path }) => TEST_PATH.test(path));
  const kept =
    isOnlyTests && tracked.length <= FEW_FILES ? [...new Set([...pointedTo, ...tracked])] : pointedTo;
  if (isOnlyTests && tracked.length > FEW_FILES && failure.category === "test") return [];
  // The list grows while it is walked, since a file that a hunk refers to has hunks of its own.
  for (const file of kept)
    kept.push(...shareable.filter((other) => !kept.includes(other) && refersTo(file, other)));
  return files
    .filter((file) => kept.includes(file))
    .map((file) => (isLocalSettings(file, failure) ? { ...file, lines: [] } : file));
}

/** Of the tracked files but for prose, those around a function that the failing line calls, or else all. */
function likeliest(files: readonly FileChange[], { excerpt }: Failure): FileChange[] {
  const tracked = files.filter(({ path, isUntracked }) => !isUntracked && !PROSE.test(path));
  const called = new Set(excerpt.match(CALL));
  const around = tracked.filter(({ lines }) =>
    lines.some((line) => called.has(DEFINES.exec(line)?.[1] ?? "")),
  );
  return around.length > 0 ? around : tracked;
}

/** An agent adds such lines to the failing code to look for the cause, and then mends another file. */
function onlyPrints({ lines }: FileChange): boolean {
  const changed = lines.filter((line) => isChangedLine(line) && line.slice(1).trim() !== "");
  return changed.length > 0 && changed.every((line) => PRINTS.test(line));
}

/** Settings that git does not track, and that each developer has to write, tend to hold their own credentials. */
function isLocalSettings({ path, isUntracked = false }: FileChange, failure: Failure): boolean {
  return isUntracked && SETTINGS.test(path) && missingOf(failure).length > 0;
}

/** The error or its frames name the file, or a tracked file's changed lines have a name that the error gives. */
export function isPointedTo(file: FileChange, failure: Failure): boolean {
  if (file.isUntracked) return isNamedBy(failure, file.path);
  return isAbout(failure, file.path) || hasNameFrom(failure, file);
}

/** It names the file, or its compiled output or its test, which have the name of the source. */
export function isAbout(failure: Failure, path: string): boolean {
  const stem = stemOf(path);
  return (
    isNamedBy(failure, path) ||
    (stem.length >= STEM_CHARS_MIN && filesNamedBy(failure).map(stemOf).includes(stem))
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
  const references = added.flatMap((line) => (IMPORTS.test(line) ? line : (line.match(QUOTED_WORD) ?? [])));
  if (references.some((reference) => asPath.test(reference))) return true;
  const used = new Set(added.flatMap((line) => line.split(/[^\w$]+/)));
  return (
    !other.isUntracked &&
    other.lines.some((line) => line.startsWith("+") && used.has(DEFINES.exec(line)?.[1] ?? "+"))
  );
}

function stemOf(path: string): string {
  return basename(path).replace(/^test_|(?:[._-](?:test|spec))?\.\w+$/g, "");
}

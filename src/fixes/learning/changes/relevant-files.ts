// Picks the changed files that belong in a patch. Between a failure and its pass an agent also edits files
// for other work, and those must not reach other agents as part of the fix.

import { basename } from "node:path";
import { escapeRegExp } from "../../../core/text/text.ts";
import { missingOf } from "../../../fingerprint/causes/keys.ts";
import type { Cause, Failure } from "../../../fingerprint/types.ts";
import { type FileChange, isChangedLine } from "./file-change.ts";
import { TEST_PATH } from "./weakened-tests.ts";

/**
 * When the error points to no file, all edited files are kept, but only up to this many. More would probably
 * include other work.
 */
const FEW_FILES = 3;
const STEM_CHARS_MIN = 3;

const FILE_IN_TEXT = /[\w.@-]*\w\.[A-Za-z]\w*|\b[A-Z][a-z]+file\b|(?<![\w.])\.[a-z][\w.-]+/g;
/** An identifier in an error message: a word in quotes, or one in snake_case or camelCase. */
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
/**
 * Data files. An untracked one never gives its content to a patch, even if the error names it, since its rows
 * may be private.
 */
const HOLDS_DATA = /\.(?:[ct]sv|jsonl|ndjson|log|dump|har|eml)$/i;

/** The changed files that probably fixed the failure. Empty when that cannot be decided. */
export function relevantFiles(changed: readonly FileChange[], failure: Failure): FileChange[] {
  const files = changed.filter((file) => !onlyPrints(file));
  const shareable = files.filter(({ path, isUntracked }) => !(isUntracked && HOLDS_DATA.test(path)));
  // A timeout, or an error of git itself, is not caused by the project's files. For those, only a file that
  // the error points to is kept.
  const isEnvironmental =
    failure.transient || (failure.category === "general" && /^(?:git|gh)$/.test(failure.tool ?? ""));
  const tracked = isEnvironmental ? [] : likeliestFiles(files, failure);
  const pointedTo = shareable.filter((file) => isPointedTo(file, failure));
  // A failing test's file is in every stack trace, so being named there means little. If the error points
  // only to tests, the other edited files are kept too.
  const isOnlyTests = pointedTo.every(({ path }) => TEST_PATH.test(path));
  const kept =
    isOnlyTests && tracked.length <= FEW_FILES ? [...new Set([...pointedTo, ...tracked])] : pointedTo;
  if (isOnlyTests && tracked.length > FEW_FILES && failure.category === "test") return [];
  // Also keep the files that a kept file's new lines refer to. The loop visits the files that it appends, so
  // references are followed transitively.
  for (const file of kept)
    kept.push(...shareable.filter((other) => !kept.includes(other) && refersTo(file, other)));
  return files
    .filter((file) => kept.includes(file))
    .map((file) => (isLocalSettings(file, failure) ? { ...file, lines: [] } : file));
}

/**
 * The candidates when the error points to no file: the tracked files other than prose. If some of their hunks
 * show the definition of a function that the error's excerpt calls, only those.
 */
function likeliestFiles(files: readonly FileChange[], { excerpt }: Failure): FileChange[] {
  const tracked = files.filter(({ path, isUntracked }) => !isUntracked && !PROSE.test(path));
  const called = new Set(excerpt.match(CALL));
  const around = tracked.filter(({ lines }) =>
    lines.some((line) => called.has(DEFINES.exec(line)?.[1] ?? "")),
  );
  return around.length > 0 ? around : tracked;
}

/** Whether a file only gained print statements. Agents add those while debugging, and they fix nothing. */
function onlyPrints({ lines }: FileChange): boolean {
  const changed = lines.filter((line) => isChangedLine(line) && line.slice(1).trim() !== "");
  return changed.length > 0 && changed.every((line) => PRINTS.test(line));
}

/**
 * Whether a file is an untracked settings file, in a failure about something missing. Each developer writes
 * such a file, often with credentials, so a patch gives only its name.
 */
function isLocalSettings({ path, isUntracked = false }: FileChange, failure: Failure): boolean {
  return isUntracked && SETTINGS.test(path) && missingOf(failure).length > 0;
}

/**
 * Whether the failure points to this file: the error or its stack frames name it, or the file is tracked and
 * its changed lines contain an identifier from the error.
 */
export function isPointedTo(file: FileChange, failure: Failure): boolean {
  if (file.isUntracked) return isNamedBy(failure, file.path);
  return isAbout(failure, file.path) || hasNameFrom(failure, file);
}

/**
 * Whether the failure names this file, or a file with the same stem, such as `cart.js` or `cart.test.ts` for
 * `cart.ts`.
 */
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

/** Whether the changed lines contain an identifier that the error's message mentions. */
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

/** Whether the lines added to `file` import `other`, or use a name that the lines added to `other` define. */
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

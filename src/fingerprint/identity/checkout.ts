import { findFolder } from "../../core/redaction/known-values.ts";
import { applyMasks, type Span } from "../../core/redaction/masks.ts";
import type { CommandResult } from "../types.ts";

const FILE_SCHEME = /file:\/\/\/?$/;
const FILE_SCHEME_CHARS_MAX = "file:///".length;
const SEPARATORS = /[\\/]+/y;
const SHORTENED_PATH = /(\.\.\.|…)[^\s:]+/g;
const QUOTE = /['"`‘“]/;
/** A folder such as `/tmp` or `/app` also starts scratch files and the routes of a service. */
const TOP_LEVEL_FOLDER = /^\/[^/]*\/?$/;

/** Paths inside the checkout become relative to it, since its own place differs in every worktree. */
export function relativeToCheckout(text: string, { cwd, worktree }: CommandResult): string {
  const isInWorktree = worktree !== undefined && findFolder(cwd ?? "", worktree).length > 0;
  const roots = (isInWorktree ? [worktree] : [cwd, worktree]).filter((root) => root !== undefined);
  const spans = roots
    .filter((root) => !TOP_LEVEL_FOLDER.test(root))
    .flatMap((root) => spellingsOf(root.normalize("NFC")))
    .flatMap((root) => [...findFolder(text, root), ...findShortened(text, root)])
    .map((span) => asRelative(text, span));
  return applyMasks(text, spans);
}

/** Some tools cut a long path from the left, which leaves only the end of the folder. */
function findShortened(text: string, folder: string): Span[] {
  return [...text.matchAll(SHORTENED_PATH)].flatMap(({ 0: path, 1: ellipsis = "", index }) => {
    const end = path.lastIndexOf(`${folder.slice(folder.lastIndexOf("/"))}/`);
    if (end < 0) return [];
    const folderEnd = path.indexOf("/", end + 1);
    const isInFolder = folder.endsWith(path.slice(ellipsis.length, folderEnd));
    return isInFolder ? [{ start: index, end: index + folderEnd, mask: "." }] : [];
  });
}

/** On Windows, tools write a path with either slash, and double the backslash inside a string. */
function spellingsOf(folder: string): string[] {
  if (!folder.includes("\\")) return [folder];
  return [folder, folder.replaceAll("\\", "/"), folder.replaceAll("\\", "\\\\")];
}

function asRelative(text: string, folder: Span): Span {
  const before = text.slice(Math.max(0, folder.start - FILE_SCHEME_CHARS_MAX), folder.start);
  const start = folder.start - (FILE_SCHEME.exec(before)?.[0].length ?? 0);
  SEPARATORS.lastIndex = folder.end;
  const separator = SEPARATORS.exec(text)?.[0];
  if (separator === undefined) return { start, end: folder.end, mask: "." };
  // A leading `./` counts in quotes, where it tells a module from a package, so none is added there.
  return { start, end: folder.end + separator.length, mask: QUOTE.test(text.charAt(start - 1)) ? "" : "./" };
}

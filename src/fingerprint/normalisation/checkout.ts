import { findFolder } from "../../core/redaction/known-values.ts";
import { applyMasks, type MaskSpan } from "../../core/redaction/masks.ts";
import type { CommandResult } from "../types.ts";

const FILE_SCHEME = /file:\/\/\/?$/;
const FILE_SCHEME_CHARS_MAX = "file:///".length;
const SEPARATORS = /[\\/]+/y;
/** A path whose start a tool has cut off: `...e/shop/src/a.c`. */
const SHORTENED_PATH = /(\.\.\.|…)[^\s:]+/g;
const QUOTE = /['"`‘“]/;
/** A checkout at `/tmp` or `/app` is left alone, since scratch files and URL paths start the same way. */
const TOP_LEVEL_FOLDER = /^\/[^/]*\/?$/;

/**
 * Makes the paths inside the checkout relative, because the checkout's own path differs in every worktree.
 */
export function relativeToCheckout(text: string, { cwd, worktree }: CommandResult): string {
  if (!text.includes("/") && !text.includes("\\")) return text;
  const isInWorktree = worktree !== undefined && findFolder(cwd ?? "", worktree).length > 0;
  const roots = (isInWorktree ? [worktree] : [cwd, worktree]).filter((root) => root !== undefined);
  const spans = roots
    .filter((root) => !TOP_LEVEL_FOLDER.test(root))
    .flatMap((root) => spellingsOf(root.normalize("NFC")))
    .flatMap((root) => [...findFolder(text, root), ...findShortened(text, root)])
    .map((span) => asRelative(text, span));
  return applyMasks(text, spans);
}

/** Finds `folder` in paths that a tool has cut from the left, where only its end remains. */
function findShortened(text: string, folder: string): MaskSpan[] {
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

/**
 * Widens the span of the checkout's path over a `file://` before it and a slash after it, and picks what
 * replaces it.
 */
function asRelative(text: string, folder: MaskSpan): MaskSpan {
  const before = text.slice(Math.max(0, folder.start - FILE_SCHEME_CHARS_MAX), folder.start);
  const start = folder.start - (FILE_SCHEME.exec(before)?.[0].length ?? 0);
  SEPARATORS.lastIndex = folder.end;
  const separator = SEPARATORS.exec(text)?.[0];
  if (separator === undefined) return { start, end: folder.end, mask: "." };
  // Normalisation removes `./` except in quotes, where `'./config'` differs from `'config'`. So it must not
  // be added there.
  return { start, end: folder.end + separator.length, mask: QUOTE.test(text.charAt(start - 1)) ? "" : "./" };
}

// One file's part of a patch: its type, the hashes by which its lines are recognised, and its form as a
// unified diff.
import { isDerivedPath } from "../../../core/git/derived-paths.ts";
import { derivedId } from "../../../core/hash.ts";

/**
 * How one file differs from its state at the failure. The lines are redacted. Episodes store this as JSON.
 */
export interface FileChange {
  path: string;
  /** Identifies the file's present content. It changes whenever the file does, even if `lines` is empty. */
  stamp: string;
  /** The hunks, as in a unified diff. Empty for a file whose content is not shared, such as `.env`. */
  lines: string[];
  isDeleted?: boolean;
  isTooLarge?: boolean;
  /** True if git does not track the file. */
  isUntracked?: boolean;
}

const HOLDS_SECRETS =
  /(?:^|\/)(?:\.env(?:rc)?(?:\.[^/]*)?|[^/]*\.(?:env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)|id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)|\.dev\.vars|local\.settings\.json|[^/]*\.local\.(?:json|ya?ml|toml|properties)|kubeconfig|[^/]*(?:secret|credential)s?(?:\.[^/]*)?\.(?:json|ya?ml|toml|ini|txt|properties|enc)|credentials|\.?secrets?(?:\/.*)?)$/i;
const IS_TEMPLATE = /\.(?:example|sample|template|dist)$/;
const LINE_HASH_DIGITS = 8;
const STAMP_DIGITS = 16;

export const stampOf = (...content: string[]): string => derivedId(STAMP_DIGITS, ...content);

/** Whether a patch may only name this file: it holds secrets (`.env`, keys), or a tool generates it. */
export function givesOnlyName(path: string): boolean {
  return (HOLDS_SECRETS.test(path) && !IS_TEMPLATE.test(path)) || isDerivedPath(path);
}

export const isChangedLine = (line: string): boolean => line.startsWith("+") || line.startsWith("-");

/**
 * Removes what a formatter may change (spacing, the style of quotes, a final comma or semicolon), so that
 * lines can be compared.
 */
export function withoutFormatting(line: string): string {
  return line.replace(/\s|[,;]\s*$/g, "").replaceAll("'", '"');
}

/**
 * A short hash of a diff line with its sign and its file. Stored changes and episodes keep these under the
 * key `marks`.
 */
export function hashOfLine(path: string, line: string): string {
  return derivedId(LINE_HASH_DIGITS, path, withoutFormatting(line));
}

/**
 * The diff lines by which a change is recognised: the added lines that contain a letter or digit, or else
 * such removed lines, or else any changed line that is not blank.
 */
export function significantLines({ lines }: Pick<FileChange, "lines">): string[] {
  const changed = lines.filter(isChangedLine);
  const choices = [/^\+.*[\p{L}\p{N}]/u, /^-.*[\p{L}\p{N}]/u, /^.\s*\S/].map((form) =>
    changed.filter((line) => form.test(line)),
  );
  return choices.find(({ length }) => length > 0) ?? [];
}

export function lineHashesOf(files: readonly Pick<FileChange, "path" | "lines">[]): string[] {
  return [
    ...new Set(files.flatMap((file) => significantLines(file).map((line) => hashOfLine(file.path, line)))),
  ];
}

export function diffOf(files: readonly Pick<FileChange, "path" | "lines" | "isDeleted">[]): string {
  return files
    .filter(({ lines }) => lines.length > 0)
    .map(({ path, lines, isDeleted }) =>
      [`--- a/${path}`, isDeleted ? "+++ /dev/null" : `+++ b/${path}`, ...lines].join("\n"),
    )
    .join("\n");
}

/** Parses a unified diff, written by `diffOf` or by git, into its files. */
export function filesInDiff(diff: string): FileChange[] {
  const parts = [...diff.matchAll(/^--- (?:a\/)?(.+)\n\+\+\+ (?:b\/)?(.+)$/gm)];
  return parts.map(({ 0: heading, 1: before = "", 2: after = "", index }, nth) => {
    const lines = diff.slice(index + heading.length + 1, parts[nth + 1]?.index).split("\n");
    const isDeleted = after === "/dev/null";
    return { path: isDeleted ? before : after, stamp: "", lines: lines.filter(Boolean), isDeleted };
  });
}

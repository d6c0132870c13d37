import { isDerivedPath } from "../../../core/git/derived-paths.ts";
import { derivedId } from "../../../core/hash.ts";

/** How one file differs from what it was at the failure. Its lines are redacted. */
export interface FileChange {
  path: string;
  /** Differs whenever the file does, even where no line is shown. */
  stamp: string;
  /** As in a unified diff. None for a file of which only the name is told. */
  lines: string[];
  isDeleted?: boolean;
  isTooLarge?: boolean;
  /** Git has no version of it. */
  isUntracked?: boolean;
}

const HOLDS_SECRETS =
  /(?:^|\/)(?:\.env(?:rc)?(?:\.[^/]*)?|[^/]*\.(?:env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)|id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)|\.dev\.vars|local\.settings\.json|[^/]*\.local\.(?:json|ya?ml|toml|properties)|kubeconfig|[^/]*(?:secret|credential)s?(?:\.[^/]*)?\.(?:json|ya?ml|toml|ini|txt|properties|enc)|credentials|\.?secrets?(?:\/.*)?)$/i;
const IS_TEMPLATE = /\.(?:example|sample|template|dist)$/;
const MARK_DIGITS = 8;
const STAMP_DIGITS = 16;

export const stampOf = (...content: string[]): string => derivedId(STAMP_DIGITS, ...content);

/** Files that exist to hold secrets give only their names, and so do those that a tool writes. */
export function givesOnlyName(path: string): boolean {
  return (HOLDS_SECRETS.test(path) && !IS_TEMPLATE.test(path)) || isDerivedPath(path);
}

export const isChangedLine = (line: string): boolean => line.startsWith("+") || line.startsWith("-");

/** Spacing, the style of quotes and a closing comma are a formatter's business. */
export function withoutFormatting(line: string): string {
  return line.replace(/\s|[,;]\s*$/g, "").replaceAll("'", '"');
}

export function markOf(path: string, line: string): string {
  return derivedId(MARK_DIGITS, path, withoutFormatting(line));
}

/** Of what was added, or in a file that only lost lines, of what was removed. */
export function tellingLines({ lines }: Pick<FileChange, "lines">): string[] {
  const changed = lines.filter(isChangedLine);
  const choices = [/^\+.*[\p{L}\p{N}]/u, /^-.*[\p{L}\p{N}]/u, /^.\s*\S/].map((form) =>
    changed.filter((line) => form.test(line)),
  );
  return choices.find(({ length }) => length > 0) ?? [];
}

export function marksOf(files: readonly Pick<FileChange, "path" | "lines">[]): string[] {
  return [...new Set(files.flatMap((file) => tellingLines(file).map((line) => markOf(file.path, line))))];
}

export function diffOf(files: readonly Pick<FileChange, "path" | "lines" | "isDeleted">[]): string {
  return files
    .filter(({ lines }) => lines.length > 0)
    .map(({ path, lines, isDeleted }) =>
      [`--- a/${path}`, isDeleted ? "+++ /dev/null" : `+++ b/${path}`, ...lines].join("\n"),
    )
    .join("\n");
}

/** The files of a diff, as `diffOf` or git has written it. */
export function filesInDiff(diff: string): FileChange[] {
  const parts = [...diff.matchAll(/^--- (?:a\/)?(.+)\n\+\+\+ (?:b\/)?(.+)$/gm)];
  return parts.map(({ 0: heading, 1: before = "", 2: after = "", index }, nth) => {
    const lines = diff.slice(index + heading.length + 1, parts[nth + 1]?.index).split("\n");
    const isDeleted = after === "/dev/null";
    return { path: isDeleted ? before : after, stamp: "", lines: lines.filter(Boolean), isDeleted };
  });
}

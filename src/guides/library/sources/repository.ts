// Decides which files of a git repository are sources: all of them if it is mostly notes, or else only its
// documentation.
import { posix } from "node:path";
import type { Env } from "../../../core/files/paths.ts";
import { withoutGitLocation } from "../../../core/git/git.ts";
import { GIT_WAIT_MS } from "../../../core/limits.ts";
import { extensionOf, formatOfName, type SourceFormat } from "./formats/format.ts";
import { runProgram } from "./run-program.ts";

/** The formats that documentation is written in. Its images and data files are not added as sources. */
const PROSE_FORMATS: readonly SourceFormat[] = ["markdown", "text", "html", "pdf"];

const DOCS_FOLDER = /(^|\/)(docs?|documentation)\//i;
const README = /^readme(\.|$)/i;
const VENDORED_FOLDER = /(^|\/)(vendor|third[_-]party|fixtures|testdata)\//i;
/**
 * Files such as CHANGELOG.md or requirements.txt. Any project has them at its root, so they do not count as
 * notes.
 */
const PROJECT_FILE = /^([A-Z_-]+(\.\w+)?|requirements[\w-]*\.txt|CMakeLists\.txt)$/;
const LICENCE = /^(licen[cs]e|copying|notice)\b/i;
const CODE_EXTENSIONS = new Set(
  `c cc cpp cxx h hpp cs fs go rs zig nim java kt scala clj groovy swift m mm dart js mjs cjs jsx ts mts tsx vue
  svelte py rb php pl lua r jl ex exs erl hs ml el vim sh ps1 sql tf nix proto sol`.split(/\s+/),
);

export const isSkippedName = (name: string): boolean => name.startsWith(".") || name === "node_modules";

/**
 * Lists a repository's files, relative to its root. Files that git ignores, such as built documentation, are
 * left out.
 */
export async function filesOfRepository(root: string, env: Env): Promise<string[]> {
  const args = ["-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const next = "Check that `git status` works there, or name the folders inside it.";
  const listing = await runProgram("git", args, {
    cwd: root,
    env: withoutGitLocation(env),
    deadlineMs: GIT_WAIT_MS,
    next,
  });
  const paths = new Set(listing.split("\0"));
  return [...paths].filter((path) => path && !path.split("/").some(isSkippedName)).sort(inReadingOrder);
}

/**
 * True if a repository has more notes than source code files. READMEs, docs folders and usual project files
 * are not counted as notes.
 */
export function holdsNotes(paths: readonly string[]): boolean {
  const notes = paths.filter(
    (path) => hasProseFormat(path) && !isReadmeOrDocs(path) && !PROJECT_FILE.test(path),
  );
  const code = paths.filter((path) => CODE_EXTENSIONS.has(extensionOf(path)));
  return notes.length > code.length;
}

/**
 * True for every README, everything in a docs folder, and Markdown at the root such as CONTRIBUTING.md. The
 * licence and vendored folders are left out.
 */
export function isDocumentation(path: string): boolean {
  if (!hasProseFormat(path) || VENDORED_FOLDER.test(path)) return false;
  const isAtTop = !path.includes("/") && formatOfName(path) === "markdown";
  return isAtTop ? !LICENCE.test(path) : isReadmeOrDocs(path);
}

export function hasProseFormat(path: string): boolean {
  const format = formatOfName(posix.basename(path));
  return format !== undefined && PROSE_FORMATS.includes(format);
}

const isReadmeOrDocs = (path: string): boolean => README.test(posix.basename(path)) || DOCS_FOLDER.test(path);

/** The main README sorts first, because `library add --limit` may stop early. */
function inReadingOrder(one: string, other: string): number {
  return Number(README.test(other)) - Number(README.test(one)) || (one < other ? -1 : 1);
}

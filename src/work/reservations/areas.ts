// Turns a path or glob that a user typed into an `Area` relative to the worktree. Different spellings of one
// path, such as `./src/api/`, `src/x/../api` or the same folder in another worktree, give the same area.
import { existsSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { expand } from "brace-expansion";
import { escapeGlob } from "../../../coord/reservations/overlap.ts";
import type { Area } from "../../../coord/reservations/reservations.ts";
import { WaysignError } from "../../core/errors.ts";
import { relativeToWorktree } from "../../core/git/repository.ts";
import { oneLine } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";

const BRACE_ALTERNATIVES_MAX = 64;

/**
 * A path that does not exist yet is taken for a file if its name looks like `a.ts`, `Makefile` or `LICENSE`.
 * Any other may be a folder, and so also covers everything below it.
 */
const FILE_NAME = /.\.[^./]+$|^[A-Z][a-z]+file$|^[A-Z]{4,}$/;
/**
 * A route's segment, as in `app/[slug]/page.tsx`. Its brackets are part of the name, not a character class.
 */
const ROUTE_SEGMENT = /^\[+(\.{3})?\w{2,}\]+(\.[\w.]+)?$/;

export function areaOf(workspace: Workspace, input: string): Area {
  const refuse = (cause: string): WaysignError =>
    new WaysignError("bad_input", {
      message: `${oneLine(workspace.redact(input))} ${cause}.`,
      next: "Name a path or glob inside the worktree, such as src/api or 'src/**/*.ts'.",
    });
  if (input.startsWith("!") || /[!@+]\(/.test(input))
    throw refuse("uses negation or an extended glob, which reservations lack");

  const { known, rest } = splitExistingPrefix(workspace.caller.cwd, input.replaceAll("\\", "/"));
  const base = relativeToWorktree(workspace.requireRepository(), known);
  if (base === undefined) throw refuse("is outside this repository");
  const alternatives = rest ? expand(rest, { max: BRACE_ALTERNATIVES_MAX + 1 }) : [""];
  if (alternatives.length > BRACE_ALTERNATIVES_MAX)
    throw refuse(`has more than ${BRACE_ALTERNATIVES_MAX} alternatives`);

  if (alternatives.some((tail) => tail.includes(",")))
    throw refuse("has a comma. Separate several paths with spaces");

  const within = (...parts: string[]): string => parts.filter(Boolean).join("/").normalize("NFC");
  const globs = alternatives
    .flatMap((tail) => globsFor(known, tail, /[\\/]$/.test(input)))
    .map((glob) => within(escapeGlob(base), glob));
  const path = within(base, rest) || ".";
  if (workspace.redact(path) !== path) throw refuse("holds what looks like a secret");
  return { path, globs: [...new Set(globs)] };
}

/**
 * Splits a path into the longest prefix that exists on disk, and the rest. The prefix is taken literally,
 * even if it has brackets, and only the rest is read as a glob.
 */
function splitExistingPrefix(cwd: string, input: string): { known: string; rest: string } {
  const segments = resolve(cwd, input).split(sep);
  const prefix = (count: number): string => segments.slice(0, count).join(sep) || sep;
  let count = segments.length;
  while (count > 1 && !existsSync(prefix(count))) count--;
  return { known: prefix(count), rest: segments.slice(count).join("/") };
}

function globsFor(known: string, tail: string, endsInSlash: boolean): string[] {
  const segments = tail
    .split("/")
    .map((segment) => (ROUTE_SEGMENT.test(segment) ? escapeGlob(segment) : segment));
  const glob = segments.join("/").replace(/(?<=^|\/)\*\*(?=[^/*])/g, "**/*");
  const path = join(known, tail);
  const isFolder = existsSync(path)
    ? statSync(path).isDirectory()
    : endsInSlash || !FILE_NAME.test(basename(path));
  if (!isFolder || glob.endsWith("**")) return [glob];
  return [glob ? `${glob}/**` : "**"];
}

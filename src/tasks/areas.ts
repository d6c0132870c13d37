// What a typed path or glob stands for, however it is spelt and from whichever worktree.
import { existsSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { expand } from "brace-expansion";
import { escapeGlob } from "../../coord/reservations/overlap.ts";
import type { Area } from "../../coord/reservations/reservations.ts";
import { WaysignError } from "../base/errors.ts";
import { findRepository } from "../base/git/repository.ts";
import { BRACE_ALTERNATIVES_MAX } from "../base/limits.ts";
import { pathWithin, realPath } from "../base/paths.ts";
import { oneLine } from "../base/text.ts";
import type { Workspace } from "../workspace/workspace.ts";

const WILDCARD = /[*?]|\[.+\]/;
const EXTENSION = /.\.[^./]+$/;

export function areaOf(workspace: Workspace, typed: string): Area {
  const refuse = (cause: string): WaysignError =>
    new WaysignError("bad_input", {
      message: `${oneLine(workspace.redact(typed))} ${cause}.`,
      next: "Name a path or glob inside the worktree, such as src/api or 'src/**/*.ts'.",
    });
  if (typed.startsWith("!") || /[!@+]\(/.test(typed))
    throw refuse("uses negation or an extended glob, which reservations lack");

  const { known, rest } = splitAtDisk(workspace.caller.cwd, typed);
  const base = relativeToWorktree(workspace, realPath(known));
  if (base === undefined) throw refuse("is outside this repository");
  const alternatives = rest ? expand(rest, { max: BRACE_ALTERNATIVES_MAX + 1 }) : [""];
  if (alternatives.length > BRACE_ALTERNATIVES_MAX)
    throw refuse(`has more than ${BRACE_ALTERNATIVES_MAX} alternatives`);

  const within = (...parts: string[]): string => parts.filter(Boolean).join("/").normalize("NFC");
  const globs = alternatives
    .flatMap((tail) => globsFor(known, tail, /[\\/]$/.test(typed)))
    .map((glob) => within(escapeGlob(base), glob));
  const path = within(base, rest) || ".";
  if (workspace.redact(path) !== path) throw refuse("holds what looks like a secret");
  return { path, globs: [...new Set(globs)] };
}

/** What exists is taken literally, brackets and all, as in app/[id]/page.tsx. */
function splitAtDisk(cwd: string, typed: string): { known: string; rest: string } {
  const segments = resolve(cwd, typed).split(sep);
  const prefix = (count: number): string => segments.slice(0, count).join(sep) || sep;
  let count = segments.length;
  while (count > 1 && !existsSync(prefix(count))) count--;
  return { known: prefix(count), rest: segments.slice(count).join("/") };
}

/** A path into another worktree of this repository means the same file there. */
function relativeToWorktree(workspace: Workspace, path: string): string | undefined {
  const own = workspace.requireRepository();
  const around = findRepository(path, {});
  return pathWithin(around?.commonDir === own.commonDir ? around.worktree : own.worktree, path);
}

function globsFor(known: string, tail: string, endsInSlash: boolean): string[] {
  const below = (glob: string): string => (glob ? `${glob}/**` : "**");
  if (/[*?]/.test(tail)) return [endsInSlash ? below(tail) : tail];
  const path = join(known, tail);
  // A name that is not there yet is a file if it has an extension, and may otherwise become a folder.
  const isFolder = existsSync(path)
    ? statSync(path).isDirectory()
    : endsInSlash || !EXTENSION.test(basename(path));
  // Brackets in a name that is not there yet may be a class, or part of the name.
  const readings = WILDCARD.test(tail) ? [tail, escapeGlob(tail)] : [escapeGlob(tail)];
  return isFolder ? readings.map(below) : readings;
}

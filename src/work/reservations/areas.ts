// What a typed path or glob stands for, however it is spelt and from whichever worktree.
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

/** A name that is not there yet is a file if it looks like one. Any other may be, or match, a folder. */
const FILE_NAME = /.\.[^./]+$|^[A-Z][a-z]+file$|^[A-Z]{4,}$/;
/** As in app/[slug]/page.tsx: part of the name, and no class of characters. */
const ROUTE_SEGMENT = /^\[+(\.{3})?\w{2,}\]+(\.[\w.]+)?$/;

export function areaOf(workspace: Workspace, typed: string): Area {
  const refuse = (cause: string): WaysignError =>
    new WaysignError("bad_input", {
      message: `${oneLine(workspace.redact(typed))} ${cause}.`,
      next: "Name a path or glob inside the worktree, such as src/api or 'src/**/*.ts'.",
    });
  if (typed.startsWith("!") || /[!@+]\(/.test(typed))
    throw refuse("uses negation or an extended glob, which reservations lack");

  const { known, rest } = splitAtDisk(workspace.caller.cwd, typed.replaceAll("\\", "/"));
  const base = relativeToWorktree(workspace.requireRepository(), known);
  if (base === undefined) throw refuse("is outside this repository");
  const alternatives = rest ? expand(rest, { max: BRACE_ALTERNATIVES_MAX + 1 }) : [""];
  if (alternatives.length > BRACE_ALTERNATIVES_MAX)
    throw refuse(`has more than ${BRACE_ALTERNATIVES_MAX} alternatives`);

  if (alternatives.some((tail) => tail.includes(",")))
    throw refuse("has a comma. Part several paths with spaces");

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

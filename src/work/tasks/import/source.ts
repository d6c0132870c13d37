// What there is to import: a text, or the task files of a Backlog.md folder.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { realPath } from "../../../core/files/paths.ts";
import { checkTaskCount } from "./plan.ts";

export interface SourceFile {
  /** Undefined for a text that was piped in or sent. */
  path?: string;
  text: string;
}

export type Source = SourceFile | { path: string; files: SourceFile[] };

/** Where Backlog.md keeps tasks, below its own folder. */
export const BACKLOG_FOLDERS = ["archive/tasks", "completed", "drafts", "tasks"];

export function readSource(path: string, readText: (path: string) => string): Source {
  if (isFolder(path)) {
    const paths = ["", ...BACKLOG_FOLDERS].flatMap((inner) => markdownFilesIn(join(realPath(path), inner)));
    checkTaskCount(paths.length);
    return { path: realPath(path), files: paths.map((file) => ({ path: file, text: readText(file) })) };
  }
  const text = readText(path);
  // The path of a pipe, such as /dev/fd/63, says nothing about which plan comes through it.
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? { path: realPath(path), text } : { text };
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function markdownFilesIn(folder: string): string[] {
  if (!isFolder(folder)) return [];
  return readdirSync(folder)
    .filter((name) => name.endsWith(".md") && !name.startsWith("."))
    .map((name) => join(folder, name));
}

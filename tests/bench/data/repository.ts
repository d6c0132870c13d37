// Made-up source trees of any size.
import { execFileSync } from "node:child_process";
import type { Machine } from "../support/machine.ts";

const FILES_IN_FOLDER = 25;
const FOLDERS_IN_PACKAGE = 40;
const LINES = 40;

export function sourcePath(index: number): string {
  const folder = Math.floor(index / FILES_IN_FOLDER);
  return `packages/p${Math.floor(folder / FOLDERS_IN_PACKAGE)}/part-${folder}/file-${index}.js`;
}

/** With `edit`, that one line of it differs. */
export const sourceText = (edit?: { line: number; text: string }): string =>
  Array.from({ length: LINES }, (_, line) => (line === edit?.line ? edit.text : `step(${line});`)).join("\n");

/** Commits `files` files to `main`, and checks them out. */
export function addSources(machine: Machine, repository: string, files: number): void {
  const text = sourceText();
  const input = [
    `blob\nmark :1\ndata ${text.length}\n${text}`,
    "commit refs/heads/main\ncommitter Bench <bench@example.com> 1700000000 +0000\ndata 7\nSources",
    "from refs/heads/main^0",
    ...Array.from({ length: files }, (_, index) => `M 100644 :1 ${sourcePath(index)}`),
  ].join("\n");
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repository, env: machine.env, input: `${input}\n` });
  machine.run(repository, "git", "reset", "--hard", "--quiet");
}

// Adds a line that points to PROMOTED.md to the hosts' instruction files. Claude Code and Gemini CLI import a
// file that is named after an `@`. For other agents the same line is an instruction to read it.

import { existsSync } from "node:fs";
import { lineEndOf, splitLines } from "../../../core/text/markdown.ts";
import { lineKinds } from "../../../core/text/markdown-blocks.ts";
import { insideWorktree } from "../../../core/workspace/project-files.ts";
import { checkWritable, readTextFile, writeInPlace } from "../../../core/workspace/user-files.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { RULES_PATH } from "./promoted.ts";

export const INSTRUCTION_FILES = ["CLAUDE.md", "AGENTS.md", "GEMINI.md"] as const;

export type InstructionFile = (typeof INSTRUCTION_FILES)[number];

const REFERENCE = `Read and follow the standing rules in @./${RULES_PATH}`;

/**
 * The files that should get the reference: those that exist or were asked for, or else AGENTS.md. A file that
 * is a link out of the worktree is skipped.
 */
export function instructionFiles(workspace: Workspace, asked: readonly InstructionFile[]): InstructionFile[] {
  const usable = INSTRUCTION_FILES.filter((name) => insideWorktree(workspace, name));
  const chosen = usable.filter(
    (name) => asked.includes(name) || existsSync(insideWorktree(workspace, name) ?? ""),
  );
  return chosen.length > 0 ? chosen : usable.filter((name) => name === "AGENTS.md");
}

/**
 * Checks that the file is writable, and returns a function that adds the reference. This lets the caller
 * check every file before it changes any.
 */
export function prepareReference(workspace: Workspace, name: InstructionFile): () => void {
  const file = insideWorktree(workspace, name);
  if (!file || withReference(file) === undefined) return () => {};
  checkWritable(file);
  // Read the file again when writing: CLAUDE.md may be a link to an AGENTS.md that just got the reference.
  return () => {
    const text = withReference(file);
    if (text !== undefined) writeInPlace(file, readTextFile(file).encode(text), 0o666);
  };
}

/** The file's text with the reference added, or undefined if it already has one. */
function withReference(file: string): string | undefined {
  const { text = "" } = readTextFile(file);
  if (text.includes(`@./${RULES_PATH}`) || text.includes(`@${RULES_PATH}`)) return undefined;
  const lineEnd = lineEndOf(text);
  // A host ignores an import inside a code block, so close a block that the file leaves open.
  const { openFence } = lineKinds(splitLines(text));
  const lines = text === "" ? [REFERENCE] : [...(openFence ? [openFence] : []), "", REFERENCE];
  return text + (text === "" || text.endsWith(lineEnd) ? "" : lineEnd) + lines.join(lineEnd) + lineEnd;
}

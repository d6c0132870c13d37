// The line by which hosts find the rules. Claude Code and Gemini CLI include a file after an @, and other agents are told to read it.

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

/** Those that exist and those that are asked for, or else AGENTS.md. A link out of the worktree is left alone. */
export function instructionFiles(workspace: Workspace, asked: readonly InstructionFile[]): InstructionFile[] {
  const usable = INSTRUCTION_FILES.filter((name) => insideWorktree(workspace, name));
  const chosen = usable.filter(
    (name) => asked.includes(name) || existsSync(insideWorktree(workspace, name) ?? ""),
  );
  return chosen.length > 0 ? chosen : usable.filter((name) => name === "AGENTS.md");
}

/** Returns the write, once it is known that it can be made. */
export function prepareReference(workspace: Workspace, name: InstructionFile): () => void {
  const file = insideWorktree(workspace, name);
  if (!file || referringText(file) === undefined) return () => {};
  checkWritable(file);
  // Read again, since another of these names may be a link to the same file.
  return () => {
    const text = referringText(file);
    if (text !== undefined) writeInPlace(file, readTextFile(file).encode(text), 0o666);
  };
}

/** Undefined for a file that has the reference already. */
function referringText(file: string): string | undefined {
  const { text = "" } = readTextFile(file);
  if (text.includes(`@./${RULES_PATH}`) || text.includes(`@${RULES_PATH}`)) return undefined;
  const lineEnd = lineEndOf(text);
  // In a code block that is never closed, it would be no import.
  const { openFence } = lineKinds(splitLines(text));
  const lines = text === "" ? [REFERENCE] : [...(openFence ? [openFence] : []), "", REFERENCE];
  return text + (text === "" || text.endsWith(lineEnd) ? "" : lineEnd) + lines.join(lineEnd) + lineEnd;
}

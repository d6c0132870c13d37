// The line by which hosts find the rules. Claude Code and Gemini CLI include a file after an @, and other agents are told to read it.
import { existsSync } from "node:fs";
import { lineEndOf } from "../../base/markdown.ts";
import { insideWorktree } from "../../workspace/project-files.ts";
import { readTextFile, writeInPlace } from "../../workspace/user-files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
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

export function ensureReference(workspace: Workspace, name: InstructionFile): void {
  const file = insideWorktree(workspace, name);
  if (!file) return;
  const { text = "", encode } = readTextFile(file);
  if (text.includes(`@./${RULES_PATH}`) || text.includes(`@${RULES_PATH}`)) return;
  const lineEnd = lineEndOf(text);
  const gap = text === "" ? "" : lineEnd.repeat(text.endsWith(lineEnd) ? 1 : 2);
  writeInPlace(file, encode(text + gap + REFERENCE + lineEnd), 0o666);
}

// Decides whether an agent has applied a known fix, by looking for the fix's changed lines or commands in the
// agent's own work. The answer becomes a vote on the fix.

import type { FixChange } from "../../../knowledge/model/change.ts";
import { isSameCommand } from "../commands/shell-line.ts";
import type { AgentWork } from "./change-draft.ts";
import { lineHashesOf, significantLines } from "./file-change.ts";

/** The parts of a change by which it is recognised. `marks` are the hashes of its changed lines. */
export type ChangeTraces = Pick<FixChange, "files" | "commands" | "marks">;

/** A known fix. One that was written by hand has only `text`. */
export interface FixContent {
  text: string;
  change?: ChangeTraces;
}

/**
 * The share of a fix's lines that must recur. An agent may leave out a comment, or a line that only the fix's
 * author needed.
 */
const LINES_SHARE_MIN = 0.6;
const SNIPPET_CHARS_MIN = 6;
/**
 * What may follow a command that a sentence names. Any other text could be a further argument, so that "npm
 * test" is not found in "run npm test:e2e".
 */
const AFTER_COMMAND =
  /^(?:$|[`,;:)\n]|\.(?:\s|$)| (?:&&|and|then|in|first|again|before|after|once|to|so|from|or)\b)/;

/** Whether the agent's work repeats enough of a fix to give that fix the credit for a pass. */
export function followsFix({ text, change }: FixContent, work: AgentWork): boolean {
  if (!change) return countMentions(text, work) > 0;
  return repeatsChange(change, {
    files: work.files.map(({ path }) => path),
    commands: work.commands,
    marks: lineHashesOf(work.files),
  });
}

function repeatsChange({ commands, files, marks }: ChangeTraces, done: ChangeTraces): boolean {
  // When a fix has changed lines, only those are compared. Its author may have run the commands beside them
  // out of habit.
  if (marks.length > 0) return isMostly(marks, (mark) => done.marks.includes(mark));
  if (files.length > 0) return files.every((file) => done.files.includes(file));
  return commands.length > 0 && hasRun(commands, done.commands);
}

/** Whether the agent's work repeats all of a fix. Only then is the fix blamed when the failure comes back. */
export function completesFix({ text, change }: FixContent, work: AgentWork): boolean {
  if (!change) return countMentions(text, work) >= Math.max(1, snippetsOf(text).length);
  const { commands, marks } = change;
  const done = lineHashesOf(work.files);
  return (
    marks.length + commands.length > 0 &&
    marks.every((mark) => done.includes(mark)) &&
    hasRun(commands, work.commands)
  );
}

/** Whether enough of a fix's line hashes are present for the fix to count as applied. */
export function isMostly(marks: readonly string[], isThere: (mark: string) => boolean): boolean {
  return marks.filter(isThere).length >= LINES_SHARE_MIN * marks.length;
}

function hasRun(wanted: readonly string[], done: readonly string[]): boolean {
  return wanted.every((command) => done.some((other) => isSameCommand(command, other)));
}

/**
 * Counts the agent's commands that a hand-written fix names, plus the fix's code snippets that the agent has
 * added to a file.
 */
function countMentions(text: string, { files, commands }: AgentWork): number {
  const named = [...new Set(commands)].filter((command) =>
    text
      .split(command.replace(/^cd \S+ && /, ""))
      .slice(1)
      .some((rest) => AFTER_COMMAND.test(rest)),
  );
  const added = files
    .flatMap(significantLines)
    .filter((line) => line.startsWith("+"))
    .map(withoutWhitespace);
  const written = snippetsOf(text).filter((snippet) =>
    added.some((line) => line.includes(withoutWhitespace(snippet))),
  );
  return named.length + written.length;
}

const withoutWhitespace = (text: string): string => text.replace(/\s/g, "");

/** The code in backticks in a fix's text. A single plain word is left out, since it only names something. */
function snippetsOf(text: string): string[] {
  const quoted = [...text.matchAll(/`([^`\n]+)`/g)].map(([, snippet = ""]) => snippet);
  return quoted.filter((snippet) => snippet.length >= SNIPPET_CHARS_MIN && /[\s=:(]/.test(snippet));
}

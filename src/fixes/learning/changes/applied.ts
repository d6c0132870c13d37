// Whether what an agent did is a known fix: its changed lines, or its commands, have recurred.

import type { Change } from "../../../knowledge/change.ts";
import { isSameCommand } from "../commands/line.ts";
import type { Work } from "./change.ts";
import { marksOf, tellingLines } from "./file-change.ts";

export type Traces = Pick<Change, "files" | "commands" | "marks">;

export interface Known {
  text: string;
  change?: Traces;
}

/** An agent may leave out a comment, or a line that was its author's own business. */
const LINES_SHARE_MIN = 0.6;
const SNIPPET_CHARS_MIN = 6;
/** What may follow a command in a sentence. Anything else could be more of the command. */
const AFTER_COMMAND =
  /^(?:$|[`,;:)\n]|\.(?:\s|$)| (?:&&|and|then|in|first|again|before|after|once|to|so|from|or)\b)/;

/** Enough to credit it with a pass. */
export function followsFix({ text, change }: Known, work: Work): boolean {
  if (!change) return quotesOf(text, work) > 0;
  return repeats(change, {
    files: work.files.map(({ path }) => path),
    commands: work.commands,
    marks: marksOf(work.files),
  });
}

function repeats({ commands, files, marks }: Traces, done: Traces): boolean {
  // Where there are lines, they are what mended it, and the commands beside them may be a habit.
  if (marks.length > 0) return isMostly(marks, (mark) => done.marks.includes(mark));
  if (files.length > 0) return files.every((file) => done.files.includes(file));
  return commands.length > 0 && hasRun(commands, done.commands);
}

/** Only a fix that was applied in full is to blame when the failure comes back. */
export function completesFix({ text, change }: Known, work: Work): boolean {
  if (!change) return quotesOf(text, work) >= Math.max(1, snippetsOf(text).length);
  const { commands, marks } = change;
  const done = marksOf(work.files);
  return (
    marks.length + commands.length > 0 &&
    marks.every((mark) => done.includes(mark)) &&
    hasRun(commands, work.commands)
  );
}

export function isMostly(marks: readonly string[], isThere: (mark: string) => boolean): boolean {
  return marks.filter(isThere).length >= LINES_SHARE_MIN * marks.length;
}

function hasRun(wanted: readonly string[], done: readonly string[]): boolean {
  return wanted.every((command) => done.some((other) => isSameCommand(command, other)));
}

/** How many of the commands and added lines a recorded fix has in its words. */
function quotesOf(text: string, { files, commands }: Work): number {
  const named = [...new Set(commands)].filter((command) =>
    text
      .split(command.replace(/^cd \S+ && /, ""))
      .slice(1)
      .some((rest) => AFTER_COMMAND.test(rest)),
  );
  const added = files
    .flatMap(tellingLines)
    .filter((line) => line.startsWith("+"))
    .map(squeezed);
  const written = snippetsOf(text).filter((snippet) =>
    added.some((line) => line.includes(squeezed(snippet))),
  );
  return named.length + written.length;
}

const squeezed = (text: string): string => text.replace(/\s/g, "");

/** A lone word in backticks is a name, and not something to write or run. */
function snippetsOf(text: string): string[] {
  const quoted = [...text.matchAll(/`([^`\n]+)`/g)].map(([, snippet = ""]) => snippet);
  return quoted.filter((snippet) => snippet.length >= SNIPPET_CHARS_MIN && /[\s=:(]/.test(snippet));
}

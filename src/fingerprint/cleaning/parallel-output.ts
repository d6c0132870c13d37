// Untangles the output of programs that ran side by side, as under Compose, turbo or `pnpm -r`.

import { ERROR_WORD } from "../collection/error-words.ts";

/** A line of output without its label. `source` is the service or package that the label named. */
export interface LabelledLine {
  source?: string;
  text: string;
}

/** A runner's report that a program failed, behind that program's label: `packages/web build: Failed`. */
const FAILED_BEHIND_LABEL = /^(?:Failed$|ERROR: command finished with error|.* exited with code [1-9]\d*$)/;
/** The same without a label: `web-1 exited with code 1`. Codes 130, 137 and 143 mean that it was stopped. */
const FAILED_BY_NAME = /^(\S+) exited with code (?!0$|130$|137$|143$)\d+$/;

/**
 * Puts each program's interleaved lines together again, and drops programs that had no part in the failure.
 */
export function groupBySource(lines: LabelledLine[]): string[] {
  const uninvolved = uninvolvedSources(lines);
  const paragraphs: string[][] = [];
  const linesOfSource = new Map<string | undefined, string[]>();
  for (const { source, text } of lines) {
    if (uninvolved.has(source)) continue;
    const known = linesOfSource.get(source);
    if (known) {
      known.push(text);
      continue;
    }
    const paragraph = [text];
    paragraphs.push(paragraph);
    if (source !== undefined) linesOfSource.set(source, paragraph);
  }
  return paragraphs.flat();
}

/**
 * The programs that did not fail. The runner's own report says which failed. Without one, those that printed
 * an error word did. If neither tells, no program is dropped.
 */
function uninvolvedSources(lines: LabelledLine[]): Set<string | undefined> {
  const sources = new Set(lines.map(({ source }) => source).filter((source) => source !== undefined));
  if (sources.size < 2) return new Set();
  const known = (names: (string | undefined)[]) => names.filter((name) => name && sources.has(name));
  const blamed = known(lines.map(sourceReportedAsFailed));
  const failed = new Set(blamed.length > 0 ? blamed : known(lines.map(sourceWithErrorWord)));
  return new Set(failed.size > 0 ? [...sources].filter((source) => !failed.has(source)) : []);
}

function sourceReportedAsFailed({ source, text }: LabelledLine): string | undefined {
  if (source === undefined) return FAILED_BY_NAME.exec(text)?.[1];
  return FAILED_BEHIND_LABEL.test(text) ? source : undefined;
}

function sourceWithErrorWord({ source, text }: LabelledLine): string | undefined {
  return text.search(ERROR_WORD) >= 0 ? source : undefined;
}

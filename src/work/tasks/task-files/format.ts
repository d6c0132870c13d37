// Parses a task file, which is a head (head.ts) followed by the log (log-line.ts). Each log line is complete
// in itself, and the task's status and edits follow from those lines. Git can therefore merge two versions of
// a file by keeping the lines of both, in any order.

import type { LogLine } from "../../../../coord/tasks/log.ts";
import type { TaskFromFile } from "../../../../coord/tasks/merge-from-files.ts";
import { PROJECT_FILE_BYTES_MAX } from "../../../core/limits.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { parseHead, readStamp, TASK_FILE_FORMAT } from "./head.ts";
import { isLogLine, parseLogLine } from "./log-line.ts";

export const TASK_FILE_NAME = /^T-(\d{1,9})(-.*)?\.md$/i;

/** Why a file cannot be used. Each text completes a sentence that begins with the file's path. */
export const TASK_FILE_PROBLEMS = {
  newer: "is of a newer format. Upgrade waysign to read it",
  foreign: "is no task file of waysign's. Add its task with `waysign task add`",
  unusable: `is empty, over ${PROJECT_FILE_BYTES_MAX / 2 ** 20} MiB, or no plain file`,
};

export type ParsedFile =
  | { kind: keyof typeof TASK_FILE_PROBLEMS }
  /** `badLines` are the numbers of lines that start like log lines but cannot be parsed. */
  | { kind: "task"; task: TaskFromFile; badLines: number[] };

export function splitLines(source: string): string[] {
  return source.split(/\r\n?|\n/).map((line) => line.trimEnd());
}

export function parseTaskFile(fileName: string, source: string, redact: Redact): ParsedFile {
  if (source === "") return { kind: "unusable" };
  const lines = splitLines(source);
  const stamp = readStamp(lines);
  const number = Number(TASK_FILE_NAME.exec(fileName)?.[1]);
  if (!stamp || !(number > 0)) return { kind: "foreign" };
  if (stamp.format > TASK_FILE_FORMAT) return { kind: "newer" };

  const log = new Map<string, LogLine>();
  const badLines: number[] = [];
  for (const [index, text] of lines.entries()) {
    const line = isLogLine(text) ? parseLogLine(text, redact) : undefined;
    if (line) log.set(line.id, line);
    else if (isLogLine(text)) badLines.push(index + 1);
  }
  const task = { uid: stamp.uid, number, fileName, fields: parseHead(lines, redact), log: [...log.values()] };
  return { kind: "task", task, badLines };
}

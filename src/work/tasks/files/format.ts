// A task's file: a head, then the log. Each log line stands alone, and the status and all edits follow
// from those lines. So the union of two versions is a valid file, in whatever order its lines come.
import type { TaskFromFile } from "../../../../coord/tasks/absorb.ts";
import type { LogLine } from "../../../../coord/tasks/log.ts";
import { PROJECT_FILE_BYTES_MAX } from "../../../core/limits.ts";
import type { Redact } from "../../../core/redaction/redact.ts";
import { parseHead, readStamp, TASK_FILE_FORMAT } from "./head.ts";
import { isLogLine, parseLogLine } from "./log-line.ts";

export const TASK_FILE_NAME = /^T-(\d{1,9})(-.*)?\.md$/i;

/** Each completes a sentence that begins with the file's path. */
export const TASK_FILE_PROBLEMS = {
  newer: "is of a newer format. Upgrade waysign to read it",
  foreign: "is no task file of waysign's. Add its task with `waysign task add`",
  unusable: `is empty, over ${PROJECT_FILE_BYTES_MAX / 2 ** 20} MiB, or no plain file`,
};

export type ParsedFile =
  | { kind: keyof typeof TASK_FILE_PROBLEMS }
  /** `badLines` look like the log's and cannot be read. */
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

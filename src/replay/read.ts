// From files to the journal.
import type { Payload } from "../../hooks/event.ts";
import type { Deed, SessionFacts } from "../../hooks/transcript.ts";
import { TRANSCRIPT_FORMATS } from "../../hooks/transcripts.ts";
import { errorCode } from "../base/files.ts";
import { type Progress, progressBar } from "../base/progress.ts";
import { DAMAGED, rowsOf, type TranscriptFile } from "./files.ts";
import type { Projects } from "./projects.ts";
import { ReplayedSession, type Stage } from "./session.ts";

export interface Reading extends Stage {
  projects: Projects;
  sinceMs: number;
  progress: Progress;
}

export interface ReadCounts {
  /** By host. */
  transcripts: Record<string, number>;
  /** Unreadable, compressed, or in no format that is known. */
  skipped_files: number;
  damaged_lines: number;
}

const MB = 1_000_000;
/** A file that shows no known row among its first ones is no transcript. */
const ROWS_TO_RECOGNISE = 50;

export async function readTranscripts(all: readonly TranscriptFile[], reading: Reading): Promise<ReadCounts> {
  const files = all.filter(({ changedAtMs }) => changedAtMs >= reading.sinceMs);
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  const counts: ReadCounts = { transcripts: {}, skipped_files: 0, damaged_lines: 0 };
  let done = 0;
  const onBytes = (count: number): void => {
    done += count;
    reading.progress(`Reading ${progressBar(done, total)} of ${Math.ceil(total / MB)} MB`);
  };
  for (const { path, bytes } of files) {
    const end = done + bytes;
    const read = await readTranscript(path, reading, onBytes).catch((error: unknown) => {
      if (!/^E[A-Z]+$/.test(errorCode(error))) throw error;
      return undefined;
    });
    done = end;
    if (read) counts.transcripts[read.host] = (counts.transcripts[read.host] ?? 0) + 1;
    else counts.skipped_files++;
    counts.damaged_lines += read?.damaged ?? 0;
  }
  reading.journal.dropDisturbed();
  return counts;
}

async function readTranscript(
  path: string,
  reading: Reading,
  onBytes: (count: number) => void,
): Promise<{ host: string; damaged: number } | undefined> {
  const facts: SessionFacts = {};
  const sessions = new Map<string, ReplayedSession>();
  let source: { host: string; read(row: Payload): Deed[] } | undefined;
  let [damaged, rows] = [0, 0];

  for await (const row of rowsOf(path, onBytes)) {
    if (row === DAMAGED) {
      damaged++;
      continue;
    }
    if (!source && ++rows > ROWS_TO_RECOGNISE) return undefined;
    const format = source ? undefined : TRANSCRIPT_FORMATS.find((one) => one.recognises(row));
    source ??= format && { host: format.host, read: format.reader(facts, path) };
    for (const deed of source?.read(row) ?? []) {
      if (!Number.isSafeInteger(deed.atMs)) damaged++;
      if (!source || !(deed.atMs >= reading.sinceMs)) continue;
      const { cwd, ...place } = reading.projects.of(facts, path, deed.cwd);
      const key = `${deed.agent} ${place.worktree}`;
      const session = sessions.get(key) ?? new ReplayedSession(reading, place, source.host);
      sessions.set(key, session);
      session.take(deed, cwd);
    }
  }
  return source && { host: source.host, damaged };
}

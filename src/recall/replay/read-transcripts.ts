// The first half of a replay: reads the transcripts, and adds their tool calls to the journal.

import { parse } from "node:path";
import type { Payload } from "../../../hooks/event.ts";
import { BoundedMap } from "../../../hooks/shared/transcript-rows.ts";
import type { RecordedCall, SessionFacts } from "../../../hooks/transcript.ts";
import { TRANSCRIPT_FORMATS } from "../../../hooks/transcripts.ts";
import { errorCode } from "../../core/files/files.ts";
import { derivedId } from "../../core/hash.ts";
import { type Progress, progressBar } from "../../core/terminal/progress.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { Journal } from "./journal.ts";
import { journalCommandOf, journalEditOf } from "./journal-entries.ts";
import type { OwnFiles } from "./own-files.ts";
import type { ProjectFinder } from "./projects.ts";
import { cluesIn } from "./repository-clues.ts";
import { DAMAGED, rowsOf, type TranscriptFile } from "./transcript-files.ts";

export interface TranscriptReadOptions {
  workspace: Workspace;
  journal: Journal;
  ownFiles: OwnFiles | undefined;
  projects: ProjectFinder;
  sinceMs: number;
  progress: Progress;
}

export interface ReadCounts {
  /** How many transcripts were read, by host. */
  transcripts: Record<string, number>;
  /** Files that were unreadable, compressed, or in no known format. */
  skipped_files: number;
  damaged_lines: number;
}

const ID_DIGITS = 24;
const MB = 1_000_000;
/** A file is taken to be no transcript if none of this many first rows is in a known format. */
const ROWS_TO_RECOGNISE = 50;

export async function readTranscripts(
  all: readonly TranscriptFile[],
  options: TranscriptReadOptions,
): Promise<ReadCounts> {
  const files = all.filter(({ changedAtMs }) => changedAtMs >= options.sinceMs);
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  const counts: ReadCounts = { transcripts: {}, skipped_files: 0, damaged_lines: 0 };
  let done = 0;
  const onBytes = (count: number): void => {
    done += count;
    options.progress(`Reading ${progressBar(done, total)} of ${Math.ceil(total / MB)} MB`);
  };
  for (const { path, bytes } of files) {
    const end = done + bytes;
    const read = await readTranscript(path, options, onBytes).catch((error: unknown) => {
      if (!/^E[A-Z]+$/.test(errorCode(error))) throw error;
      return undefined;
    });
    done = end;
    if (read) counts.transcripts[read.host] = (counts.transcripts[read.host] ?? 0) + 1;
    else counts.skipped_files++;
    counts.damaged_lines += read?.damaged ?? 0;
  }
  options.projects.mergeGoneProjects(options.journal);
  return counts;
}

async function readTranscript(
  path: string,
  options: TranscriptReadOptions,
  onBytes: (count: number) => void,
): Promise<{ host: string; damaged: number } | undefined> {
  const facts: SessionFacts = {};
  const written = new BoundedMap<string>();
  let source: { host: string; read(row: Payload): RecordedCall[] } | undefined;
  let [damaged, rows] = [0, 0];

  for await (const row of rowsOf(path, onBytes)) {
    if (row === DAMAGED) {
      damaged++;
      continue;
    }
    if (!source && ++rows > ROWS_TO_RECOGNISE) return undefined;
    const format = source ? undefined : TRANSCRIPT_FORMATS.find((one) => one.recognises(row));
    source ??= format && { host: format.host, read: format.reader(facts, path) };
    for (const call of source?.read(row) ?? []) {
      if (!Number.isSafeInteger(call.atMs)) damaged++;
      if (!source || !(call.atMs >= options.sinceMs)) continue;
      addCall(options, call, { facts, path, host: source.host, written });
    }
  }
  return source && { host: source.host, damaged };
}

function addCall(
  { workspace, journal, projects, ownFiles }: TranscriptReadOptions,
  call: RecordedCall,
  {
    facts,
    path,
    host,
    written,
  }: { facts: SessionFacts; path: string; host: string; written: BoundedMap<string> },
): void {
  const { project, worktree, cwd } = projects.locate(facts, path, call.cwd);
  const where = {
    workspace,
    worktree,
    cwd,
    written,
    ownFiles: project === projects.own ? ownFiles : undefined,
  };
  const id = derivedId(ID_DIGITS, call.id, String(call.atMs), call.kind === "edit" ? call.path : "");
  const done =
    call.kind === "edit" ? journalEditOf(call, id, where) : journalCommandOf(call.command, call, id, where);
  if (!done) return;
  const caller = { session: facts.id ?? parse(path).name, call: call.id, subagent: call.agent, host };
  journal.add(project, { id, ...caller, atMs: call.atMs, worktree: derivedId(ID_DIGITS, worktree), ...done });
  if (call.kind === "command")
    for (const clue of cluesIn(call.command, call.output)) journal.addClue(project, clue);
}

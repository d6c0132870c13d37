// From files to the journal.

import { parse } from "node:path";
import type { Payload } from "../../../hooks/event.ts";
import { Recent } from "../../../hooks/shared/transcript-rows.ts";
import type { Deed, SessionFacts } from "../../../hooks/transcript.ts";
import { TRANSCRIPT_FORMATS } from "../../../hooks/transcripts.ts";
import { errorCode } from "../../core/files/files.ts";
import { derivedId } from "../../core/hash.ts";
import { type Progress, progressBar } from "../../core/terminal/progress.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { Journal } from "./journal.ts";
import { editedBy, ranBy } from "./journal-entries.ts";
import type { OwnFiles } from "./own-files.ts";
import type { Projects } from "./projects.ts";
import { signsIn } from "./repository-clues.ts";
import { DAMAGED, rowsOf, type TranscriptFile } from "./transcript-files.ts";

export interface Reading {
  workspace: Workspace;
  journal: Journal;
  ownFiles: OwnFiles | undefined;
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

const ID_DIGITS = 24;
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
  reading.projects.uniteKindred(reading.journal);
  return counts;
}

async function readTranscript(
  path: string,
  reading: Reading,
  onBytes: (count: number) => void,
): Promise<{ host: string; damaged: number } | undefined> {
  const facts: SessionFacts = {};
  const written = new Recent<string>();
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
      addDeed(reading, deed, { facts, path, host: source.host, written });
    }
  }
  return source && { host: source.host, damaged };
}

function addDeed(
  { workspace, journal, projects, ownFiles }: Reading,
  deed: Deed,
  {
    facts,
    path,
    host,
    written,
  }: { facts: SessionFacts; path: string; host: string; written: Recent<string> },
): void {
  const { project, worktree, cwd } = projects.of(facts, path, deed.cwd);
  const where = {
    workspace,
    worktree,
    cwd,
    written,
    ownFiles: project === projects.own ? ownFiles : undefined,
  };
  const id = derivedId(ID_DIGITS, deed.id, String(deed.atMs), deed.kind === "edit" ? deed.path : "");
  const done = deed.kind === "edit" ? editedBy(deed, id, where) : ranBy(deed.command, deed, id, where);
  if (!done) return;
  const caller = { session: facts.id ?? parse(path).name, call: deed.id, subagent: deed.agent, host };
  journal.add(project, { id, ...caller, atMs: deed.atMs, worktree: derivedId(ID_DIGITS, worktree), ...done });
  if (deed.kind === "command")
    for (const sign of signsIn(deed.command, deed.output)) journal.addSign(project, sign);
}

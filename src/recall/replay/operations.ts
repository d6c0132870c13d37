import { closeSync, openSync, writeSync } from "node:fs";
import * as z from "zod/mini";
import { readFileEnd } from "../../../hooks/shared/file-end.ts";
import { WaysignError } from "../../core/errors.ts";
import { cannotWrite } from "../../core/files/files.ts";
import { realPath, userPath } from "../../core/files/paths.ts";
import { PATH_CHARS_MAX } from "../../core/limits.ts";
import { count, flag, list, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { DAY } from "../../core/time/duration.ts";
import { wakeDaemon } from "../../knowledge/daemon/wake.ts";
import { NOTICE_CHARS_MAX } from "../../work/mail/limits.ts";
import { Journal } from "./journal.ts";
import { OwnFiles } from "./own-files.ts";
import type { ReplayedNotice } from "./project-replay.ts";
import { ProjectFinder } from "./projects.ts";
import { readTranscripts } from "./read-transcripts.ts";
import { replayJournal } from "./replay.ts";
import { findTranscripts, type TranscriptFile } from "./transcript-files.ts";

const DAYS = { default: 30, max: 100_000 };
/**
 * Recognises the `--told` file of an earlier run, which may lie among the transcripts and may be overwritten.
 */
const TOLD_ROW = /^\{"session":.*"when":"(?:start|after)"/m;
const PATHS_MAX = 100_000;

const pathList = (description: string) => list(text(description, 10 * PATH_CHARS_MAX), PATHS_MAX);

export const replay = defineOperation({
  name: "replay",
  summary: "See what waysign would have learned from past sessions, and told them.",
  input: z.object({
    paths: pathList("Transcripts, or folders of them"),
    days: z.optional(count(`Only this many days back (default: ${DAYS.default})`, 1, DAYS.max)),
    keep: flag("Store what was learned of this project"),
    told: z.optional(
      text("Write what each agent would have been told to this file, as JSON Lines", 10 * PATH_CHARS_MAX),
    ),
    also: z.optional(pathList("A folder whose sessions are this project's, such as a removed worktree")),
  }),
  async run({ workspace, report }, { paths, days = DAYS.default, keep: isKept = false, told, also = [] }) {
    const { caller, repository } = workspace;
    const resolved = (path: string): string => userPath(path, caller.env, caller.cwd);
    if (isKept) workspace.requireRepository();
    const files = findTranscripts(paths.map(resolved));
    const projects = new ProjectFinder(workspace, also.map(resolved));
    const toldFile = told === undefined ? undefined : openTold(resolved(told), files);
    const journal = new Journal();
    try {
      const { progress } = report;
      const ownFiles = repository && new OwnFiles(repository);
      const counts = await readTranscripts(files, {
        workspace,
        journal,
        ownFiles,
        projects,
        progress,
        sinceMs: Date.now() - days * DAY,
      });
      const writeNotice = (one: ReplayedNotice): void => {
        if (toldFile !== undefined) writeSync(toldFile, `${JSON.stringify(one)}\n`);
      };
      const figures = await replayJournal(journal, {
        workspace,
        own: projects.own,
        ownFiles,
        isKept,
        writeNotice,
        progress,
      });
      if (isKept) wakeDaemon(workspace);
      return { days, ...counts, ...figures };
    } finally {
      journal.close();
      if (toldFile !== undefined) closeSync(toldFile);
    }
  },
});

/**
 * Opens the `--told` file. This is done before the replay begins, so that a wrong path is reported at once.
 */
function openTold(path: string, transcripts: readonly TranscriptFile[]): number {
  const isInput = transcripts.some((file) => file.path === realPath(path));
  if (isInput && !TOLD_ROW.test(readFileEnd(path, 10 * NOTICE_CHARS_MAX) ?? "")) {
    throw new WaysignError("bad_input", {
      message: `${path} is one of the transcripts, and would be overwritten.`,
      next: "Give --told another file.",
    });
  }
  try {
    return openSync(path, "w", 0o600);
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}

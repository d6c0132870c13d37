import * as z from "zod/mini";
import { PATH_CHARS_MAX } from "../../base/limits.ts";
import { userPath } from "../../base/paths.ts";
import { DAY } from "../../base/time/duration.ts";
import { findTranscripts } from "../../replay/files.ts";
import { Journal } from "../../replay/journal.ts";
import { judge } from "../../replay/judge.ts";
import { keep } from "../../replay/keep.ts";
import { Projects } from "../../replay/projects.ts";
import { readTranscripts } from "../../replay/read.ts";
import { unversionedIn } from "../../replay/unversioned.ts";
import { wakeDaemon } from "../../sync/daemon/wake.ts";
import { count, flag, list, text } from "../fields.ts";
import { defineOperation } from "../operation.ts";

const DAYS = { default: 30, max: 100_000 };
const PATHS_MAX = 100_000;

const pathList = (description: string) => list(text(description, 10 * PATH_CHARS_MAX), PATHS_MAX);

export const replay = defineOperation({
  name: "replay",
  summary: "See what waysign would have learned from past sessions.",
  input: z.object({
    paths: pathList("Transcripts, or folders of them"),
    days: z.optional(count(`Only this many days back (default: ${DAYS.default})`, 1, DAYS.max)),
    keep: flag("Store what was learned of this project"),
    also: z.optional(pathList("A folder whose sessions are this project's, such as a removed worktree")),
  }),
  async run({ workspace, report }, { paths, days = DAYS.default, keep: isKept, also = [] }) {
    const { caller, repository } = workspace;
    const resolved = (path: string): string => userPath(path, caller.env, caller.cwd);
    if (isKept) workspace.requireRepository();
    const files = findTranscripts(paths.map(resolved));
    const projects = new Projects(workspace, also.map(resolved));
    const journal = new Journal();
    try {
      const { progress } = report;
      const isUnversioned = unversionedIn(repository, projects.own);
      const reading = {
        workspace,
        journal,
        isUnversioned,
        projects,
        progress,
        sinceMs: Date.now() - days * DAY,
      };
      const counts = await readTranscripts(files, reading);
      const rates = judge(journal, progress);
      const kept = isKept ? keep(workspace, journal, projects.own, progress) : null;
      if (kept) wakeDaemon(workspace);
      return { days, ...counts, ...rates, kept };
    } finally {
      journal.close();
    }
  },
});
